/* A few of a suspect's objects with their values, and the keys that they are held under. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_EXAMPLES_H
#define ANALYSIS_LEAKS_EXPLAIN_EXAMPLES_H

#include "analysis/leaks/explain/suspect.h"

/* They are spread evenly over its young objects. False if memory is short. */
bool examples_find(suspect *leak, const survey *taken, const value_table *values, string_store *texts);

/* The key that a node is held under, if it is in a map or a set; otherwise 0. */
uint32_t example_key_of(const survey *taken, uint32_t node);

/* Gives the examples that it has their texts, and keeps those that say more than the class and more than an
 * earlier one. False if memory is short. */
bool examples_describe(suspect *leak, const value_table *values, string_store *texts);

#endif
