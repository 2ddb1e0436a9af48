/* Stands between the JVM's walk and the visitor that turns it into events. That visitor knows only tags, so
 * for the length of a callback an object's id word is made up from its header, and the JVM never stores it.
 */
#ifndef AGENT_ENGINES_DIRECT_ZGC_HEADER_WALK_H
#define AGENT_ENGINES_DIRECT_ZGC_HEADER_WALK_H

#include "agent/engines/direct/ids/sweep.h"
#include "agent/jvm/walk.h"

/* Over the walks of a dump. */
typedef struct walk_totals {
    live_totals live;
    uint64_t tagged;
} walk_totals;

/* As walk_in_pause. It moves the ids of tagged objects to their headers where it can. */
bool header_walk(header_ids *ids, attempt *current, bool *use_follow, const walk_visitor *visitor,
                 walk_totals *totals);

/* For an id in a header, as it would be in a tag. */
uint64_t id_word_of(header_ids *ids, hl_id id);

#endif
