/* One recording's use of the ids in headers, whichever way it traces the heap. */
#ifndef AGENT_ENGINES_DIRECT_IDS_HEADER_IDS_H
#define AGENT_ENGINES_DIRECT_IDS_HEADER_IDS_H

#include "agent/engines/direct/ids/header_reader.h"
#include "agent/engines/direct/ids/id_history.h"
#include "agent/engines/engine.h"

/* Among the attempt's figures: the objects whose ids cost memory outside the heap. */
enum { FIGURE_TAGGED, FIGURE_IN_SIDE_TABLE };

typedef struct header_ids {
    knowledge *known;
    const direct_setup *setup;
    id_history history;
    header_reader headers;
    id_reader reader;
    size_t range_hint;

    /* Short ids for objects that come one by one. */
    short_id_ranges batch;
    short_id_iterator next_in_batch;
    uint64_t batch_size;
    uint64_t left_in_batch;
} header_ids;

/* It takes a zeroed one, which must not move. Close it either way. */
bool header_ids_open(header_ids *self, knowledge *known, const direct_setup *setup, hl_error *error);
void header_ids_close(header_ids *self);

/* From now on other threads look for ids in headers too. */
static inline void header_ids_publish(header_ids *self) {
    self->known->reader = &self->reader;
}

/* All that follow up to header_ids_conclude are for a pause. */

/* Gives out so many new ids, and adds their short ids to `fresh`. That many must be left. False if ids or
 * memory have run out. */
bool header_ids_allot(header_ids *self, uint64_t count, short_id_ranges *fresh);

/* Gives a new id to an object whose header has none. False if another has its hash, or nothing is left. */
bool header_ids_give(header_ids *self, uint64_t *header);

/* Likewise the id that it has in its tag. The history must be told too. */
bool header_ids_bind(header_ids *self, uint64_t *header, hl_id id);

/* 0 if it has none. */
static inline hl_id header_ids_in(header_ids *self, uint64_t header) {
    return registry_id(self->setup->registered, &self->setup->layout.spot, header, &self->range_hint);
}

/* For an object that has this id, or 0. */
recognition header_ids_recognise(header_ids *self, hl_id id);

/* Before free short ids are sought, since the batch's are in no header. */
void header_ids_drop_batch(header_ids *self);

/* False if memory was short. */
bool header_ids_conclude(header_ids *self, bool is_finished);

uint64_t header_ids_kept_bytes(const header_ids *self);

#endif
