/* The first and the last of several files, by class and by holder. Only the net change can be known, so what
 * was added counts as born, what was lost as died, and the rest as survived. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_INFERRED_DIFF_H
#define ANALYSIS_SUSPECTS_COMPARE_INFERRED_DIFF_H

#include "analysis/diff/diff.h"
#include "analysis/suspects/compare/comparison.h"

/* It reads `by_holder` and `class_pattern` of the query. Free the report either way. */
bool diff_infer(diff_report *report, comparison *files, const diff_query *query, hl_error *error);

#endif
