/* What lay on each route at each point. An object that lives to the last dump counts at every point on the
 * route that it has there, so a path that shifts moves nothing. */
#ifndef ANALYSIS_LEAKS_MEASURE_SURVEY_H
#define ANALYSIS_LEAKS_MEASURE_SURVEY_H

#include "analysis/leaks/measure/points.h"
#include "analysis/routes/routed_dump.h"

typedef enum measure {
    OBJECTS,
    BYTES,
    NATIVE_BYTES,
    WAITING_BYTES, /* those that go once a collection has cleared a reference and the program has seen that */
    REFERENCES,    /* the weak and other references that do not wait */
    POINTERS,      /* from arrays */
    ELEMENTS,      /* the same, where a run of pointers to one object counts once */
    STAYED,        /* the objects that were there at the point before */
    STAYED_BYTES,
    KEPT, /* the objects that are still there at the last point */
    MEASURES
} measure;

typedef struct tally {
    uint64_t of[MEASURES];
} tally;

/* It must not move. */
typedef struct survey {
    const source *recording;
    points points;
    class_fact *facts;
    route_map map;
    routed_dump last;
    tally *tallies[MOST_POINTS]; /* by route. Route 0 has what neither a strong nor a soft path reaches */

    uint8_t *births;    /* by node of the last dump: the first point that had it */
    uint64_t *held_ids; /* the words of the last dump's index, with only the ids that have a strong path */

    id_map field_points;            /* a field's key -> how many of the earlier points had it set */
    const hl_field *next_reference; /* Reference.next, which is set once a reference has been queued */
} survey;

/* With OLDEST_PATHS, a path keeps to objects that the dump before had for as long as it can. */
typedef enum path_choice { SHORTEST_PATHS, OLDEST_PATHS } path_choice;

/* For two dumps or more. Free it either way. */
bool survey_take(survey *taken, const source *recording, uint32_t first, uint32_t last, path_choice paths,
                 hl_error *error);
void survey_free(survey *taken);

series survey_series(const survey *taken, uint32_t number, measure what);

/* Whether the step is a field that was null at some point, in every object that has it. */
bool survey_was_unset(const survey *taken, const hop *step);

static inline bool survey_holds(const survey *taken, uint32_t node) {
    return taken->last.tree->parents[node] != 0;
}

static inline const route *survey_route(const survey *taken, uint32_t number) {
    return &taken->map.routes.items[number];
}

static inline uint16_t survey_traits(const survey *taken, uint32_t number) {
    return number ? taken->facts[survey_route(taken, number)->step.target->number].traits : 0;
}

/* 0 unless it is a static field, or a field in an object that is not the JDK's. */
static inline uint64_t survey_field_key(const survey *taken, const hl_class *owner, hl_pointer_kind kind,
                                        uint32_t index) {
    bool counts = owner && (kind == HL_POINTER_STATIC ||
                            (kind == HL_POINTER_FIELD && !(taken->facts[owner->number].traits & TRAIT_JDK)));
    return counts ? pair_key(owner->number, index) : 0;
}

#endif
