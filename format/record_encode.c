#include "format/record.h"

#include "base/text/text.h"
#include "format/events/resources.h"

#include <string.h>

/* Puts the length of all that follows `start` in front of it. */
static void insert_length(buffer *out, size_t start) {
    size_t length = out->size - start;
    buffer_put_varint(out, length);
    if (out->failed) return;
    uint8_t prefix[VARINT_MAX_BYTES];
    size_t prefix_size = out->size - start - length;
    memcpy(prefix, out->bytes + start + length, prefix_size);
    memmove(out->bytes + start + prefix_size, out->bytes + start, length);
    memcpy(out->bytes + start, prefix, prefix_size);
}

static void put_text(buffer *out, const char *text) {
    size_t start = out->size;
    text_put_valid(out, text ? text : "");
    insert_length(out, start);
}

static void put_numbers(buffer *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) buffer_put_varint(out, numbers[i]);
}
#define PUT_NUMBERS(out, ...) \
    put_numbers(out, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static void put_counts(buffer *out, const hl_counts *counts) {
    PUT_NUMBERS(out, counts->objects, counts->bytes, counts->born, counts->returned, counts->died);
}

static void put_recording(buffer *out, const hl_recording *event) {
    PUT_NUMBERS(out, event->start_ms, event->pid, event->property_count);
    for (size_t i = 0; i < event->property_count; i++) {
        put_text(out, event->properties[i].key);
        put_text(out, event->properties[i].value);
    }
}

static void put_class_def(buffer *out, const hl_class *event) {
    PUT_NUMBERS(out, event->number, event->flags);
    put_text(out, event->name);
    PUT_NUMBERS(out, event->object, event->loader, class_number(event->loader_class),
                class_number(event->superclass), event->first_field_index, event->field_count);
    for (uint32_t i = 0; i < event->field_count; i++) {
        put_text(out, event->fields[i].name);
        put_text(out, event->fields[i].type);
        buffer_put_varint(out, event->fields[i].is_static);
    }
}

static void put_method_def(buffer *out, const hl_method *event) {
    PUT_NUMBERS(out, event->number, class_number(event->owner));
    put_text(out, event->name);
    put_text(out, event->descriptor);
}

static void put_dump_begin(buffer *out, const hl_dump *event) {
    PUT_NUMBERS(out, event->time_ms, event->heap_used, event->heap_committed);
    put_text(out, event->label);
    put_text(out, event->trigger);
    put_text(out, event->engine);
}

static void put_root(buffer *out, const hl_root *event) {
    PUT_NUMBERS(out, event->object, event->kind, event->thread, event->depth,
                event->method ? event->method->number : 0);
}

static void put_thread(buffer *out, const hl_thread *event) {
    buffer_put_varint(out, event->object);
    put_text(out, event->name);
}

static void put_stack(buffer *out, const hl_stack *event) {
    PUT_NUMBERS(out, event->thread, event->state, event->ran_out_of_memory, event->count);
    for (const hl_stack_frame *each = event->frames; each < event->frames + event->count; each++) {
        PUT_NUMBERS(out, each->method ? each->method->number : 0, each->line);
        put_text(out, each->file);
    }
}

static void put_unreached(buffer *out, const hl_unreached *event) {
    PUT_NUMBERS(out, class_number(event->type), event->objects, event->bytes);
}

static void put_class_total(buffer *out, const hl_class_total *event) {
    buffer_put_varint(out, class_number(event->type));
    put_counts(out, &event->counts);
}

static void put_dump_end(buffer *out, const hl_dump_end *event) {
    PUT_NUMBERS(out, event->pause_ns, event->pauses, event->scanned);
    put_counts(out, &event->counts);
    PUT_NUMBERS(out, event->pointers, event->roots, event->unreached_objects, event->unreached_bytes,
                event->file_bytes);
}

static void put_dump_abandoned(buffer *out, const hl_dump_abandoned *event) {
    PUT_NUMBERS(out, event->time_ms, event->pause_ns);
    put_text(out, event->reason);
}

static void put_recording_end(buffer *out, const hl_recording_end *event) {
    buffer_put_varint(out, event->time_ms);
    put_text(out, event->reason);
}

static void put_gc_begin(buffer *out, const hl_gc *event) {
    buffer_put_varint(out, event->time_us);
}

static void put_gc_end(buffer *out, const hl_gc *event) {
    put_gc_begin(out, event);
}

static void put_heap_slice(buffer *out, const hl_heap_slice *event) {
    PUT_NUMBERS(out, event->scalar_bytes, event->reference_array_bytes, event->primitive_array_bytes,
                event->unreached_bytes);
    put_numbers(out, event->objects, COUNT_OF(event->objects));
    PUT_NUMBERS(out, event->born, event->survived, event->roots, event->continues);
    if (event->address != 0) PUT_NUMBERS(out, event->address, event->empty_bytes);
}

static void put_addresses(buffer *out, const hl_addresses *event) {
    PUT_NUMBERS(out, event->count);
    hl_address before = {0};
    for (size_t i = 0; i < event->count; before = event->items[i++])
        PUT_NUMBERS(out, zigzag(event->items[i].object - before.object),
                    zigzag(event->items[i].address - before.address));
}

static void put_frame_def(buffer *out, const hl_frame *event) {
    PUT_NUMBERS(out, event->number, event->line, event->caller ? event->caller->number : 0);
    put_text(out, event->class_name);
    put_text(out, event->method);
    put_text(out, event->file);
}

static void put_allocation(buffer *out, const hl_allocation *event) {
    PUT_NUMBERS(out, event->object, event->site->number);
}

static void put_call_class_def(buffer *out, const hl_call_class *event) {
    PUT_NUMBERS(out, event->number);
    put_text(out, event->name);
    put_text(out, event->superclass);
}

static void put_call_method_def(buffer *out, const hl_call_method *event) {
    PUT_NUMBERS(out, event->number, event->owner->number);
    put_text(out, event->name);
    put_text(out, event->descriptor);
    put_text(out, event->skipped);
}

static void put_class_calls(buffer *out, const hl_class_calls *event) {
    PUT_NUMBERS(out, call_class_number(event->caller_type), call_class_number(event->caller_owner),
                event->type->number, event->owner->number, event->count);
}

static void put_side(buffer *out, const hl_call_side *side) {
    PUT_NUMBERS(out, call_class_number(side->type));
    if (side->type) PUT_NUMBERS(out, side->method->number, (side->object + 1) & HL_MAX_ID);
}

static void put_call(buffer *out, const hl_call *event) {
    put_side(out, &event->caller);
    put_side(out, &event->callee);
    PUT_NUMBERS(out, event->count, event->constructs);
}

static void put_destruction(buffer *out, const hl_destruction *event) {
    PUT_NUMBERS(out, event->object, event->type->number);
}

static void put_active_call(buffer *out, const hl_active_call *event) {
    PUT_NUMBERS(out, event->thread, event->depth);
    put_side(out, &event->frame);
    put_text(out, event->thread_name);
}

static void put_native_buffer(buffer *out, const hl_native_buffer *event) {
    PUT_NUMBERS(out, event->object, event->bytes, event->is_mapped);
}

static void put_resources(buffer *out, const hl_resources *event) {
#define PUT_FIGURE(name) buffer_put_varint(out, event->name);
    RESOURCE_FIGURES(PUT_FIGURE)
}

#define DEFINE_PUTTER(name, type, tag, section)              \
    void record_put_##name(buffer *out, const type *event) { \
        buffer_put_varint(out, tag);                         \
        size_t start = out->size;                            \
        put_##name(out, event);                              \
        insert_length(out, start);                           \
    }
RECORDS(DEFINE_PUTTER)
