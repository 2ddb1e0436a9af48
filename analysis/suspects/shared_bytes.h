/* What else points into the suspects. */
#ifndef ANALYSIS_SUSPECTS_SHARED_BYTES_H
#define ANALYSIS_SUSPECTS_SHARED_BYTES_H

#include "analysis/suspects/telling.h"

/* Lists the other holders of a large part of each, and sets its retained bytes to what is freed when they
 * and its own holder let go. */
bool shared_bytes_find(const teller *self, hl_error *error);

#endif
