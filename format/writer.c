#include "format/writer.h"

#include "format/census.h"
#include "format/events/hub.h"
#include "format/events/primitive.h"
#include "format/graph_encoder.h"
#include "format/record.h"
#include "format/values.h"

enum { RECORDS_PER_SECTION_BYTES = 1 << 20, GC_RECORDS_PER_SECTION_BYTES = 8192 };

typedef enum phase { BEFORE_RECORDING, BETWEEN_DUMPS, IN_DUMP, ENDED } phase;

struct hl_writer {
    hl_listener listener;
    section_output out;
    hl_error error;
    phase phase;
    hl_dump_end last; /* that was finished */
    uint32_t dump;    /* that is under way, or next */
    bool is_all_new;
    hl_birth birth;
    uint32_t method_count;
    uint32_t frame_count;
    uint32_t call_class_count;
    uint32_t call_method_count;
    ARRAY(bool) fields_known; /* by class number - 1 */
    census census;
    hl_dump_end totals;
    bool has_resources;
    hl_resources resources;
    buffer catalog;
    buffer collections;
    buffer records;
    buffer calls;
    value_encoder values;
    graph_encoder graph;
};

static bool require(hl_writer *writer, bool condition, const char *event) {
    if (writer->error.status != HL_OK) return false;
    return condition || fail(&writer->error, HL_INVALID, "a %s event is out of order or out of range", event);
}

static bool is_open(const hl_writer *writer) {
    return writer->phase == BETWEEN_DUMPS || writer->phase == IN_DUMP;
}

static bool is_defined_or_null(const hl_writer *writer, const hl_class *type) {
    return !type || type->number - 1 < writer->fields_known.count;
}

static bool write_section(hl_writer *writer, section_kind kind, const buffer *parts, size_t part_count) {
    bool belongs_to_dump = kind != SECTION_CATALOG && kind != SECTION_END;
    return output_put(&writer->out, kind, belongs_to_dump ? writer->dump : 0, parts, part_count);
}

static bool flush_buffer(hl_writer *writer, section_kind kind, buffer *records) {
    if (records->size == 0 && !records->failed) return true;
    bool ok = write_section(writer, kind, records, 1);
    records->size = 0;
    return ok;
}

static bool flush_catalog(hl_writer *writer) {
    bool ok = (writer->catalog.size == 0 && !writer->catalog.failed) ||
              output_define(&writer->out, &writer->catalog);
    writer->catalog.size = 0;
    return ok && flush_buffer(writer, SECTION_CATALOG, &writer->collections);
}

static bool flush_graph(hl_writer *writer) {
    if (!flush_catalog(writer)) return false;
    if (!graph_encoder_seal(&writer->graph)) return true;
    bool ok = write_section(writer, SECTION_GRAPH, writer->graph.parts, GRAPH_PARTS);
    graph_encoder_reset(&writer->graph);
    return ok;
}

static inline bool stream_object(void *context, const object_entry *entry) {
    hl_writer *writer = context;
    graph_encode_object(&writer->graph, entry);
    return !graph_encoder_is_full(&writer->graph) || flush_graph(writer);
}

static inline bool stream_pointer(void *context, const pointer_entry *entry) {
    hl_writer *writer = context;
    graph_encode_pointer(&writer->graph, entry);
    return !graph_encoder_is_full(&writer->graph) || flush_graph(writer);
}

static bool end_spill(void *writer) {
    return flush_graph(writer);
}

static bool spill(hl_writer *writer) {
    return flush_catalog(writer) &&
           output_spill(&writer->out, &(entry_sink){writer, stream_object, stream_pointer}, end_spill);
}

/* Records name objects and objects name classes, so each waits for what it depends on. */
static bool flush_records(hl_writer *writer) {
    return flush_graph(writer) && flush_buffer(writer, SECTION_DUMP_RECORDS, &writer->records);
}

static bool flush_values(hl_writer *writer) {
    if (!values_seal(&writer->values)) return true;
    bool ok = flush_graph(writer) && write_section(writer, SECTION_VALUES, writer->values.parts, VALUE_PARTS);
    values_reset(&writer->values);
    return ok && (!writer->out.is_holding || output_may_hold(&writer->out) || spill(writer));
}

static bool flush_calls(hl_writer *writer) {
    return flush_catalog(writer) && flush_buffer(writer, SECTION_CALLS, &writer->calls);
}

