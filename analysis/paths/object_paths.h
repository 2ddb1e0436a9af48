/* The shortest strong paths to one object: one through each pointer to it, and one for each root on it. */
#ifndef ANALYSIS_OBJECT_PATHS_H
#define ANALYSIS_OBJECT_PATHS_H

#include "analysis/routes/hop.h"
#include "snapshot/snapshot.h"

typedef struct path_step {
    hop step;
    hl_id id; /* where it arrives; after repeats, the last time */
    /* On the last of `period` steps that come `repeats` times in a row; otherwise both are 1. */
    uint32_t period;
    uint32_t repeats;
} path_step;

typedef struct object_path {
    ARRAY(path_step) steps;
    uint32_t length;    /* in pointers, before folding */
    const char *thread; /* the name of its root's thread, or ""; borrowed from the graph */
} object_path;

/* Whether the roots lead to it by strong pointers, only through references, or not at all. */
typedef enum reachability { REACHED_STRONGLY, REACHED_WEAKLY, NOT_REACHED } reachability;

typedef struct object_paths {
    reachability reach;
    ARRAY(object_path) paths; /* shortest first */
    uint64_t found;           /* before `top` */
} object_paths;

/* Free the result either way. */
bool object_paths_find(object_paths *result, snapshot *dump, uint32_t node, uint64_t top, hl_error *error);
void object_paths_free(object_paths *result);

#endif
