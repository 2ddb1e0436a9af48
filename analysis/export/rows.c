#include "analysis/export/rows.h"

#include "base/os/bulk.h"
#include "format/events/hub.h"
#include "snapshot/snapshot.h"

typedef struct row_maker {
    const source *recording;
    const row_sink *sink;
    uint32_t dump; /* that is under way, or next */
} row_maker;

/* For a listener: the row begins with the dump's number. */
#define DUMP_ROW(context, table, ...)                                                                   \
    flow_of(PUT_ROW(((row_maker *)(context))->sink, table, number_cell(((row_maker *)(context))->dump), \
                    __VA_ARGS__))

static cell property_cell(const source *recording, const char *key) {
    const char *value = summary_property(&recording->summary, key);
    return text_cell(*value ? value : NULL);
}

static bool put_catalog(const source *recording, const row_sink *sink) {
    bool ok =
        PUT_ROW(sink, TABLE_RECORDINGS, property_cell(recording, "host"), id_cell(recording->summary.pid),
                number_cell(recording->summary.start_ms), property_cell(recording, "main"),
                property_cell(recording, "jvm_version"), property_cell(recording, "collector"),
                number_cell(recording->ending.status == HL_TRUNCATED));
    for (uint32_t number = 1; ok && number <= source_dump_count(recording); number++) {
        const hl_dump *begin = &source_dump(recording, number)->begin;
        const hl_dump_end *end = &source_dump(recording, number)->end;
        ok = PUT_ROW(sink, TABLE_DUMPS, number_cell(number), number_cell(begin->time_ms),
                     text_cell(*begin->label ? begin->label : NULL), text_cell(begin->trigger),
                     text_cell(begin->engine), number_cell(end->counts.objects),
                     number_cell(end->counts.bytes), number_cell(end->counts.born),
                     number_cell(end->counts.died), number_cell(end->pointers),
                     real_cell((double)end->pause_ns / 1e6), id_cell(begin->heap_used));
    }
    for (uint32_t number = 1; ok && number <= source_class_count(recording); number++) {
        const hl_class *type = source_class(recording, number);
        ok = PUT_ROW(sink, TABLE_CLASSES, number_cell(number), text_cell(type->name),
                     id_cell(type->superclass ? type->superclass->number : 0), id_cell(type->object),
                     id_cell(type->loader));
    }
    for (size_t i = 0; ok && i < recording->known->frames.count; i++) {
        const hl_frame *frame = recording->known->frames.items[i];
        ok = PUT_ROW(sink, TABLE_FRAMES, number_cell(frame->number),
                     id_cell(frame->caller ? frame->caller->number : 0), text_cell(frame->class_name),
                     text_cell(frame->method), text_cell(*frame->file ? frame->file : NULL),
                     id_cell(frame->line));
    }
    return ok;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    ((row_maker *)context)->dump = event->number + 1;
    return HL_CONTINUE;
}

static hl_flow on_class_total(void *context, const hl_class_total *event) {
    const hl_counts *counts = &event->counts;
    return DUMP_ROW(context, TABLE_CLASS_TOTALS, number_cell(event->type->number),
                    number_cell(counts->objects), number_cell(counts->bytes), number_cell(counts->born),
                    number_cell(counts->died));
}

#define SIDE_CELLS(side)                                                                      \
    text_cell((side).type ? (side).type->name : NULL),                                        \
        (side).object == HL_FOLDED || !(side).type ? id_cell(0) : number_cell((side).object), \
        text_cell((side).type ? (side).method->owner->name : NULL),                           \
        text_cell((side).type ? (side).method->name : NULL)

static hl_flow on_call(void *context, const hl_call *event) {
    return DUMP_ROW(context, TABLE_CALLS, SIDE_CELLS(event->caller), SIDE_CELLS(event->callee),
                    text_cell(event->callee.method->descriptor), number_cell(event->count),
                    number_cell(event->constructs));
}

