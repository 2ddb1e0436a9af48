/* A few of a suspect's objects with their values, and the keys that they are held under. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_EXAMPLES_H
#define ANALYSIS_LEAKS_EXPLAIN_EXAMPLES_H

#include "analysis/leaks/explain/suspect.h"

/* They are spread evenly over its young objects. False if memory is short. */
bool examples_find(suspect *leak, const survey *taken, const value_table *values, string_store *texts);

#endif
