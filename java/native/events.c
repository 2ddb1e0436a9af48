/* Each event's words are in the order in which the Java class or Dispatcher.read takes them. */
#include "java/native/events.h"

#include "format/catalog.h"
#include "format/events/hub.h"
#include "format/events/primitive.h"
#include "format/events/resources.h"

enum { BATCH_BYTES = 1 << 16 };

// clang-format off
#define JAVA_EVENTS(X) \
    X(new_obj) X(surv_obj) X(ptr) X(recording) X(class_def) X(frame_def) X(call_class_def) X(call_method_def) \
    X(dump_begin) X(root) X(thread) X(allocation) X(addresses) X(value) X(array) X(unreached) X(class_total) X(call) \
    X(destruction) X(active_call) X(dump_end) X(dump_abandoned) X(gc_begin) X(gc_end) X(recording_end) \
    X(native_buffer) X(resources) X(stack)
// clang-format on
#define EVENT_NUMBER(name) is_##name,
enum { JAVA_EVENTS(EVENT_NUMBER) };

static inline void put_words(event_batch *batch, const uint64_t *words, size_t bytes) {
    if (!buffer_reserve(&batch->words, bytes)) return;
    memcpy(batch->words.bytes + batch->words.size, words, bytes);
    batch->words.size += bytes;
}
#define PUT(batch, ...) \
    put_words(batch, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static void put_bytes(event_batch *batch, const void *bytes, size_t size) {
    PUT(batch, size);
    buffer_put(&batch->bytes, bytes, size);
}

static void put_texts(event_batch *batch, const char *const *texts) {
    for (; *texts; texts++) put_bytes(batch, *texts, strlen(*texts));
}
#define PUT_TEXTS(batch, ...) put_texts(batch, (const char *const[]){__VA_ARGS__, NULL})

bool batch_flush(event_batch *batch) {
    bool ok = buffer_reserve(&batch->bytes, 1) && !batch->words.failed && !batch->bytes.failed &&
              (batch->words.size == 0 || batch->deliver(batch));
    batch->words.size = batch->bytes.size = 0;
    return ok;
}

static inline hl_flow done(event_batch *batch) {
    return flow_of(batch->words.size + batch->bytes.size < BATCH_BYTES || batch_flush(batch));
}

static hl_flow on_new_obj(void *batch, const hl_object *event) {
    PUT(batch, is_new_obj | (uint64_t)event->type->number << 32, event->id, event->size);
    return done(batch);
}

static hl_flow on_surv_obj(void *batch, const hl_object *event) {
    PUT(batch, is_surv_obj | (uint64_t)event->returned << 8 | (uint64_t)event->type->number << 32, event->id,
        event->size);
    return done(batch);
}

static hl_flow on_ptr(void *batch, const hl_pointer *event) {
    PUT(batch,
        is_ptr | event->kind << 8 | event->strength << 16 | (uint64_t)class_number(event->holder) << 32,
        event->from, event->to, event->index);
    return done(batch);
}

/* Those after which a file that is being followed may keep its reader waiting go at once. */
static hl_flow on_recording(void *batch, const hl_recording *event) {
    PUT(batch, is_recording, event->start_ms, event->pid, event->property_count);
    for (size_t i = 0; i < event->property_count; i++)
        PUT_TEXTS(batch, event->properties[i].key, event->properties[i].value);
    return flow_of(batch_flush(batch));
}

static hl_flow on_class_def(void *batch, const hl_class *event) {
    PUT(batch, is_class_def, event->number);
    PUT_TEXTS(batch, event->name);
    PUT(batch, event->object, event->loader, class_number(event->loader_class),
        class_number(event->superclass), event->flags, event->first_field_index, event->field_count);
    for (uint32_t i = 0; i < event->field_count; i++) {
        PUT_TEXTS(batch, event->fields[i].name, event->fields[i].type);
        PUT(batch, event->fields[i].is_static);
    }
    return done(batch);
}

static hl_flow on_frame_def(void *batch, const hl_frame *event) {
    PUT(batch, is_frame_def, event->caller ? event->caller->number : 0, event->line);
    PUT_TEXTS(batch, event->class_name, event->method, event->file);
    return done(batch);
}

static hl_flow on_call_class_def(void *batch, const hl_call_class *event) {
    PUT(batch, is_call_class_def);
    PUT_TEXTS(batch, event->name);
    return done(batch);
}

static hl_flow on_call_method_def(void *batch, const hl_call_method *event) {
    PUT(batch, is_call_method_def, event->owner->number);
    PUT_TEXTS(batch, event->name, event->descriptor);
    return done(batch);
}

static hl_flow on_dump_begin(void *batch, const hl_dump *event) {
    PUT(batch, is_dump_begin, event->number, event->time_ms, event->heap_used, event->heap_committed);
    PUT_TEXTS(batch, event->label, event->trigger, event->engine);
    return done(batch);
}

static hl_flow on_root(void *batch, const hl_root *event) {
    PUT(batch, is_root, event->object, event->kind, event->thread, event->depth,
        event->method ? event->method->owner->number : 0);
    PUT_TEXTS(batch, event->method ? event->method->name : "");
    return done(batch);
}

static hl_flow on_thread(void *batch, const hl_thread *event) {
    PUT(batch, is_thread, event->object);
    PUT_TEXTS(batch, event->name);
    return done(batch);
}

static hl_flow on_allocation(void *batch, const hl_allocation *event) {
    PUT(batch, is_allocation, event->object, event->site->number);
    return done(batch);
}

static hl_flow on_addresses(void *batch, const hl_addresses *event) {
    for (size_t i = 0; i < event->count; i++)
        PUT(batch, is_addresses, event->items[i].object, event->items[i].address);
    return done(batch);
}

static hl_flow on_value(void *batch, const hl_value *event) {
    PUT(batch, is_value, event->object, event->holder->number, event->index, event->type,
        (uint64_t)event->bits);
    return done(batch);
}

static hl_flow on_array(void *batch, const hl_array *event) {
    PUT(batch, is_array, event->object, event->length, event->type);
    put_bytes(batch, event->elements, array_stored_bytes(event));
    return done(batch);
}

static hl_flow on_unreached(void *batch, const hl_unreached *event) {
    PUT(batch, is_unreached, class_number(event->type), event->objects, event->bytes);
    return done(batch);
}

static void put_counts(event_batch *batch, const hl_counts *counts) {
    PUT(batch, counts->objects, counts->bytes, counts->born, counts->returned, counts->died);
}

static hl_flow on_class_total(void *batch, const hl_class_total *event) {
    PUT(batch, is_class_total, event->type->number);
    put_counts(batch, &event->counts);
    return done(batch);
}

static void put_side(event_batch *batch, const hl_call_side *side) {
    PUT(batch, call_class_number(side->type));
    if (side->type) PUT(batch, side->object, side->method->number);
}

static hl_flow on_call(void *batch, const hl_call *event) {
    PUT(batch, is_call);
    put_side(batch, &event->caller);
    put_side(batch, &event->callee);
    PUT(batch, event->count, event->constructs);
    return done(batch);
}

static hl_flow on_destruction(void *batch, const hl_destruction *event) {
    PUT(batch, is_destruction, event->object, event->type->number);
    return done(batch);
}

static hl_flow on_active_call(void *batch, const hl_active_call *event) {
    PUT(batch, is_active_call, event->thread);
    PUT_TEXTS(batch, event->thread_name);
    PUT(batch, event->depth);
    put_side(batch, &event->frame);
    return done(batch);
}

static hl_flow on_native_buffer(void *batch, const hl_native_buffer *event) {
    PUT(batch, is_native_buffer, event->object, event->bytes, event->is_mapped);
    return done(batch);
}

static hl_flow on_stack(void *batch, const hl_stack *event) {
    PUT(batch, is_stack, event->thread, event->ran_out_of_memory, event->count);
    PUT_TEXTS(batch, hl_thread_state_name(event->state));
    for (const hl_stack_frame *each = event->frames; each < event->frames + event->count; each++) {
        PUT_TEXTS(batch, each->method ? each->method->owner->name : "",
                  each->method ? each->method->name : "", each->file);
        PUT(batch, each->line);
    }
    return done(batch);
}

static hl_flow on_resources(void *batch, const hl_resources *event) {
    PUT(batch, is_resources);
#define PUT_FIGURE(name) PUT(batch, event->name);
    RESOURCE_FIGURES(PUT_FIGURE)
    return done(batch);
}

static hl_flow on_dump_end(void *batch, const hl_dump_end *event) {
    PUT(batch, is_dump_end, event->number, event->pause_ns, event->pointers, event->roots);
    put_counts(batch, &event->counts);
    return flow_of(batch_flush(batch));
}

static hl_flow on_dump_abandoned(void *batch, const hl_dump_abandoned *event) {
    PUT(batch, is_dump_abandoned, event->number, event->time_ms, event->pause_ns);
    PUT_TEXTS(batch, event->reason);
    return flow_of(batch_flush(batch));
}

static hl_flow on_gc_begin(void *batch, const hl_gc *event) {
    PUT(batch, is_gc_begin, event->time_us);
    return done(batch);
}

static hl_flow on_gc_end(void *batch, const hl_gc *event) {
    PUT(batch, is_gc_end, event->time_us);
    return flow_of(batch_flush(batch));
}

static hl_flow on_recording_end(void *batch, const hl_recording_end *event) {
    PUT(batch, is_recording_end, event->time_ms);
    PUT_TEXTS(batch, event->reason);
    return done(batch);
}

hl_listener batch_listener(event_batch *batch, uint64_t wanted) {
#define CHOSEN_CALLBACK(name) .name = wanted >> is_##name & 1 ? on_##name : NULL,
    hl_listener listener = {.struct_size = sizeof listener, .context = batch, JAVA_EVENTS(CHOSEN_CALLBACK)};
    listener.dump_end = on_dump_end;
    return listener;
}
