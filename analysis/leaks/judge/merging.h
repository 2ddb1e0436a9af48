/* Merges into each leak the holdings that grow with it, so that it is told once and whole. */
#ifndef ANALYSIS_LEAKS_JUDGE_MERGING_H
#define ANALYSIS_LEAKS_JUDGE_MERGING_H

#include "analysis/leaks/judge/findings.h"

/* Afterwards each finding's leader is its own leader. False if memory is short. */
bool findings_merge(finding *all, const holding_list *found, const link_list *links);

#endif