static hl_flow after_call_record(hl_writer *writer) {
    return flow_of(writer->calls.size < RECORDS_PER_SECTION_BYTES || flush_calls(writer));
}

static hl_flow after_catalog_record(hl_writer *writer) {
    return flow_of(writer->catalog.size < RECORDS_PER_SECTION_BYTES || flush_catalog(writer));
}

static hl_flow after_dump_record(hl_writer *writer) {
    return flow_of(writer->records.size < RECORDS_PER_SECTION_BYTES || flush_records(writer));
}

static hl_flow on_recording(void *context, const hl_recording *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == BEFORE_RECORDING, "recording")) return HL_STOP;
    writer->phase = BETWEEN_DUMPS;
    record_put_recording(&writer->catalog, event);
    return flow_of(flush_catalog(writer));
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    hl_writer *writer = context;
    bool has_fields = event->flags & HL_CLASS_FIELDS_KNOWN;
    bool is_next = event->number == writer->fields_known.count + 1;
    bool adds_fields =
        has_fields && is_defined_or_null(writer, event) && !writer->fields_known.items[event->number - 1];
    bool ok = is_open(writer) && (is_next || adds_fields) && is_defined_or_null(writer, event->superclass) &&
              is_defined_or_null(writer, event->loader_class) && (event->object | event->loader) <= HL_MAX_ID;
    if (!require(writer, ok, "class_def")) return HL_STOP;
    if (is_next && !(census_add_class(&writer->census) && array_push(&writer->fields_known, false))) {
        return flow_of(fail_memory(&writer->error));
    }
    writer->fields_known.items[event->number - 1] = has_fields;
    record_put_class_def(&writer->catalog, event);
    return after_catalog_record(writer);
}

static hl_flow on_method_def(void *context, const hl_method *event) {
    hl_writer *writer = context;
    bool ok = is_open(writer) && event->number == writer->method_count + 1 && event->owner &&
              is_defined_or_null(writer, event->owner);
    if (!require(writer, ok, "method_def")) return HL_STOP;
    writer->method_count++;
    record_put_method_def(&writer->catalog, event);
    return after_catalog_record(writer);
}

/* Version 1 numbers dumps itself. */
static bool take_number(hl_writer *writer, uint32_t number) {
    if (writer->out.major > 1 && writer->phase == BETWEEN_DUMPS) writer->dump = number;
    return writer->dump > writer->last.number && writer->dump < UINT32_MAX;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == BETWEEN_DUMPS && take_number(writer, event->number), "dump_begin"))
        return HL_STOP;
    writer->phase = IN_DUMP;
    writer->totals = (hl_dump_end){0};
    writer->out.dump_bytes = 0;
    writer->has_resources = false;
    if (!flush_calls(writer)) return HL_STOP;
    output_begin_dump(&writer->out);
    record_put_dump_begin(&writer->records, event);
    return flow_of(flush_buffer(writer, SECTION_DUMP_BEGIN, &writer->records));
}

static hl_flow on_birth(void *context, const hl_birth *event) {
    hl_writer *writer = context;
    writer->birth = *event;
    return HL_CONTINUE;
}

static inline hl_flow on_object(hl_writer *writer, const hl_object *event, bool is_new) {
    bool ok = writer->phase == IN_DUMP && is_id(event->id) && event->type &&
              is_defined_or_null(writer, event->type);
    if (!require(writer, ok, is_new ? "new_obj" : "surv_obj")) return HL_STOP;
    is_new |= writer->is_all_new;
    census_count(&writer->census, event, is_new);
    uint8_t newborn = event->id == writer->birth.object ? OBJECT_BORN_EARLIER : OBJECT_NEW;
    uint8_t survivor = event->returned ? OBJECT_RETURNED : OBJECT_SURVIVED;
    object_entry entry = {event->id, event->size, event->type->number, writer->birth.dump,
                          is_new ? newborn : survivor};
    if (writer->out.is_holding && sorter_add_object(&writer->out.graph, &entry)) return HL_CONTINUE;
    return flow_of((!writer->out.is_holding || spill(writer)) && stream_object(writer, &entry));
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    return on_object(context, event, true);
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    return on_object(context, event, false);
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->from) && is_id(event->to) && event->kind != 0 &&
              event->kind <= UINT8_MAX && event->strength <= UINT8_MAX &&
              is_defined_or_null(writer, event->holder);
    if (!require(writer, ok, "ptr")) return HL_STOP;
    writer->totals.pointers++;
    pointer_entry entry = {event->from,          event->to,
                           event->index,         class_number(event->holder),
                           (uint8_t)event->kind, (uint8_t)event->strength};
    if (writer->out.is_holding && sorter_add_pointer(&writer->out.graph, &entry)) return HL_CONTINUE;
    return flow_of((!writer->out.is_holding || spill(writer)) && stream_pointer(writer, &entry));
}

