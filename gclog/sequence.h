/* Takes what both forms of log tell, and passes on events in their final form: placed in time, and with a
 * collection that ran inside another folded into it. */
#ifndef GCLOG_SEQUENCE_H
#define GCLOG_SEQUENCE_H

#include "gclog/runs.h"

typedef struct sequence {
    gc_listener listener;
    run_clock clock;
    gc_event held; /* the latest pause, which a later line may add to */
    bool is_holding;
    bool is_upgrading; /* the degenerated pause under way has become a full collection */
    bool has_seen_start;
} sequence;

void sequence_open(sequence *self, gc_listener listener);
void sequence_start(sequence *self, gc_stamp stamp, gc_collector collector);
void sequence_add(sequence *self, gc_event *event, gc_stamp stamp, bool stamps_end);
void sequence_end(sequence *self);

static inline bool sequence_knows_collector(const sequence *self) {
    return self->clock.stretch.collector != NO_COLLECTOR;
}

static inline void sequence_suggest(sequence *self, gc_collector collector) {
    if (!sequence_knows_collector(self)) self->clock.stretch.collector = collector;
}

#endif
