/* The paths to all objects of some classes, merged by their form. */
#ifndef ANALYSIS_CLASS_PATHS_H
#define ANALYSIS_CLASS_PATHS_H

#include "analysis/routes/routes.h"

typedef struct merged_path {
    uint32_t route; /* 0 for those without a strong path */
    uint64_t objects;
    uint64_t bytes;
    hl_id example;
} merged_path;

typedef struct class_paths {
    class_fact *facts;
    route_map map;
    ARRAY(merged_path) paths; /* most objects first */
} class_paths;

/* Free the result either way. */
bool class_paths_find(class_paths *result, const source *recording, uint32_t dump, const char *pattern,
                      hl_error *error);
void class_paths_free(class_paths *result);

#endif
