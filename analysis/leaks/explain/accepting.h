/* Growth that the user knows of. An accepted leak is no suspect, and still shows in the sum. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_ACCEPTING_H
#define ANALYSIS_LEAKS_EXPLAIN_ACCEPTING_H

#include "analysis/leaks/explain/suspect.h"

typedef struct acceptance {
    uint64_t least_bytes; /* of growth over the range */
    uint64_t least_objects;
    const char *class_pattern; /* some class on the path must match it; or null */
    const char *ignored;       /* patterns for any class or field on the path; or null */
} acceptance;

bool is_accepted(const suspect *leak, const acceptance *rules, const points *at);

#endif