static hl_flow on_root(void *context, const hl_root *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->object) && event->thread <= HL_MAX_ID &&
              event->kind <= UINT8_MAX &&
              (!event->method || event->method->number - 1 < writer->method_count);
    if (!require(writer, ok, "root")) return HL_STOP;
    writer->totals.roots++;
    record_put_root(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_value(void *context, const hl_value *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->object) && is_primitive(event->type) &&
              event->holder && is_defined_or_null(writer, event->holder);
    if (!require(writer, ok, "value")) return HL_STOP;
    values_put_value(&writer->values, event);
    return flow_of(!values_are_full(&writer->values) || flush_values(writer));
}

static hl_flow on_array(void *context, const hl_array *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->object) && array_is_sound(event);
    if (!require(writer, ok, "array")) return HL_STOP;
    values_put_array(&writer->values, event);
    return flow_of(!values_are_full(&writer->values) || flush_values(writer));
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP && is_id(event->object), "thread")) return HL_STOP;
    record_put_thread(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_stack(void *context, const hl_stack *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->thread) && event->count <= HL_MAX_STACK_FRAMES &&
              event->state <= UINT8_MAX;
    for (uint32_t i = 0; ok && i < event->count; i++)
        ok = !event->frames[i].method || event->frames[i].method->number - 1 < writer->method_count;
    if (!require(writer, ok, "stack")) return HL_STOP;
    record_put_stack(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_unreached(void *context, const hl_unreached *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP && is_defined_or_null(writer, event->type), "unreached")) {
        return HL_STOP;
    }
    writer->totals.unreached_objects += event->objects;
    writer->totals.unreached_bytes += event->bytes;
    record_put_unreached(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_heap_slice(void *context, const hl_heap_slice *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP, "heap_slice")) return HL_STOP;
    record_put_heap_slice(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_addresses(void *context, const hl_addresses *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && event->count <= HL_MAX_ADDRESSES;
    for (size_t i = 0; ok && i < event->count; i++) ok = event->items[i].object - 1 < HL_MAX_ID;
    if (!require(writer, ok, "addresses")) return HL_STOP;
    record_put_addresses(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_frame_def(void *context, const hl_frame *event) {
    hl_writer *writer = context;
    bool ok = is_open(writer) && event->number == writer->frame_count + 1 &&
              (!event->caller || event->caller->number - 1 < writer->frame_count);
    if (!require(writer, ok, "frame_def")) return HL_STOP;
    writer->frame_count++;
    record_put_frame_def(&writer->catalog, event);
    return after_catalog_record(writer);
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    hl_writer *writer = context;
    bool ok = writer->phase == IN_DUMP && is_id(event->object) && event->site &&
              event->site->number - 1 < writer->frame_count;
    if (!require(writer, ok, "allocation")) return HL_STOP;
    record_put_allocation(&writer->records, event);
    return after_dump_record(writer);
}

static hl_flow on_native_buffer(void *context, const hl_native_buffer *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP && is_id(event->object), "native_buffer")) return HL_STOP;
    record_put_native_buffer(&writer->records, event);
    return after_dump_record(writer);
}

/* They wait for the end section, which even a reader that only indexes the dumps decodes. */
static hl_flow on_resources(void *context, const hl_resources *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP && !writer->has_resources, "resources")) return HL_STOP;
    writer->has_resources = true;
    writer->resources = *event;
    return HL_CONTINUE;
}

static bool has_call_class(const hl_writer *writer, const hl_call_class *type) {
    return type && type->number - 1 < writer->call_class_count;
}

static bool has_side(const hl_writer *writer, const hl_call_side *side) {
    return is_open(writer) && has_call_class(writer, side->type) && side->method &&
           side->method->number - 1 < writer->call_method_count && side->object <= HL_MAX_ID;
}

