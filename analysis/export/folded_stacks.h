/* Retained sizes for flame graphs: a line for each branch of the merged dominator tree, with the names from
 * its root on joined by semicolons, and then its own bytes. */
#ifndef ANALYSIS_EXPORT_FOLDED_STACKS_H
#define ANALYSIS_EXPORT_FOLDED_STACKS_H

#include "snapshot/source/source.h"

bool folded_stacks_export(const source *recording, uint32_t dump, hl_sink sink, void *context,
                          hl_error *error);

#endif
