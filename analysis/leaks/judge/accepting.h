/* Growth that the user knows of. */
#ifndef ANALYSIS_LEAKS_JUDGE_ACCEPTING_H
#define ANALYSIS_LEAKS_JUDGE_ACCEPTING_H

#include "analysis/leaks/leaks.h"

bool is_accepted(const suspect *leak, const leak_query *query, const points *at);

#endif
