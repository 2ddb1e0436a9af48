#include "hprof/index.h"

#include "base/os/bulk.h"
#include "base/os/parallel.h"

enum { MAX_OBJECTS = INT32_MAX - 1, MAX_TEXT_BYTES = UINT16_MAX, USUAL_SHIFT = 3 };

static bool remember(id_map *map, uint64_t key, uint64_t value) {
    return key == 0 || id_map_put(map, key, value);
}

/* False if memory is short. */
static bool note_record(hprof_index *index, hprof_record *record) {
    size_t id_bytes = index->file.id_bytes;
    uint64_t place = (uint64_t)(record->start - index->file.start);
    cursor *in = &record->body;
    switch (record->tag) {
    case HPROF_UTF8: return remember(&index->texts, hprof_take(in, id_bytes), place);
    case HPROF_FRAME: return remember(&index->frames, hprof_take(in, id_bytes), place);
    case HPROF_TRACE: return remember(&index->traces, hprof_take(in, 4) + 1, place);
    case HPROF_LOAD_CLASS: {
        uint64_t serial = hprof_take(in, 4);
        uint64_t address = hprof_take(in, id_bytes);
        hprof_skip(in, 4);
        return remember(&index->class_serials, serial + 1, address) &&
               remember(&index->class_names, address, hprof_take(in, id_bytes));
    }
    case HPROF_CLASS: return record->address == 0 || array_push(&index->classes, record->start);
    case HPROF_HEAP_NAME:
    case HPROF_UNREACHABLE: return true;
    default: return record->tag < HPROF_IN_HEAP || array_push(&index->roots, record->start);
    }
}

/* What one worker has found. The first two are of its latest part. */
typedef struct findings {
    WORKER_STATE hprof_parts parts;
    ARRAY(hprof_record) others; /* all but instances and arrays */
    id_set slots;
    uint64_t address_bits;
    uint64_t objects;
    uint64_t shortened_arrays;
    bool is_whole;
} findings;

typedef struct surveyor {
    hprof_index *index;
    hprof_parts large_parts;
    bool is_repeat; /* it only needs the slots, under another shift */
    findings workers[MOST_WORKERS];
} surveyor;

static bool end_part(findings *found, hprof_part *part, const hprof_scanner *scanner, hl_error *error) {
    part->end = hprof_position(scanner);
    bool ok = (array_push(&found->parts, *part) || fail_memory(error)) && hprof_leave(part, error);
    *part = (hprof_part){*scanner, .lowest_address = UINT64_MAX};
    return ok;
}

static bool survey_part(void *context, size_t piece, size_t worker, hl_error *error) {
    surveyor *self = context;
    findings *found = &self->workers[worker];
    unsigned shift = self->index->address_shift;
    hprof_part rest = self->large_parts.items[piece];
    hprof_part part = {rest.start, .lowest_address = UINT64_MAX};
    rest.start.error = error;
    found->parts.count = found->others.count = 0;
    const uint8_t *part_start = hprof_position(&part.start);
    for (hprof_record record; hprof_next_in(&rest, &record);) {
        if (hprof_is_object(&record)) {
            found->objects++;
            found->address_bits |= record.address;
            found->shortened_arrays += hprof_is_shortened(&self->index->file, &record);
            if (record.address < part.lowest_address) part.lowest_address = record.address;
            if (record.address > part.highest_address) part.highest_address = record.address;
            if (record.address != 0) id_set_add(&found->slots, record.address >> shift);
        }
        if ((record.tag == HPROF_CLASS || !hprof_is_object(&record)) && !array_push(&found->others, record))
            return fail_memory(error);
        if (record.start - part_start < 2 * (ptrdiff_t)HPROF_PART_BYTES) continue;
        if (!end_part(found, &part, &rest.start, error)) return false;
        part_start = hprof_position(&part.start);
    }
    found->is_whole |= rest.start.is_whole;
    return error->status == HL_OK && end_part(found, &part, &rest.start, error);
}

static bool take_findings(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)piece;
    surveyor *self = context;
    findings *found = &self->workers[worker];
    bool ok = true;
    for (size_t i = 0; ok && !self->is_repeat && i < found->others.count; i++)
        ok = note_record(self->index, &found->others.items[i]);
    for (size_t i = 0; ok && !self->is_repeat && i < found->parts.count; i++)
        ok = array_push(&self->index->parts, found->parts.items[i]);
    return ok || fail_memory(error);
}

