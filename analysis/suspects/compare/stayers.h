/* Follows objects from file to file by their values, which stand in for the ids that HPROF lacks. Only an
 * object whose values no other in its holder shares can be followed. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_STAYERS_H
#define ANALYSIS_SUSPECTS_COMPARE_STAYERS_H

#include "analysis/suspects/compare/comparison.h"

/* Of one holder. In a large one the figures come from a sample. */
typedef struct stayers {
    uint32_t holder;
    series lasting; /* at each file, those that are in every later one; an estimate at the last */
    series births;  /* at each file, those that no earlier one has */
    series deaths;  /* by the number of files that have them, those that left, or left and came back */
    double last_old_deaths; /* those that the two files before the last have, and it lacks */
} stayers;

typedef ARRAY(stayers) stayers_list;

/* Set each one's holder and zero the rest. It opens every file again, and counts nothing in fewer than four.
 */
bool stayers_count(stayers_list *wanted, comparison *files, hl_error *error);

/* Of those that were in at least so many files. */
double stayers_deaths(const stayers *counted, size_t least_age);

#endif
