#ifndef GCLOG_DETAILS_H
#define GCLOG_DETAILS_H

#include <stdbool.h>

/* Whether a line without decorators is one that HotSpot writes around its collections. This only keeps such
 * lines out of the count of those not understood. */
bool is_known_detail(const char *line);

#endif
