#include "hprof/index.h"

#include "base/os/bulk.h"

enum { MAX_OBJECTS = INT32_MAX - 1, MAX_TEXT_BYTES = UINT16_MAX };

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
    default:
        return record->tag < HPROF_IN_HEAP || hprof_is_object(record) ||
               array_push(&index->roots, record->start);
    }
}

static bool survey(hprof_index *index, hl_error *error) {
    uint64_t address_bits = 0;
    uint64_t count = 0;
    hprof_scanner scanner = hprof_scan(&index->file, error);
    for (hprof_record record; hprof_next(&scanner, &record);) {
        if (!note_record(index, &record)) return fail_memory(error);
        if (!hprof_is_object(&record)) continue;
        address_bits |= record.address;
        if (++count > MAX_OBJECTS)
            return fail(error, HL_OVER_LIMIT, "an HPROF file may have at most %d objects", MAX_OBJECTS);
    }
    if (address_bits == 0)
        return fail(error, HL_INVALID,
                    scanner.is_whole ? "the HPROF file has no objects"
                                     : "the HPROF file ends before its first object; a JVM that is killed "
                                       "while dumping may leave them in .p0 files, which cannot be read");
    index->is_whole = scanner.is_whole;
    index->address_shift = (unsigned)__builtin_ctzll(address_bits);
    return error->status == HL_OK;
}

static bool number_objects(hprof_index *index, hl_error *error) {
    id_set slots = {0};
    hprof_scanner scanner = hprof_scan(&index->file, error);
    for (hprof_record record; !slots.failed && hprof_next(&scanner, &record);) {
        if (hprof_is_object(&record) && record.address != 0)
            id_set_add(&slots, record.address >> index->address_shift);
    }
    return id_index_build(&index->addresses, &slots) ||
           fail(error, HL_OVER_LIMIT,
                "the objects' addresses need more memory than there is, or pass the limit of 64 GiB of heap "
                "in which objects begin");
}

/* Of two records with one address, the first counts. */
static bool place_objects(hprof_index *index, hl_error *error) {
    if (!BULK(index->objects, index->addresses.count + 1, error)) return false;
    hprof_scanner scanner = hprof_scan(&index->file, error);
    for (hprof_record record; hprof_next(&scanner, &record);) {
        hl_id id = hprof_is_object(&record) ? hprof_id_at(index, record.address) : 0;
        if (id != 0 && !index->objects[id]) index->objects[id] = record.start;
    }
    return true;
}

bool hprof_index_build(hprof_index *index, const uint8_t *bytes, size_t size, hl_error *error) {
    *index = (hprof_index){0};
    return hprof_open(&index->file, bytes, size, error) && survey(index, error) &&
           number_objects(index, error) && place_objects(index, error);
}

void hprof_index_free(hprof_index *index) {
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
