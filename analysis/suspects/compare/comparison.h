/* Several files of one dump each, counted by path. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_COMPARISON_H
#define ANALYSIS_SUSPECTS_COMPARE_COMPARISON_H

#include "analysis/suspects/holders.h"

typedef struct compared_file {
    const source *recording;
    uint64_t time_ms;
    path_count whole; /* with what has no path */
    uint64_t threads;
    uint64_t classes;
    const char *command; /* its main class or jar and the arguments, or "" */
} compared_file;

/* It must not move. */
typedef struct comparison {
    compared_file files[MOST_POINTS]; /* the earliest first */
    points points;
    path_census census;
    division divided;
    counted_dump last;
    size_t stranger; /* a file that is of another program than the first, or 0 */
    string_store texts;
} comparison;

/* For two files or more, in any order. Of too many it takes some at even steps. Free it either way. */
bool comparison_make(comparison *made, const source *const *recordings, size_t count, hl_error *error);
void comparison_free(comparison *made);

/* A recording may lack them. */
bool comparison_has_values(const comparison *files);

#endif
