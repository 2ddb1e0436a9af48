#include "hprof/scanner.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SERIAL_BYTES = 4, RECORD_HEAD_BYTES = 9 };

bool hprof_open(hprof_file *file, const hprof_bytes *contents, hl_error *error) {
    const uint8_t *bytes = contents->start;
    size_t size = contents->size;
    enum { HEADER_BYTES = sizeof HPROF_MAGIC "1.0.2" + 12 };
    if (size < strlen(HPROF_MAGIC) || memcmp(bytes, HPROF_MAGIC, strlen(HPROF_MAGIC)) != 0)
        return fail(error, HL_WRONG_KIND, "this is not an HPROF heap dump");
    if (size < HEADER_BYTES) return fail(error, HL_INVALID, "the HPROF file ends in its header");
    const uint8_t *version = bytes + strlen(HPROF_MAGIC);
    if (memcmp(version, "1.0.", strlen("1.0.")) != 0 || version[4] < '1' || version[4] > '3' ||
        version[5] != 0)
        return fail(
            error, HL_UNSUPPORTED,
            "only versions 1.0.1 to 1.0.3 of binary HPROF are known; for the hprof agent, give format=b");
    *file = (hprof_file){.bytes = *contents,
                         .start = bytes,
                         .records = {version + sizeof "1.0.2", bytes + size, false},
                         .is_of_android = version[4] == '3'};
    file->id_bytes = hprof_take(&file->records, 4);
    file->time_ms = hprof_take(&file->records, 8);
    return file->id_bytes == 4 || file->id_bytes == 8 ||
           fail(error, HL_DAMAGED,
                "the HPROF header is damaged; if the file was copied as text, copy it again as binary");
}

/* Each entry is a key, a type, and perhaps a value. */
static uint32_t take_list(const hprof_file *file, cursor *in, size_t key_bytes, bool has_values,
                          cursor *list) {
    uint32_t count = (uint32_t)hprof_take(in, 2);
    *list = *in;
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        hprof_skip(in, key_bytes);
        hl_primitive type = hprof_take_type(in);
        if (has_values) hprof_skip(in, hprof_value_bytes(file, type));
    }
    return count;
}

hprof_class hprof_take_class(const hprof_file *file, cursor *in) {
    hprof_class type;
    type.superclass = hprof_take(in, file->id_bytes);
    type.loader = hprof_take(in, file->id_bytes);
    type.signers = hprof_take(in, file->id_bytes);
    type.domain = hprof_take(in, file->id_bytes);
    hprof_skip(in, 2 * file->id_bytes); /* reserved */
    type.instance_bytes = (uint32_t)hprof_take(in, 4);
    type.constant_count = take_list(file, in, 2, true, &type.constants);
    type.static_count = take_list(file, in, file->id_bytes, true, &type.statics);
    type.field_count = take_list(file, in, file->id_bytes, false, &type.fields);
    return type;
}

static uint64_t take_android_head(cursor *in, hprof_record *record) {
    switch (record->tag) {
    case HPROF_ARRAY_WITHOUT_ELEMENTS:
        record->tag = HPROF_PRIMITIVE_ARRAY;
        hprof_skip(in, SERIAL_BYTES);
        record->length = (uint32_t)hprof_take(in, 4);
        record->type = hprof_take_type(in);
        return record->length <= INT32_MAX && record->type ? 0 : cursor_fail(in);
    case HPROF_ROOT_JNI_MONITOR: return 2 * (uint64_t)SERIAL_BYTES;
    case HPROF_HEAP_NAME: return SERIAL_BYTES;
    case HPROF_UNREACHABLE: return 0;
    default:
        return record->tag >= HPROF_ROOT_INTERNED_STRING && record->tag <= HPROF_ROOT_VM_INTERNAL
                   ? 0
                   : cursor_fail(in);
    }
}

/* Gives the size of its body. */
static inline uint64_t take_head(const hprof_file *file, cursor *in, hprof_record *record) {
    if (hprof_is_object(record)) hprof_skip(in, SERIAL_BYTES);
    switch (record->tag) {
    case HPROF_INSTANCE: record->class_address = hprof_take(in, file->id_bytes); return hprof_take(in, 4);
    case HPROF_OBJECT_ARRAY:
        record->length = (uint32_t)hprof_take(in, 4);
        record->class_address = hprof_take(in, file->id_bytes);
        return record->length <= INT32_MAX ? record->length * file->id_bytes : cursor_fail(in);
    case HPROF_PRIMITIVE_ARRAY:
        record->length = (uint32_t)hprof_take(in, 4);
        record->type = hprof_take_type(in);
        return record->length <= INT32_MAX && record->type ? record->length * primitive_bytes(record->type)
                                                           : cursor_fail(in);
    case HPROF_CLASS: {
        cursor after = *in;
        hprof_take_class(file, &after);
        return after.failed ? cursor_fail(in) : (uint64_t)(after.at - in->at);
    }
    case HPROF_ROOT_JNI_GLOBAL: return file->id_bytes;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_JAVA_FRAME:
    case HPROF_ROOT_THREAD: return 2 * (uint64_t)SERIAL_BYTES;
    case HPROF_ROOT_NATIVE_STACK:
    case HPROF_ROOT_THREAD_BLOCK: return SERIAL_BYTES;
    case HPROF_ROOT_STICKY_CLASS:
    case HPROF_ROOT_MONITOR:
    case HPROF_ROOT_UNKNOWN: return 0;
    default: return file->is_of_android ? take_android_head(in, record) : cursor_fail(in);
    }
}

