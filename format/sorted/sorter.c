/* In a bucket, an object is the low bits of its id, its state, type, size and perhaps birth. Pointers are in
 * runs that have one source and are in order. A run begins with a zero, the low bits of that source and the
 * holder. */
#include "format/sorted/sorter.h"

#include "base/containers/cursor.h"
#include "base/os/pages.h"

#include <string.h>

enum { LOW_BITS = 12, BUCKET_IDS = 1 << LOW_BITS, OFFSET_BITS = 48 };
enum { SLAB_BYTES = 2 << 20, LEAST_CHUNK_BYTES = 64, MOST_CHUNK_BYTES = 4096, MOST_ENTRY_BYTES = 32 };

typedef struct bucket_chunk {
    struct bucket_chunk *next;
    size_t used; /* unless it is the last */
    uint8_t bytes[];
} bucket_chunk;

uint64_t sorter_bytes(const sorter *self) {
    enum { BYTES_PER_BUCKET = 2 * sizeof(bucket) + 4 * sizeof(id_map_slot) };
    return self->slabs.count * SLAB_BYTES +
           (self->lists[LIST_OBJECTS].all.count + self->lists[LIST_POINTERS].all.count) * BYTES_PER_BUCKET;
}

static bool add_slab(sorter *self) {
    if (!self->may_grow(self->context, sorter_bytes(self) + SLAB_BYTES) ||
        !array_reserve(&self->slabs, self->slabs.count + 1))
        return false;
    uint8_t *slab = pages_create(SLAB_BYTES, self->slabs.count > 0 ? HUGE_PAGES : SMALL_PAGES);
    if (!slab) return false;
    self->slabs.items[self->slabs.count++] = slab;
    self->left_in_slab = SLAB_BYTES;
    return true;
}

/* Chunks double, since a long recording leaves many buckets with a few survivors each. */
static bool add_chunk(sorter *self, bucket *into) {
    size_t bytes = into->last ? 2 * (size_t)(into->end - (uint8_t *)into->last) : LEAST_CHUNK_BYTES;
    if (bytes > MOST_CHUNK_BYTES) bytes = MOST_CHUNK_BYTES;
    if (bytes > self->left_in_slab && !add_slab(self)) return false;
    bucket_chunk *chunk =
        (bucket_chunk *)(self->slabs.items[self->slabs.count - 1] + SLAB_BYTES - self->left_in_slab);
    self->left_in_slab -= bytes;
    if (into->last) into->last->used = (size_t)(into->at - into->last->bytes);
    *(into->last ? &into->last->next : &into->first) = chunk;
    into->last = chunk;
    into->at = chunk->bytes;
    into->end = (uint8_t *)chunk + bytes;
    return true;
}

static bucket *find_bucket(bucket_list *list, uint64_t key) {
    uint64_t position = id_map_get(&list->positions, key + 1);
    if (position != 0) return &list->all.items[position - 1];
    if (!array_reserve(&list->all, list->all.count + 1) ||
        !id_map_put(&list->positions, key + 1, list->all.count + 1))
        return NULL;
    list->all.items[list->all.count] = (bucket){.key = key};
    return &list->all.items[list->all.count++];
}

/* One that has room for an entry, or null. */
static inline bucket *bucket_for(sorter *self, entry_list which, hl_id id) {
    bucket_list *list = &self->lists[which];
    if (!list->recent || list->recent->key != id >> LOW_BITS)
        list->recent = find_bucket(list, id >> LOW_BITS);
    bucket *found = list->recent;
    return found && ((found->at && found->end - found->at >= MOST_ENTRY_BYTES) || add_chunk(self, found))
               ? found
               : NULL;
}

static inline uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline uint8_t *put_low_bits(uint8_t *at, hl_id id, unsigned above) {
    uint16_t bits = (uint16_t)(id % BUCKET_IDS | above << LOW_BITS);
    return mempcpy(at, &bits, sizeof bits);
}

