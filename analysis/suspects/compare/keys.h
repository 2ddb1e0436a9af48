/* Matches the entries of the suspects' maps in the first and the last file by their keys' values. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_KEYS_H
#define ANALYSIS_SUSPECTS_COMPARE_KEYS_H

#include "analysis/suspects/compare/comparison.h"
#include "analysis/suspects/telling.h"

/* Counts each one's keys, and makes the entries that grew the most its examples. Both need values. */
bool keys_match(comparison *files, const teller *told, hl_error *error);

#endif
