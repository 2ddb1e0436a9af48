/* What else points into the suspects: how much each would free, and the other fields that hold its structure.
 */
#ifndef ANALYSIS_LEAKS_EXPLAIN_SHARING_H
#define ANALYSIS_LEAKS_EXPLAIN_SHARING_H

#include "analysis/leaks/explain/naming.h"

/* A suspect whose holder comes and goes is given a lasting one, if it has such. */
bool suspects_find_sharing(suspect_list *suspects, const naming *names, hl_error *error);

#endif