static bool survey(surveyor *self, findings *all, hl_error *error) {
    parallel_run((parallel_job){self, self->large_parts.count, 0, survey_part, take_findings}, error);
    id_set_free(&all->slots);
    *all = (findings){0};
    for (findings *found = self->workers; found < self->workers + MOST_WORKERS; found++) {
        id_set_add_all(&all->slots, &found->slots);
        all->address_bits |= found->address_bits;
        all->objects += found->objects;
        all->shortened_arrays += found->shortened_arrays;
        all->is_whole |= found->is_whole;
        id_set_free(&found->slots);
        array_free(&found->parts);
        array_free(&found->others);
        *found = (findings){0};
    }
    if (all->address_bits == 0)
        error_set(error, HL_INVALID,
                  all->is_whole ? "the HPROF file has no objects"
                                : "the HPROF file ends before its first object; if the JVM was killed while "
                                  "dumping, name the file in the folder that has its .p0 file too");
    if (all->objects > MAX_OBJECTS)
        error_set(error, HL_OVER_LIMIT, "an HPROF file may have at most %d objects", MAX_OBJECTS);
    return error->status == HL_OK;
}

/* The shift is known only once all has been read, so a file with an unusual one is read twice. */
static bool number_objects(hprof_index *index, hl_error *error) {
    surveyor self = {.index = index};
    findings all = {0};
    index->address_shift = USUAL_SHIFT;
    bool ok =
        (hprof_split(&index->file, &self.large_parts) || fail_memory(error)) && survey(&self, &all, error);
    self.is_repeat = ok && __builtin_ctzll(all.address_bits) != USUAL_SHIFT;
    if (self.is_repeat) index->address_shift = (unsigned)__builtin_ctzll(all.address_bits);
    ok = ok && (!self.is_repeat || survey(&self, &all, error));
    index->is_whole = all.is_whole;
    index->shortened_arrays = all.shortened_arrays;
    array_free(&self.large_parts);
    ok = id_index_build(&index->addresses, &all.slots) && ok;
    index->has_repeats = all.objects != index->addresses.count;
    return ok ||
           fail(error, HL_OVER_LIMIT,
                "the objects' addresses need more memory than there is, or pass the limit of 64 GiB of heap "
                "in which objects begin");
}

/* Of two records with one address, the first counts, whichever thread comes first. */
static bool place_objects(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker;
    hprof_index *index = context;
    hprof_part part = hprof_part_at(index, piece, error);
    for (hprof_record record; hprof_next_in(&part, &record);) {
        hl_id id = hprof_is_object(&record) ? hprof_id_at(index, record.address) : 0;
        const uint8_t *other = NULL;
        if (id != 0 && !index->has_repeats) index->objects[id] = record.start;
        while (id != 0 && index->has_repeats && (!other || other > record.start) &&
               !__atomic_compare_exchange_n(&index->objects[id], &other, record.start, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED))
            continue;
    }
    return hprof_leave(&index->parts.items[piece], error);
}

bool hprof_index_build(hprof_index *index, const hprof_bytes *bytes, hl_error *error) {
    *index = (hprof_index){0};
    return hprof_open(&index->file, bytes, error) && number_objects(index, error) &&
           BULK(index->objects, index->addresses.count + 1, error) &&
           parallel_run((parallel_job){index, index->parts.count, .prepare = place_objects}, error);
}

void hprof_index_keep_only_parts(hprof_index *index) {
    if (index->has_repeats) return;
    bulk_free((void *)index->objects);
    index->objects = NULL;
}

void hprof_index_free(hprof_index *index) {
    array_free(&index->parts);
    id_index_free(&index->addresses);
    bulk_free((void *)index->objects);
    array_free(&index->classes);
    array_free(&index->roots);
    id_map_free(&index->texts);
    id_map_free(&index->frames);
    id_map_free(&index->traces);
    id_map_free(&index->class_names);
    id_map_free(&index->class_serials);
}

cursor hprof_look_up(const hprof_index *index, const id_map *map, uint64_t key) {
    uint64_t place = id_map_get(map, key);
    return place ? hprof_body_at(&index->file, index->file.start + place)
                 : (cursor){index->file.start, index->file.start, true};
}

const char *hprof_text(const hprof_index *index, uint64_t id, buffer *out) {
    cursor in = hprof_look_up(index, &index->texts, id);
    hprof_skip(&in, index->file.id_bytes);
    out->size = 0;
    if (in.failed) buffer_put_byte(out, '?');
    if (!in.failed)
        buffer_put(out, in.at, cursor_left(&in) < MAX_TEXT_BYTES ? cursor_left(&in) : MAX_TEXT_BYTES);
    return buffer_string(out);
}
