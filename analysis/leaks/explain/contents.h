/* What the suspects' own objects in the last dump say: their births, an example and where they were made. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_CONTENTS_H
#define ANALYSIS_LEAKS_EXPLAIN_CONTENTS_H

#include "analysis/leaks/explain/naming.h"

/* A path that ends inside a collection is led on to what that points to, or back to the collection. */
bool suspects_find_contents(suspect_list *suspects, const naming *names, hl_error *error);

#endif
