#include "agent/engines/direct/snapshot/snapshot.h"

#include "agent/engines/direct/snapshot/entry_queue.h"
#include "base/os/pages.h"

enum { PREFETCH_HEAP_BYTES = 2048, PREFETCH_OUTPUT_BYTES = 1024 };

typedef struct copying {
    snapshot *copy;
    marking *marks;
    tagged_refs *refs;
    registry *registered;
    const short_id_ranges *fresh;
    atomic_size_t next_stretch;
    atomic_uint_fast64_t entries_added;
} copying;

typedef struct copier {
    hotspot spot;
    copying *all;
    shape_cache *shapes;
    short_id_iterator short_ids;
    entry_queue entries;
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
        each->first_short_id = copy->blank + copy->foreign;
        copy->size += each->record_bytes;
        copy->objects += each->objects;
        copy->blank += each->blank;
        copy->foreign += each->foreign;
        copy->in_table += each->in_table;
    }
}

static void use_spare(copier *self, address object, record_head *head) {
    head->kind = KEY_SPARE;
    head->key = (uint32_t)tagged_refs_use_spare(self->all->refs, object);
}

static void on_collision(void *context, const queued_entry *entry) {
    copier *self = context;
    uint64_t *header = header_of(&self->spot, entry->object);
    *header = header_foreign(&self->spot, *header);
    use_spare(self, entry->object, entry->head);
}

/* For a class, a loader, or an object with a foreign hash, which is then the head's key. */
static void identify_exception(copier *self, const shape *form, address object, record_head *head) {
    const tagged_refs *refs = self->all->refs;
    const tagged_ref *known = tagged_ref_at(refs, object);
    if (known) {
        *head = head_of(form, KEY_TAGGED, (uint32_t)(known - refs->all.items));
    } else if (is_always_tagged(form)) {
        use_spare(self, object, head);
    } else {
        uint64_t *header = header_of(&self->spot, object);
        *header = header_in_table(&self->spot, *header);
        entry_queue_put(&self->entries,
                        (queued_entry){head->key, short_id_take(&self->short_ids), object, head});
    }
}

static void identify(copier *self, const shape *form, address object, record_head *head) {
    const hotspot *spot = &self->spot;
    uint64_t *place = header_of(spot, object);
    uint64_t header = *place;
    header_state state = is_always_tagged(form) ? HEADER_FOREIGN : header_state_of(spot, header);
    uint32_t hash = header_hash(spot, header);
    if (state == HEADER_BLANK) {
        hash = short_id_to_hash(short_id_take(&self->short_ids), has_third_round(self->all->registered));
        *place = header_stamped(spot, header, hash);
    }
    *head = head_of(form, state <= HEADER_STAMPED ? KEY_STAMPED : KEY_IN_TABLE, hash);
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
    const bool third_round = has_third_round(self->all->registered);
    shape_cache *shapes = self->shapes;
    const stretch *totals = &marks->map.stretches[number];
    if (totals->blank + totals->foreign > 0)
        self->short_ids = short_id_iterator_from(self->all->fresh, totals->first_short_id);
    char *out = self->all->copy->bytes + totals->first_byte;
    stretch_reader reader = stretch_read(&marks->map, number);
    for (address object = stretch_next(&reader); object != 0; object = stretch_next(&reader)) {
        __builtin_prefetch(memory_at(object + PREFETCH_HEAP_BYTES));
        __builtin_prefetch(memory_at((address)out + PREFETCH_OUTPUT_BYTES), 1);
        const shape *form = shape_cached(shapes, &spot, object);
        if (!form) form = shape_table_find(&marks->shapes, shapes, &self->spot, object);
        if (!form) return false;
        uint64_t *word = memory_at(object);
        if (is_unlocked_and_blank(&spot, *word) && !is_always_tagged(form))
            *word =
                header_stamped(&spot, *word, short_id_to_hash(short_id_take(&self->short_ids), third_round));
        if (is_unlocked_and_stamped(&spot, *word) && !is_always_tagged(form)) {
            *(record_head *)out = head_of(form, KEY_STAMPED, header_hash(&spot, *word));
        } else {
            identify(self, form, object, (record_head *)out);
        }
        out = copy_references(form, object, out + sizeof(record_head), reference_bytes);
    }
    return true;
}

static void copy_stretches(void *context, size_t worker) {
    copying *all = context;
    marking *marks = all->marks;
    copier self = {.spot = marks->layout->spot, .all = all, .shapes = marks->found[worker].shapes};
    self.entries =
        (entry_queue){.table = &all->registered->table, .on_collision = on_collision, .context = &self};
    if (!entry_queue_open(&self.entries, all->copy->foreign / marks->workers->size)) {
        atomic_store(&marks->has_failed, true);
        atomic_store(&marks->is_stopped, true);
    }
    for (size_t number = atomic_fetch_add(&all->next_stretch, 1);
         number < marks->map.stretch_count && !atomic_load(&marks->is_stopped);
         number = atomic_fetch_add(&all->next_stretch, 1)) {
        if (marks->map.stretches[number].objects == 0) continue;
        bool ok = self.spot.reference_bytes == WORD_BYTES ? copy_stretch(&self, number, WORD_BYTES)
                                                          : copy_stretch(&self, number, 4);
        if (!ok) atomic_store(&marks->has_failed, true);
        if (atomic_load(&marks->has_failed) || (worker == 0 && !pause_has_time(marks->meter)))
            atomic_store(&marks->is_stopped, true);
    }
    entry_queue_close(&self.entries);
    atomic_fetch_add(&all->entries_added, self.entries.added);
}

bool snapshot_take(snapshot *copy, marking *marks, tagged_refs *refs, registry *registered,
                   const short_id_ranges *fresh) {
    if (copy->size > copy->capacity) {
        char *larger = pages_resize(copy->bytes, copy->capacity, copy->size);
        if (!larger) return false;
        copy->bytes = larger;
        copy->capacity = copy->size;
    }
    if (!side_table_reserve(&registered->table, copy->foreign)) return false;
    copying all = {.copy = copy, .marks = marks, .refs = refs, .registered = registered, .fresh = fresh};
    worker_pool_run(marks->workers, copy_stretches, &all);
    registered->table.count += atomic_load(&all.entries_added);
    copy->in_table += atomic_load(&all.entries_added);
    return !atomic_load(&marks->is_stopped);
}