static hl_flow on_call_class_def(void *context, const hl_call_class *event) {
    hl_writer *writer = context;
    if (!require(writer, is_open(writer) && event->number == ++writer->call_class_count, "call_class_def"))
        return HL_STOP;
    record_put_call_class_def(&writer->catalog, event);
    return after_catalog_record(writer);
}

static hl_flow on_call_method_def(void *context, const hl_call_method *event) {
    hl_writer *writer = context;
    bool ok = is_open(writer) && event->number == ++writer->call_method_count &&
              has_call_class(writer, event->owner);
    if (!require(writer, ok, "call_method_def")) return HL_STOP;
    record_put_call_method_def(&writer->catalog, event);
    return after_catalog_record(writer);
}

static hl_flow on_class_calls(void *context, const hl_class_calls *event) {
    hl_writer *writer = context;
    bool ok = is_open(writer) && has_call_class(writer, event->type) &&
              has_call_class(writer, event->owner) &&
              ((!event->caller_type && !event->caller_owner) ||
               (has_call_class(writer, event->caller_type) && has_call_class(writer, event->caller_owner)));
    if (!require(writer, ok, "class_calls")) return HL_STOP;
    record_put_class_calls(&writer->calls, event);
    return after_call_record(writer);
}

static hl_flow on_call(void *context, const hl_call *event) {
    hl_writer *writer = context;
    if (!require(writer,
                 has_side(writer, &event->callee) &&
                     (!event->caller.type || has_side(writer, &event->caller)),
                 "call"))
        return HL_STOP;
    record_put_call(&writer->calls, event);
    return after_call_record(writer);
}

static hl_flow on_destruction(void *context, const hl_destruction *event) {
    hl_writer *writer = context;
    if (!require(writer, is_open(writer) && is_id(event->object) && has_call_class(writer, event->type),
                 "destruction"))
        return HL_STOP;
    record_put_destruction(&writer->calls, event);
    return after_call_record(writer);
}

static hl_flow on_active_call(void *context, const hl_active_call *event) {
    hl_writer *writer = context;
    if (!require(writer, has_side(writer, &event->frame), "active_call")) return HL_STOP;
    record_put_active_call(&writer->calls, event);
    return after_call_record(writer);
}

/* In version 2 they are kept apart from the definitions, which never leave a file. */
static hl_flow on_gc(hl_writer *writer, const hl_gc *event, bool is_begin) {
    if (!require(writer, writer->phase == BETWEEN_DUMPS, is_begin ? "gc_begin" : "gc_end")) return HL_STOP;
    buffer *records = writer->out.major > 1 ? &writer->collections : &writer->catalog;
    (is_begin ? record_put_gc_begin : record_put_gc_end)(records, event);
    return flow_of(records->size < GC_RECORDS_PER_SECTION_BYTES || flush_catalog(writer));
}

static hl_flow on_gc_begin(void *context, const hl_gc *event) {
    return on_gc(context, event, true);
}

static hl_flow on_gc_end(void *context, const hl_gc *event) {
    return on_gc(context, event, false);
}

static bool write_class_totals(hl_writer *writer) {
    writer->totals.counts = census_close(&writer->census);
    for (size_t i = 0; i < writer->census.active.count; i++) {
        hl_class type = {.number = writer->census.active.items[i]};
        hl_class_total total = {&type, writer->census.rows.items[type.number - 1].counts};
        record_put_class_total(&writer->records, &total);
        if (after_dump_record(writer) == HL_STOP) return false;
    }
    return flush_records(writer);
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == IN_DUMP, "dump_end") || !flush_values(writer) ||
        !flush_calls(writer) || !write_class_totals(writer) ||
        (writer->out.is_holding && !output_pack_graph(&writer->out, writer->dump) && !spill(writer)))
        return HL_STOP;
    writer->totals.file_bytes = writer->out.dump_bytes;
    writer->totals.pause_ns = event->pause_ns;
    writer->totals.pauses = event->pauses;
    writer->totals.scanned = event->scanned;
    if (writer->has_resources) record_put_resources(&writer->records, &writer->resources);
    record_put_dump_end(&writer->records, &writer->totals);
    if (!flush_buffer(writer, SECTION_DUMP_END, &writer->records) || !output_finish_dump(&writer->out) ||
        writer->out.refusal.status != HL_OK)
        return HL_STOP;
    census_next_dump(&writer->census, true);
    writer->last = writer->totals;
    writer->last.number = writer->dump++;
    writer->is_all_new = false;
    writer->phase = BETWEEN_DUMPS;
    return HL_CONTINUE;
}

