/* The class loaders of one dump. */
#ifndef ANALYSIS_LOADERS_LOADERS_H
#define ANALYSIS_LOADERS_LOADERS_H

#include "analysis/routes/routed_dump.h"

typedef struct loader_record {
    uint32_t node; /* 0 for the boot loader */
    uint64_t classes;
    uint64_t objects; /* itself, its classes and their instances */
    uint64_t retained_bytes;
    bool is_leaked; /* it has been stopped, and has a strong path */
} loader_record;

typedef struct defined_class {
    const hl_class *type;
    uint64_t copies; /* in the first of those with one name; otherwise 0 */
} defined_class;

typedef struct loader_census {
    ARRAY(loader_record) loaders;    /* the leaked first, and then the largest */
    ARRAY(defined_class) duplicates; /* the classes whose name another has too, by name */
} loader_census;

/* Free it either way. */
bool loader_census_take(loader_census *census, const dominator_tree *tree, hl_error *error);
void loader_census_free(loader_census *census);

/* The String that names it or its web application, or 0. */
uint32_t loader_name_node(const graph *heap, uint32_t loader);

/* Whether it is Tomcat's, and its application no longer runs. */
bool loader_is_stopped(const graph *heap, uint32_t loader);

/* Where the loader's path first reaches it, one of its classes or an instance of one; 0 if it has no path. */
uint32_t loader_pinned_node(const graph *heap, const path_tree *tree, uint32_t loader);

#endif
