/* Counts durations, for their percentiles. They are exact until there are 30,000 different ones, and are then
 * rounded to as many digits as keep it so, which is at least three. Zeroed to begin with. */
#ifndef ANALYSIS_DURATIONS_H
#define ANALYSIS_DURATIONS_H

#include "base/containers/id_map.h"

typedef struct durations {
    uint64_t count;
    double total_ns;
    double longest_ns;
    id_map counts;   /* by ns + 1 */
    uint64_t beyond; /* a value loses digits until it is below this; 0 for none */
} durations;

/* Both are false if memory is short. */
bool durations_add(durations *self, double ns);

/* For each share, which must rise, the least duration that so many are no longer than. */
bool durations_percentiles(const durations *self, const double *percents, double *ns, size_t count);

void durations_free(durations *self);

#endif
