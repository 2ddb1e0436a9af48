/* Records: every event but objects and pointers. README.md has their fields. */
#ifndef FORMAT_RECORD_H
#define FORMAT_RECORD_H

#include "base/containers/buffer.h"
#include "base/containers/cursor.h"
#include "format/catalog.h"
#include "format/events/hub.h"
#include "format/section.h"

/* The event, its type, its tag, and the kind of section that holds it. */
#define RECORDS(X)                                                   \
    X(recording, hl_recording, 1, SECTION_CATALOG)                   \
    X(class_def, hl_class, 2, SECTION_CATALOG)                       \
    X(method_def, hl_method, 3, SECTION_CATALOG)                     \
    X(dump_begin, hl_dump, 4, SECTION_DUMP_BEGIN)                    \
    X(root, hl_root, 5, SECTION_DUMP_RECORDS)                        \
    X(thread, hl_thread, 6, SECTION_DUMP_RECORDS)                    \
    X(unreached, hl_unreached, 7, SECTION_DUMP_RECORDS)              \
    X(class_total, hl_class_total, 8, SECTION_DUMP_RECORDS)          \
    X(dump_end, hl_dump_end, 9, SECTION_DUMP_END)                    \
    X(dump_abandoned, hl_dump_abandoned, 10, SECTION_DUMP_ABANDONED) \
    X(recording_end, hl_recording_end, 11, SECTION_END)              \
    X(gc_begin, hl_gc, 12, SECTION_CATALOG)                          \
    X(gc_end, hl_gc, 13, SECTION_CATALOG)                            \
    X(heap_slice, hl_heap_slice, 14, SECTION_DUMP_RECORDS)           \
    X(frame_def, hl_frame, 15, SECTION_CATALOG)                      \
    X(allocation, hl_allocation, 16, SECTION_DUMP_RECORDS)           \
    X(addresses, hl_addresses, 17, SECTION_DUMP_RECORDS)             \
    X(call_class_def, hl_call_class, 18, SECTION_CATALOG)            \
    X(call_method_def, hl_call_method, 19, SECTION_CATALOG)          \
    X(class_calls, hl_class_calls, 20, SECTION_CALLS)                \
    X(call, hl_call, 21, SECTION_CALLS)                              \
    X(destruction, hl_destruction, 22, SECTION_CALLS)                \
    X(active_call, hl_active_call, 23, SECTION_CALLS)                \
    X(native_buffer, hl_native_buffer, 24, SECTION_DUMP_RECORDS)     \
    X(resources, hl_resources, 25, SECTION_DUMP_END)                 \
    X(stack, hl_stack, 26, SECTION_DUMP_RECORDS)

/* record_put_root(out, event) and so on append one record. */
#define RECORD_PUTTER(name, type, tag, section) void record_put_##name(buffer *out, const type *event);
RECORDS(RECORD_PUTTER)

/* Notifies the listeners of each record in a section that has been decompressed. */
bool records_decode(const section_header *header, cursor records, catalog *known, const hub *listeners,
                    hl_error *error);

#endif
