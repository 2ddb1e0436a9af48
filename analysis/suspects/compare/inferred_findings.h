/* What each holder's change over several files amounts to. docs/reference/verdict.md gives the rule. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_INFERRED_FINDINGS_H
#define ANALYSIS_SUSPECTS_COMPARE_INFERRED_FINDINGS_H

#include "analysis/leaks/leaks.h"
#include "analysis/suspects/compare/comparison.h"

/* Fills the report's holders, and its suspects as yet untold. It needs the report's outlook. */
bool findings_infer(leak_report *report, comparison *files, bool has_own_measure, hl_error *error);

#endif
