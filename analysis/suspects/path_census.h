/* Objects and bytes by path, in dumps that have no ids in common. A path here is a series of field names,
 * whatever classes they lead to, so it means the same in every file. */
#ifndef ANALYSIS_SUSPECTS_PATH_CENSUS_H
#define ANALYSIS_SUSPECTS_PATH_CENSUS_H

#include "analysis/leaks/measure/survey.h"
#include "analysis/suspects/field_use.h"

typedef struct path_count {
    uint64_t objects;
    uint64_t bytes;
    uint64_t native_bytes;
    uint64_t soft_bytes; /* that only their soft references keep */
    uint64_t elements;   /* of their arrays, without the nulls */
} path_count;

typedef struct counted_path {
    uint32_t parent;    /* lower than its own number; path 0 stands for the roots */
    uint32_t holder;    /* the number of the name that takes the blame for it */
    uint64_t last_step; /* a hash of its field's name, or else of its kind */
    uint64_t field;     /* its key, or 0 */
    bool is_internal;   /* to a collection */
    bool is_programs;   /* that name is not a library's */
    bool leads_to_class;
    bool leads_to_loader;
    bool leads_to_thread;
} counted_path;

/* Zeroed to begin with. */
typedef struct path_census {
    ARRAY(counted_path) paths;
    size_t dump_count;
    path_count *counts[MOST_POINTS];      /* by path. Path 0 has what nothing strong or finalizable holds */
    string_store holders;                 /* by number - 1 */
    id_map objects_by_class[MOST_POINTS]; /* from a path and a class's name */
    id_map path_numbers;
    id_map holder_numbers;
    field_use fields;
} path_census;

typedef struct counted_route {
    path_count own;

    uint32_t path;
    uint32_t
        blamed; /* the route of the nearest field or local of the program's, or else of the nearest field */
} counted_route;

/* It must not move. */
typedef struct counted_dump {
    survey taken; /* of this dump alone. What waits for a finalizer has a route too */
    counted_route *routes;
    uint64_t *unreached; /* by class number: the bytes that neither have a route nor are held softly */
} counted_dump;

/* Finds its routes and their paths. Free it either way. */
bool counted_dump_open(counted_dump *dump, path_census *census, const source *recording, uint32_t position,
                       hl_error *error);

/* Makes it the census's next dump. */
bool path_census_add(path_census *census, const counted_dump *dump, hl_error *error);
uint64_t path_census_objects(const path_census *census, size_t dump, uint32_t path, const hl_class *type);
void counted_dump_free(counted_dump *dump);  /* leaves it zeroed */
void path_census_clear(path_census *census); /* but for its fields, so that the dumps can be added again */
void path_census_free(path_census *census);

static inline uint64_t path_weight(path_count count) {
    return count.bytes + count.native_bytes;
}

static inline void path_count_add(path_count *sum, path_count part) {
    *sum = (path_count){sum->objects + part.objects, sum->bytes + part.bytes,
                        sum->native_bytes + part.native_bytes, sum->soft_bytes + part.soft_bytes,
                        sum->elements + part.elements};
}

#endif
