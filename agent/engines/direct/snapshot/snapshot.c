#include "agent/engines/direct/snapshot/snapshot.h"

#include "agent/engines/direct/marking/record.h"
#include "base/os/pages.h"

enum { CLAIM_BATCH = 32, PREFETCH_HEAP_BYTES = 2048, PREFETCH_OUTPUT_BYTES = 1024 };

typedef struct copying {
    snapshot *copy;
    marking *marks;
    pins *pinned;
    ledger *book;
    const ticket_runs *fresh;
    atomic_size_t next_stretch;
    atomic_uint_fast64_t claims_added;
} copying;

typedef struct pending_claim {
    address object;
    record_head *head;
} pending_claim;

typedef struct copier {
    hotspot spot;
    copying *all;
    shape_cache *shapes;
    ticket_roll tickets;
    size_t pending_count;
    pending_claim pending[CLAIM_BATCH]; /* their slots in the side table are being fetched */
} copier;

bool snapshot_prepare(snapshot *copy, uint64_t expected_bytes) {
    enum { LEAST_BYTES = 1 << 16 };
    *copy = (snapshot){.capacity = expected_bytes + LEAST_BYTES};
    copy->bytes = pages_create(copy->capacity, HUGE_PAGES);
    if (copy->bytes) pages_touch(copy->bytes, copy->capacity);
    return copy->bytes != NULL;
}

void snapshot_trim(snapshot *copy) {
    char *smaller = copy->size > 0 && copy->size < copy->capacity
                        ? pages_resize(copy->bytes, copy->capacity, copy->size)
                        : NULL;
    if (smaller) copy->bytes = smaller;
    if (smaller) copy->capacity = copy->size;
}

void snapshot_free(snapshot *copy) {
    pages_free(copy->bytes, copy->capacity);
    *copy = (snapshot){0};
}

void snapshot_measure(snapshot *copy, heap_map *map) {
    for (stretch *each = map->stretches; each < map->stretches + map->stretch_count; each++) {
        if (each->objects == 0) continue;
        each->first_byte = copy->size;
        each->first_object = copy->objects;
        each->first_ticket = copy->blank + copy->foreign;
        copy->size += each->record_bytes;
        copy->objects += each->objects;
        copy->blank += each->blank;
        copy->foreign += each->foreign;
        copy->claimed += each->claimed;
    }
}

static void lend(copier *self, address object, record_head *head) {
    head->kind = KEY_LENT;
    head->key = (uint32_t)pins_lend(self->all->pinned, object);
}

static void settle_claims(copier *self) {
    uint64_t added = 0;
    for (const pending_claim *each = self->pending; each < self->pending + self->pending_count; each++) {
        if (claims_add(&self->all->book->claims, each->head->key, ticket_take(&self->tickets))) {
            uint64_t *header = header_of(&self->spot, each->object);
            *header = header_claimed(&self->spot, *header);
            added++;
        } else {
            lend(self, each->object, each->head);
        }
    }
    atomic_fetch_add(&self->all->claims_added, added);
    self->pending_count = 0;
}

/* For a class, a loader, or an object with a foreign hash, which is then the head's key. */
static void identify_exception(copier *self, const shape *form, address object, record_head *head) {
    const pins *pinned = self->all->pinned;
    const pin *known = pin_at(pinned, object);
    if (known) {
        *head = head_of(form, KEY_PINNED, (uint32_t)(known - pinned->all.items));
    } else if (is_always_pinned(form)) {
        lend(self, object, head);
    } else {
        const claims *table = &self->all->book->claims;
        __builtin_prefetch(&table->slots[claims_home(table, head->key)], 1);
        self->pending[self->pending_count++] = (pending_claim){object, head};
        if (self->pending_count == CLAIM_BATCH) settle_claims(self);
    }
}

static void identify(copier *self, const shape *form, address object, record_head *head) {
    const hotspot *spot = &self->spot;
    uint64_t *place = header_of(spot, object);
    uint64_t header = *place;
    header_state state = is_always_pinned(form) ? HEADER_FOREIGN : header_state_of(spot, header);
    uint32_t hash = header_hash(spot, header);
    if (state == HEADER_BLANK) {
        hash = ticket_to_hash(ticket_take(&self->tickets));
        *place = header_stamped(spot, header, hash);
    }
    *head = head_of(form, state <= HEADER_STAMPED ? KEY_STAMPED : KEY_CLAIMED, hash);
    if (state == HEADER_FOREIGN) identify_exception(self, form, object, head);
}

