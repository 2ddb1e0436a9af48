#ifndef ANALYSIS_MERGING_H
#define ANALYSIS_MERGING_H

#include "analysis/leaks/growth.h"

/* Sets `merged_into`, so that one leak is one suspect. Piles are one leak if they have one holder, or if the
 * entries of one point at the young objects of the other, as two indexes of the same things do. The one that
 * is left is never a pile that only refers to them weakly. */
bool piles_merge(pile_list *found, const survey *seen, hl_error *error);

#endif
