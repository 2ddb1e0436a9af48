#include "agent/engines/direct/ids/header_ids.h"

static hl_id read_id(const void *context, const jvm *vm, jobject object) {
    const header_ids *self = context;
    return header_reader_id(&self->headers, self->setup, &(jvm){self->known->vm->ti, vm->jni}, object);
}

bool header_ids_open(header_ids *self, knowledge *known, const direct_setup *setup, hl_error *error) {
    *self = (header_ids){.known = known, .setup = setup, .reader = {read_id, self}};
    if (known->ids.last_id == 0) known->ids.last_id = setup->registered->last_id;
    self->history.inherited = self->history.settled = known->ids.last_id;
    return header_reader_open(&self->headers, known->vm, error);
}

void header_ids_close(header_ids *self) {
    if (!self->known) return;
    self->known->reader = NULL;
    header_reader_close(&self->headers, self->known->vm);
    id_history_free(&self->history);
    array_free(&self->batch);
}

bool header_ids_allot(header_ids *self, uint64_t count, short_id_ranges *fresh) {
    registry *registered = self->setup->registered;
    identities *ids = &self->known->ids;
    if (count > ID_WORD_MAX_ID - ids->last_id ||
        !short_ids_allot(&registered->short_ids, count, ids->last_id + 1, fresh))
        return false;
    registered->last_id = atomic_fetch_add(&ids->last_id, count) + count;
    return true;
}

/* 0 if none is left. Batches grow, since each costs a pass over the ranges. */
static uint32_t take_short_id(header_ids *self) {
    enum { FIRST_BATCH = 64 };
    if (self->left_in_batch == 0 && self->batch_size != UINT64_MAX) {
        uint64_t left = short_ids_left(&self->setup->registered->short_ids);
        uint64_t size = FIRST_BATCH + self->batch_size + self->batch_size / 4;
        if (size > left) size = left;
        self->batch.count = 0;
        self->left_in_batch = size > 0 && header_ids_allot(self, size, &self->batch) ? size : 0;
        self->batch_size = self->left_in_batch ? size : UINT64_MAX;
        if (self->left_in_batch) self->next_in_batch = short_id_iterator_from(&self->batch, 0);
    }
    if (self->left_in_batch == 0) return 0;
    self->left_in_batch--;
    return short_id_take(&self->next_in_batch);
}

/* Whether it is blank, or has a hash for which the side table has room and no entry. */
static bool can_take_id(const header_ids *self, uint64_t header) {
    const hotspot *spot = &self->setup->layout.spot;
    const side_table *table = &self->setup->registered->table;
    header_state state = header_state_of(spot, header);
    return state == HEADER_BLANK || (state == HEADER_FOREIGN && side_table_growth_bytes(table, 1) == 0 &&
                                     side_table_short_id(table, header_hash(spot, header)) == 0);
}

static bool put_short_id(const header_ids *self, uint64_t *header, uint32_t short_id) {
    const hotspot *spot = &self->setup->layout.spot;
    registry *registered = self->setup->registered;
    if (short_id == 0) return false;
    if (header_state_of(spot, *header) == HEADER_BLANK) {
        *header = header_stamped(spot, *header, short_id_to_hash(short_id, has_third_round(registered)));
    } else {
        registered->table.count += side_table_add(&registered->table, header_hash(spot, *header), short_id);
        *header = header_in_table(spot, *header);
    }
    return true;
}

bool header_ids_give(header_ids *self, uint64_t *header) {
    return can_take_id(self, *header) && put_short_id(self, header, take_short_id(self));
}

bool header_ids_bind(header_ids *self, uint64_t *header, hl_id id) {
    registry *registered = self->setup->registered;
    if (!can_take_id(self, *header)) return false;
    if (id > registered->last_id) registered->last_id = id;
    return put_short_id(self, header, short_ids_bind(&registered->short_ids, id));
}

recognition header_ids_recognise(header_ids *self, hl_id id) {
    if (id == 0 || !id_set_has(&self->history.current, id)) return (recognition){0};
    return (recognition){.id = id, .is_new = id_history_of(&self->history, id) == SEEN_NEW};
}

void header_ids_drop_batch(header_ids *self) {
    /* No object will have these ids, so the history need not keep them as missed. */
    for (; self->left_in_batch > 0; self->left_in_batch--)
        id_set_add(&self->history.current,
                   long_id_of(&self->batch, short_id_take(&self->next_in_batch), &(size_t){0}));
    self->batch_size = 0;
}

bool header_ids_conclude(header_ids *self, bool is_finished) {
    header_ids_drop_batch(self);
    return id_history_conclude(&self->history, is_finished, self->known->ids.last_id);
}

uint64_t header_ids_kept_bytes(const header_ids *self) {
    const registry *registered = self->setup->registered;
    const id_history *history = &self->history;
    return registered->table.capacity * sizeof *registered->table.slots +
           registered->short_ids.count * sizeof(short_id_range) + id_set_bytes(&history->missed) +
           id_set_bytes(&history->announced_late) + id_set_bytes(&history->previous) +
           id_set_bytes(&history->current);
}