/* A large table is often where a file is cut, and the part of it that is there still counts. */
static inline void take_in_heap(const hprof_file *file, cursor *in, bool may_be_cut, hprof_record *record) {
    *record = (hprof_record){.start = in->at};
    record->tag = HPROF_IN_HEAP | (unsigned)hprof_take(in, 1);
    record->address = hprof_take(in, file->id_bytes);
    uint64_t bytes = take_head(file, in, record);
    if (may_be_cut && record->length > 0 && bytes > cursor_left(in)) bytes = cursor_left(in);
    record->body.at = in->at;
    hprof_skip(in, bytes);
    record->body.end = in->at;
}

hprof_record hprof_record_at(const hprof_file *file, const uint8_t *start) {
    hprof_record record;
    take_in_heap(file, &(cursor){start, file->records.end, false}, true, &record);
    return record;
}

cursor hprof_body_at(const hprof_file *file, const uint8_t *start) {
    cursor in = {start + RECORD_HEAD_BYTES - 4, file->records.end, false};
    size_t size = hprof_take(&in, 4);
    return cursor_over(in.at, size);
}

static bool is_damaged(const hprof_scanner *scanner, const uint8_t *place) {
    return fail(scanner->error, HL_DAMAGED,
                "the HPROF file is damaged at byte %td; once it is unpacked, head -c %td keeps the part that "
                "can be read",
                place - scanner->file->start, place - scanner->file->start);
}

/* Before JDK 15 a segment's length is filled in at its end, so that of a killed JVM is still 0. */
static void enter_segment(hprof_scanner *scanner, unsigned tag, uint64_t size) {
    cursor *rest = &scanner->rest;
    bool is_unfinished =
        size == 0 && cursor_left(rest) > 0 && *rest->at != HPROF_SEGMENT && *rest->at != HPROF_HEAP_END;
    scanner->segment_is_cut = is_unfinished || size > cursor_left(rest);
    scanner->segment = cursor_over(rest->at, scanner->segment_is_cut ? cursor_left(rest) : size);
    scanner->is_whole = tag == HPROF_HEAP_DUMP && !scanner->segment_is_cut;
    rest->at = scanner->segment.end;
}

bool hprof_next(hprof_scanner *scanner, hprof_record *record) {
    while (cursor_left(&scanner->segment) == 0) {
        cursor *rest = &scanner->rest;
        if (scanner->is_whole || cursor_left(rest) < RECORD_HEAD_BYTES) return false;
        *record = (hprof_record){.start = rest->at};
        record->tag = (unsigned)hprof_take(rest, 1);
        hprof_skip(rest, 4);
        uint64_t size = hprof_take(rest, 4);
        if (record->tag == HPROF_SEGMENT || record->tag == HPROF_HEAP_DUMP) {
            enter_segment(scanner, record->tag, size);
        } else if (record->tag == HPROF_HEAP_END) {
            scanner->is_whole = true;
        } else if (record->tag == 0 || record->tag > HPROF_LAST_PLAIN_TAG) {
            return is_damaged(scanner, record->start);
        } else {
            hprof_skip(rest, size);
            record->body = (cursor){record->start + RECORD_HEAD_BYTES, rest->at, false};
            return !rest->failed;
        }
    }
    take_in_heap(scanner->file, &scanner->segment, scanner->segment_is_cut, record);
    return !scanner->segment.failed || (!scanner->segment_is_cut && is_damaged(scanner, record->start));
}

/* An array that is cut is filled up, since it may be the largest object of all. */
hprof_mending hprof_find_mending(const hprof_file *file, uint64_t offset, hl_error *error) {
    hprof_scanner scanner = hprof_scan(file, error);
    if (offset > 0) scanner.rest.at = file->start + offset;
    hprof_mending found = {.size = (uint64_t)(scanner.rest.at - file->start)};
    const uint8_t *segment_end = NULL;
    for (hprof_record record; hprof_next(&scanner, &record);) {
        bool is_in_heap = record.tag >= HPROF_IN_HEAP;
        if (is_in_heap && scanner.segment.end != segment_end)
            found.length_offset = (uint64_t)(record.start - file->start) - 4;
        if (!is_in_heap) found.length_offset = 0;
        segment_end = scanner.segment.end;
        found.size = (uint64_t)(record.body.at - file->start) +
                     (record.length > 0 ? hprof_element_bytes(file, &record) : cursor_left(&record.body));
    }
    found.segment_length = (uint32_t)(found.size - found.length_offset - 4);
    found.is_whole = scanner.is_whole;
    return found;
}

void hprof_release(const hprof_bytes *bytes) {
    if (bytes->is_mapped) madvise((void *)bytes->start, bytes->size, MADV_DONTNEED);
}

bool hprof_leave(const hprof_part *part, hl_error *error) {
    const hprof_bytes *bytes = &part->start.file->bytes;
    size_t offset = (size_t)(hprof_position(&part->start) - bytes->start) & ~(size_t)(getpagesize() - 1);
    if (bytes->is_mapped)
        madvise((void *)(bytes->start + offset), (size_t)(part->end - bytes->start) - offset, MADV_DONTNEED);
    return !bytes->goes_on || bytes->goes_on(bytes->context, error);
}

/* Damage ends the cutting, and whoever reads the last part finds it. */
bool hprof_split(const hprof_file *file, hprof_parts *parts) {
    hl_error ignored = {0};
    hprof_scanner scanner = hprof_scan(file, &ignored);
    hprof_part part = {.start = scanner};
    for (hprof_record record; hprof_next(&scanner, &record);) {
        scanner.segment.at = scanner.segment.end;
        part.end = scanner.rest.at;
        if (part.end - hprof_position(&part.start) < HPROF_PART_BYTES || scanner.is_whole ||
            cursor_left(&scanner.rest) == 0)
            continue;
        if (!array_push(parts, part)) return false;
        hprof_leave(&part, &ignored);
        part.start = scanner;
    }
    part.end = file->records.end;
    return array_push(parts, part);
}
