/* A few of each suspect's objects with their values, and the keys that they are held under. */
#ifndef ANALYSIS_EXAMPLES_H
#define ANALYSIS_EXAMPLES_H

#include "analysis/leaks/leaks.h"

/* Spread evenly over the young objects on a route. */
void examples_choose(suspect *result, const survey *seen, uint32_t route_number);

/* Gives all suspects' examples their texts. */
bool examples_describe(leak_report *report, hl_error *error);

#endif