bool sorter_add_object(sorter *self, const object_entry *object) {
    bucket *into = bucket_for(self, LIST_OBJECTS, object->id);
    if (!into) return false;
    into->at =
        put_varint(put_varint(put_low_bits(into->at, object->id, object->state), object->type), object->size);
    if (object->state == OBJECT_BORN_EARLIER) into->at = put_varint(into->at, object->born);
    return true;
}

bool sorter_add_pointer(sorter *self, const pointer_entry *pointer) {
    bucket *into = bucket_for(self, LIST_POINTERS, pointer->from);
    if (!into) return false;
    pointer_entry *last = &self->last_pointer;
    uint8_t *at = into->at;
    if (pointer->from != last->from || pointer->holder != last->holder || pointer_order(pointer, last) < 0) {
        *at++ = 0;
        at = put_varint(put_low_bits(at, pointer->from, 0), pointer->holder);
        *last = (pointer_entry){.to = pointer->from};
    }
    *at++ = pointer->kind;
    at = put_varint(at, (uint64_t)(pointer->index - last->index) << 1 | (pointer->strength != 0));
    if (pointer->strength != 0) *at++ = pointer->strength;
    into->at = put_varint(at, zigzag(pointer->to - last->to));
    *last = *pointer;
    return true;
}

void sorter_clear(sorter *self) {
    for (int list = 0; list < LIST_COUNT; list++) {
        array_free(&self->lists[list].all);
        id_map_free(&self->lists[list].positions);
    }
    for (size_t i = 0; i < self->slabs.count; i++) pages_free(self->slabs.items[i], SLAB_BYTES);
    array_free(&self->slabs);
    *self = (sorter){.may_grow = self->may_grow, .context = self->context};
}

/* One bucket, in one piece. A place is an entry's or a run's low bits, above its offset. */
typedef struct unpacked_bucket {
    hl_id first_id;
    buffer bytes;
    ARRAY(uint64_t) places;
    ARRAY(uint64_t) spare;
    ARRAY(pointer_entry) mixed; /* the pointers of a source that has several runs */
} unpacked_bucket;

static inline unsigned take_low_bits(cursor *in) {
    uint16_t bits;
    memcpy(&bits, in->at, sizeof bits);
    in->at += sizeof bits;
    return bits;
}

static inline object_entry take_object(const unpacked_bucket *from, cursor *in) {
    unsigned bits = take_low_bits(in);
    object_entry object = {.id = from->first_id + bits % BUCKET_IDS, .state = (uint8_t)(bits >> LOW_BITS)};
    object.type = (uint32_t)cursor_varint(in);
    object.size = cursor_varint(in);
    if (object.state == OBJECT_BORN_EARLIER) object.born = (uint32_t)cursor_varint(in);
    return object;
}

static inline pointer_entry take_run_head(const unpacked_bucket *from, cursor *in) {
    in->at++;
    hl_id source = from->first_id + take_low_bits(in);
    return (pointer_entry){.from = source, .to = source, .holder = (uint32_t)cursor_varint(in)};
}

/* False at the end of the run. */
static inline bool take_pointer(cursor *in, pointer_entry *pointer) {
    if (in->at == in->end || *in->at == 0) return false;
    pointer->kind = *in->at++;
    uint64_t step = cursor_varint(in);
    pointer->index += (uint32_t)(step >> 1);
    pointer->strength = step & 1 ? *in->at++ : 0;
    pointer->to += unzigzag(cursor_varint(in));
    return true;
}