/* From the whole file's catalog, which may know fields that this dump's did not. */
static cell field_cell(const row_maker *self, const hl_class *holder, uint32_t index) {
    const hl_field *field =
        holder ? hl_class_field(source_class(self->recording, holder->number), index) : NULL;
    return text_cell(field ? field->name : NULL);
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    bool is_field = event->kind == HL_POINTER_FIELD || event->kind == HL_POINTER_STATIC;
    bool has_slot = event->kind == HL_POINTER_ELEMENT || event->kind == HL_POINTER_CONSTANT ||
                    event->kind == HL_POINTER_LOCAL;
    return DUMP_ROW(context, TABLE_POINTERS, number_cell(event->from), number_cell(event->to),
                    text_cell(hl_pointer_kind_name(event->kind)),
                    text_cell(hl_strength_name(event->strength)),
                    field_cell(context, is_field ? event->holder : NULL, event->index),
                    has_slot ? number_cell(event->index) : id_cell(0));
}

static hl_flow on_root(void *context, const hl_root *event) {
    const hl_method *method = event->method;
    return DUMP_ROW(context, TABLE_ROOTS, number_cell(event->object),
                    text_cell(hl_root_kind_name(event->kind)), id_cell(event->thread),
                    event->thread ? number_cell(event->depth) : id_cell(0),
                    text_cell(method ? method->owner->name : NULL), text_cell(method ? method->name : NULL));
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    return DUMP_ROW(context, TABLE_THREADS, number_cell(event->object), text_cell(event->name));
}

static hl_flow on_value(void *context, const hl_value *event) {
    bool is_real = event->type == HL_FLOAT || event->type == HL_DOUBLE;
    return DUMP_ROW(context, TABLE_FIELD_VALUES, number_cell(event->object),
                    field_cell(context, event->holder, event->index),
                    text_cell(hl_primitive_name(event->type)),
                    is_real ? id_cell(0) : number_cell((uint64_t)event->bits),
                    is_real ? real_cell(hl_value_real(event)) : id_cell(0));
}

static hl_flow on_array(void *context, const hl_array *event) {
    return DUMP_ROW(context, TABLE_ARRAYS, number_cell(event->object), number_cell(event->length));
}

static bool put_strings(const source *recording, uint32_t dump, const row_sink *sink, hl_error *error) {
    snapshot columns = snapshot_of(recording, dump);
    const graph *heap = &columns.heap;
    const value_table *values = snapshot_values(&columns, error);
    buffer text = {0};
    bool ok = values;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        string_contents string;
        if (!is_string_class(graph_type(heap, node)) || !value_table_string(values, node, &string)) continue;
        text.size = 0;
        string_put(&text, &string, UINT32_MAX);
        ok = PUT_ROW(sink, TABLE_STRINGS, number_cell(dump), number_cell(graph_id(heap, node)),
                     number_cell(string.length), text_cell(buffer_string(&text)));
    }
    buffer_free(&text);
    snapshot_close(&columns);
    return ok;
}

bool rows_export(const source *recording, uint32_t first, uint32_t last, const row_sink *sink,
                 hl_error *error) {
    row_maker all = {recording, sink, 1};
    row_maker chosen = {recording, sink, first};
    hl_listener totals = {.struct_size = sizeof totals,
                          .context = &all,
                          .class_total = on_class_total,
                          .call = on_call,
                          .dump_end = on_dump_end};
    hl_listener details = {.struct_size = sizeof details,
                           .context = &chosen,
                           .ptr = on_ptr,
                           .root = on_root,
                           .thread = on_thread,
                           .value = on_value,
                           .array = on_array,
                           .dump_end = on_dump_end};
    bool ok = put_catalog(recording, sink) && source_play(recording, 1, TO_THE_END, &totals, error) &&
              rows_of_objects(recording, sink, error) && source_play(recording, first, last, &details, error);
    for (uint32_t dump = first; ok && dump <= last && source_has_values(recording); dump++)
        ok = put_strings(recording, dump, sink, error);
    return ok;
}
