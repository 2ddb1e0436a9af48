/* What the last dump holds only until a reference has been cleared and the program has had time to see it. */
#ifndef ANALYSIS_LEAKS_MEASURE_WAITING_H
#define ANALYSIS_LEAKS_MEASURE_WAITING_H

#include "analysis/leaks/measure/survey.h"

/* By node: a reference that waits, a collection's entry for it, and all that only they hold. `queued` has the
 * last dump's queued references, and `was_active` those that had a referent and were not queued at the point
 * before. Null on failure; free it with bulk_free. */
bool *find_waiting(const survey *taken, id_set *queued, id_set *was_active, hl_error *error);

#endif
