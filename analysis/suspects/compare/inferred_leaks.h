/* The verdict on several files. Without ids no object can vouch for its age, so a leak is inferred from how
 * each holder's entries and bytes move. */
#ifndef ANALYSIS_SUSPECTS_COMPARE_INFERRED_LEAKS_H
#define ANALYSIS_SUSPECTS_COMPARE_INFERRED_LEAKS_H

#include "analysis/leaks/leaks.h"
#include "analysis/suspects/compare/comparison.h"

/* The report's own survey stays empty: it is of the comparison's last dump, which gets the points. Free the
 * report either way. */
bool leaks_infer(leak_report *report, comparison *files, const acceptance *accepted, hl_error *error);

#endif
