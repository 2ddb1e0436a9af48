/* Tags cost native memory, which the JVM's own limits do not count. This keeps them from getting it killed.
 */
#ifndef AGENT_ENGINES_TAGS_TAG_BUDGET_H
#define AGENT_ENGINES_TAGS_TAG_BUDGET_H

#include "agent/engines/pause.h"
#include "agent/jvm/facts.h"

/* The tag, its share of the JVM's table while that is resized, and of the walk's own memory. */
enum { BYTES_PER_TAG = 100 };

/* Before anything is tagged: whether the heap's objects are within the budget. When its size leaves that in
 * doubt, it counts them in a pause. If doubt remains it says yes, and the walk keeps to the budget. */
bool tag_budget_suffices(const jvm *vm, bool *use_follow, const heap_usage *heap, uint64_t budget,
                         pause_meter *meter, hl_error *error);

#endif
