/* Follows objects from file to file by their values, which stand in for the ids that HPROF lacks. Only an
 * object whose values no other in its holder shares can be followed. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_STAYERS_H
#define ANALYSIS_SUSPECTS_COMPARE_STAYERS_H

#include "analysis/suspects/compare/comparison.h"

/* Of one holder. In a large one the figures come from a sample. */
typedef struct stayers {
    uint32_t holder;
    series lasting;         /* at each file, those that are in every later one; an estimate at the last */
    double old_deaths;      /* those that outlived a file and then left, or left and came back */
    double first_count;     /* those that the first file has */
    double last_births;     /* those that only the last file has */
    double last_old_deaths; /* those of the old that only the last file lacks */
} stayers;

typedef ARRAY(stayers) stayers_list;

/* Set each one's holder and zero the rest. It opens every file again. */
bool stayers_count(stayers_list *wanted, comparison *files, hl_error *error);

#endif
