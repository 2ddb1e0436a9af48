/* The classes, instances and stacks behind a recording's calls. */
#ifndef ANALYSIS_CALL_CENSUS_H
#define ANALYSIS_CALL_CENSUS_H

#include "snapshot/source/source.h"

typedef struct called_class {
    uint32_t number;
    uint64_t constructed;
    uint64_t destroyed; /* of the instances that are told apart */
    uint64_t instances; /* if objects are listed: how many are told apart */
    uint64_t first_construction;
} called_class;

typedef struct called_object {
    hl_id id;
    uint32_t type;
    uint32_t destroyed_by; /* the dump, or 0; one past the last for the recording's end */
    uint64_t received;
    uint64_t sent;
} called_object;

typedef struct stacked_call {
    uint64_t thread;
    char *thread_name; /* of the innermost only */
    hl_id object;
    uint32_t type;
    uint32_t method;
} stacked_call;

/* Set the first group and zero the rest. Lives count from the recording's start, and calls from `first_dump`.
 */
typedef struct call_census {
    uint32_t first_dump;
    uint32_t last_dump;
    bool lists_objects;
    uint64_t most_of_each_class; /* the oldest are listed */
    const char *class_pattern;   /* of the objects; may be null */

    ARRAY(called_class) classes;  /* in order of first instantiation, but bases before their subclasses */
    ARRAY(called_object) objects; /* by id */
    ARRAY(stacked_call) stacks;   /* at the last of the dumps; each thread's innermost first */
} call_census;

/* Free it either way. */
bool call_census_take(call_census *self, const source *recording, hl_error *error);
void call_census_free(call_census *self);

#endif