/* Returns where the next record goes. */
SPECIALISED char *copy_references(const shape *form, address object, char *out, uint32_t reference_bytes) {
    if (form->extent_at) {
        uint32_t extent = shape_extent(form, object);
        memcpy(out, &extent, sizeof extent);
        out += sizeof extent;
        if (form->kind == SHAPE_REFERENCE_ARRAY)
            return mempcpy(out, memory_at(object + form->fixed_bytes), (size_t)extent * reference_bytes);
    }
    for (const reference_field *field = form->fields, *end = field + form->field_count; field < end;
         field++, out += reference_bytes)
        memcpy(out, memory_at(object + field->offset), reference_bytes);
    return out;
}

SPECIALISED bool copy_stretch(copier *self, size_t number, uint32_t reference_bytes) {
    marking *marks = self->all->marks;
    const hotspot spot = self->spot;
    shape_cache *shapes = self->shapes;
    const stretch *totals = &marks->map.stretches[number];
    if (totals->blank + totals->foreign > 0)
        self->tickets = ticket_roll_from(self->all->fresh, totals->first_ticket);
    char *out = self->all->copy->bytes + totals->first_byte;
    stretch_reader reader = stretch_read(&marks->map, number);
    for (address object = stretch_next(&reader); object != 0; object = stretch_next(&reader)) {
        __builtin_prefetch(memory_at(object + PREFETCH_HEAP_BYTES));
        __builtin_prefetch(memory_at((address)out + PREFETCH_OUTPUT_BYTES), 1);
        const shape *form = shape_cached(shapes, &spot, object);
        if (!form) form = shape_table_find(&marks->shapes, shapes, &self->spot, object);
        if (!form) return false;
        uint64_t *word = memory_at(object);
        if (is_unlocked_and_blank(&spot, *word) && !is_always_pinned(form))
            *word = header_stamped(&spot, *word, ticket_to_hash(ticket_take(&self->tickets)));
        if (is_unlocked_and_stamped(&spot, *word) && !is_always_pinned(form)) {
            *(record_head *)out = head_of(form, KEY_STAMPED, header_hash(&spot, *word));
        } else {
            identify(self, form, object, (record_head *)out);
        }
        out = copy_references(form, object, out + sizeof(record_head), reference_bytes);
    }
    settle_claims(self);
    return true;
}

static void copy_stretches(void *context, size_t member) {
    copying *all = context;
    marking *marks = all->marks;
    copier self = {.spot = marks->layout->spot, .all = all, .shapes = marks->found[member].shapes};
    for (size_t number = atomic_fetch_add(&all->next_stretch, 1);
         number < marks->map.stretch_count && !atomic_load(&marks->is_stopped);
         number = atomic_fetch_add(&all->next_stretch, 1)) {
        if (marks->map.stretches[number].objects == 0) continue;
        bool ok = self.spot.reference_bytes == WORD_BYTES ? copy_stretch(&self, number, WORD_BYTES)
                                                          : copy_stretch(&self, number, 4);
        if (!ok) atomic_store(&marks->has_failed, true);
        if (atomic_load(&marks->has_failed) || (member == 0 && !pause_has_time(marks->meter)))
            atomic_store(&marks->is_stopped, true);
    }
}

bool snapshot_take(snapshot *copy, marking *marks, pins *pinned, ledger *book, const ticket_runs *fresh) {
    if (copy->size > copy->capacity) {
        char *larger = pages_resize(copy->bytes, copy->capacity, copy->size);
        if (!larger) return false;
        copy->bytes = larger;
        copy->capacity = copy->size;
    }
    if (!claims_reserve(&book->claims, copy->foreign)) return false;
    copying all = {.copy = copy, .marks = marks, .pinned = pinned, .book = book, .fresh = fresh};
    crew_run(marks->team, copy_stretches, &all);
    book->claims.count += atomic_load(&all.claims_added);
    copy->claimed += atomic_load(&all.claims_added);
    return !atomic_load(&marks->is_stopped);
}
