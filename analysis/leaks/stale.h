#ifndef ANALYSIS_STALE_H
#define ANALYSIS_STALE_H

#include "analysis/routes/routed_dump.h"

/* By node: nonzero if it only awaits clean-up. Those are the references whose referent has no strong path,
 * the entries that hold such a reference, and what they hold in turn. Null on failure; free it with
 * bulk_free. */
uint8_t *find_stale(const routed_dump *dump, const class_fact *facts, hl_error *error);

#endif