static int by_number(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool sort_places(unpacked_bucket *self) {
    enum { FEW = 64 };
    size_t count = self->places.count;
    if (count < FEW) {
        array_sort(&self->places, by_number);
        return true;
    }
    if (!array_reserve(&self->spare, count)) return false;
    size_t starts[BUCKET_IDS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(self->places.items[i] >> OFFSET_BITS) + 1]++;
    for (size_t low = 1; low < BUCKET_IDS; low++) starts[low] += starts[low - 1];
    for (size_t i = 0; i < count; i++)
        self->spare.items[starts[self->places.items[i] >> OFFSET_BITS]++] = self->places.items[i];
    memcpy(self->places.items, self->spare.items, count * sizeof *self->places.items);
    return true;
}

static bool unpack(unpacked_bucket *self, const bucket *from, entry_list list) {
    self->first_id = from->key << LOW_BITS;
    self->bytes.size = self->places.count = 0;
    for (const bucket_chunk *chunk = from->first; chunk; chunk = chunk->next)
        buffer_put(&self->bytes, chunk->bytes, chunk->next ? chunk->used : (size_t)(from->at - chunk->bytes));
    if (self->bytes.failed) return false;
    bool is_sorted = true;
    uint64_t last = 0;
    for (cursor in = cursor_over(self->bytes.bytes, self->bytes.size); cursor_left(&in) > 0;) {
        uint64_t place = (uint64_t)(in.at - self->bytes.bytes);
        if (list == LIST_OBJECTS) {
            place |= take_object(self, &in).id % BUCKET_IDS << OFFSET_BITS;
        } else {
            pointer_entry pointer = take_run_head(self, &in);
            place |= pointer.from % BUCKET_IDS << OFFSET_BITS;
            while (take_pointer(&in, &pointer)) continue;
        }
        is_sorted &= place >= last;
        if (!array_push(&self->places, last = place)) return false;
    }
    return is_sorted || sort_places(self);
}

static cursor cursor_at(const unpacked_bucket *self, size_t position) {
    size_t offset = self->places.items[position] % (UINT64_C(1) << OFFSET_BITS);
    return cursor_over(self->bytes.bytes + offset, self->bytes.size - offset);
}

static bool play_objects(const unpacked_bucket *self, const entry_sink *sink) {
    for (size_t i = 0; i < self->places.count; i++) {
        cursor in = cursor_at(self, i);
        object_entry object = take_object(self, &in);
        if (!sink->object(sink->context, &object)) return false;
    }
    return true;
}

static int by_pointer_order(const void *left, const void *right) {
    return pointer_order(left, right);
}

static bool play_mixed(unpacked_bucket *self, const entry_sink *sink) {
    array_sort(&self->mixed, by_pointer_order);
    for (size_t i = 0; i < self->mixed.count; i++) {
        if (!sink->pointer(sink->context, &self->mixed.items[i])) return false;
    }
    self->mixed.count = 0;
    return true;
}

static bool play_pointers(unpacked_bucket *self, const entry_sink *sink) {
    const uint64_t *places = self->places.items;
    for (size_t i = 0; i < self->places.count; i++) {
        bool is_last_run =
            i + 1 == self->places.count || places[i + 1] >> OFFSET_BITS != places[i] >> OFFSET_BITS;
        bool is_only_run = is_last_run && self->mixed.count == 0;
        cursor in = cursor_at(self, i);
        for (pointer_entry pointer = take_run_head(self, &in); take_pointer(&in, &pointer);) {
            if (!(is_only_run ? sink->pointer(sink->context, &pointer) : array_push(&self->mixed, pointer)))
                return false;
        }
        if (is_last_run && !is_only_run && !play_mixed(self, sink)) return false;
    }
    return true;
}

static int by_key(const void *left, const void *right) {
    return COMPARE(((const bucket *)left)->key, ((const bucket *)right)->key);
}

bool sorter_play(sorter *self, const entry_sink *sink) {
    unpacked_bucket each = {0};
    bool ok = true;
    for (entry_list list = LIST_OBJECTS; list < LIST_COUNT; list++) {
        bucket_list *buckets = &self->lists[list];
        array_sort(&buckets->all, by_key);
        for (size_t i = 0; ok && i < buckets->all.count; i++)
            ok = unpack(&each, &buckets->all.items[i], list) &&
                 (list == LIST_OBJECTS ? play_objects(&each, sink) : play_pointers(&each, sink));
    }
    buffer_free(&each.bytes);
    array_free(&each.places);
    array_free(&each.spare);
    array_free(&each.mixed);
    return ok;
}