static hl_flow on_dump_abandoned(void *context, const hl_dump_abandoned *event) {
    hl_writer *writer = context;
    if (!require(writer, is_open(writer) && take_number(writer, event->number), "dump_abandoned"))
        return HL_STOP;
    output_drop_dump(&writer->out);
    graph_encoder_reset(&writer->graph);
    values_reset(&writer->values);
    census_next_dump(&writer->census, false);
    writer->phase = BETWEEN_DUMPS;
    writer->records.size = writer->calls.size = 0;
    record_put_dump_abandoned(&writer->records, event);
    return flow_of(flush_catalog(writer) && flush_buffer(writer, SECTION_DUMP_ABANDONED, &writer->records));
}

static hl_flow on_recording_end(void *context, const hl_recording_end *event) {
    hl_writer *writer = context;
    if (!require(writer, writer->phase == BETWEEN_DUMPS, "recording_end")) return HL_STOP;
    writer->phase = ENDED;
    record_put_recording_end(&writer->records, event);
    return flow_of(flush_calls(writer) && flush_buffer(writer, SECTION_END, &writer->records));
}

static hl_writer *create(output_store store, unsigned major) {
    hl_writer *writer = calloc(1, sizeof *writer);
    if (!writer) return NULL;
    writer->dump = 1;
    writer->listener = (hl_listener){.struct_size = sizeof(hl_listener),
                                     .context = writer,
                                     .recording = on_recording,
                                     .class_def = on_class_def,
                                     .method_def = on_method_def,
                                     .dump_begin = on_dump_begin,
                                     .new_obj = on_new_obj,
                                     .surv_obj = on_surv_obj,
                                     .ptr = on_ptr,
                                     .root = on_root,
                                     .thread = on_thread,
                                     .unreached = on_unreached,
                                     .dump_end = on_dump_end,
                                     .dump_abandoned = on_dump_abandoned,
                                     .recording_end = on_recording_end,
                                     .gc_begin = on_gc_begin,
                                     .gc_end = on_gc_end,
                                     .heap_slice = on_heap_slice,
                                     .frame_def = on_frame_def,
                                     .allocation = on_allocation,
                                     .addresses = on_addresses,
                                     .call_class_def = on_call_class_def,
                                     .call_method_def = on_call_method_def,
                                     .class_calls = on_class_calls,
                                     .call = on_call,
                                     .destruction = on_destruction,
                                     .active_call = on_active_call,
                                     .value = on_value,
                                     .array = on_array,
                                     .native_buffer = on_native_buffer,
                                     .resources = on_resources,
                                     .birth = on_birth,
                                     .stack = on_stack};
    if (output_begin(&writer->out, store, major, &writer->error)) return writer;
    hl_writer_free(writer);
    return NULL;
}

hl_writer *hl_writer_create(hl_sink sink, void *context) {
    return create((output_store){sink, context, .fd = -1}, 1);
}

hl_writer *writer_create_sorted(output_store store) {
    return create(store, FORMAT_MAJOR);
}

section_output *writer_output(hl_writer *writer) {
    return &writer->out;
}

const hl_dump_end *writer_totals(const hl_writer *writer) {
    return &writer->last;
}

void writer_fail(hl_writer *writer, int problem) {
    fail_to_write(&writer->error, problem);
}

bool writer_flush(hl_writer *writer) {
    return flush_catalog(writer);
}

bool writer_restart(hl_writer *writer, int fd) {
    writer->is_all_new = true;
    census_next_dump(&writer->census, true);
    return output_restart(&writer->out, fd);
}

void writer_close_file(hl_writer *writer, const hl_recording_end *end) {
    record_put_recording_end(&writer->records, end);
    flush_buffer(writer, SECTION_END, &writer->records);
}

void hl_writer_free(hl_writer *writer) {
    if (!writer) return;
    output_end(&writer->out);
    array_free(&writer->fields_known);
    census_free(&writer->census);
    buffer_free(&writer->collections);
    buffer_free(&writer->catalog);
    buffer_free(&writer->records);
    buffer_free(&writer->calls);
    values_free(&writer->values);
    graph_encoder_free(&writer->graph);
    free(writer);
}

const hl_listener *hl_writer_listener(hl_writer *writer) {
    return &writer->listener;
}

const hl_error *hl_writer_error(const hl_writer *writer) {
    return &writer->error;
}
