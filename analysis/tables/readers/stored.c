/* The small tables. A part's rows are made from the catalog or from a dump's records, and stored as cells. */
#include "analysis/tables/readers/reader.h"
#include "base/os/bulk.h"
#include "format/events/hub.h"

typedef struct row_store {
    table_part *part;
    table_view *view;
} row_store;

static size_t width_of(table_id table) {
    size_t width = 1;
    while (table_schemas[table].columns[width].name) width++;
    return width;
}

static bool store_row(const row_store *self, const cell *cells) {
    table_view *view = self->view;
    hl_error *error = self->part->set->error;
    if (view->node_count == GRAPH_MAX_NODES)
        return fail(error, HL_OVER_LIMIT, "a dump may have at most %d rows in a table", GRAPH_MAX_NODES);
    if (!BULK_RESERVE(view->cells, (view->node_count + 1) * view->width, error)) return false;
    memcpy(view->cells + view->node_count++ * view->width, cells, view->width * sizeof *cells);
    return true;
}

#define ROW(store, ...) store_row(store, (const cell[MOST_COLUMNS]){__VA_ARGS__})

/* For a listener: the row begins with the dump's number. */
#define DUMP_ROW(store, ...)                                                                             \
    flow_of(ROW(store, dump_cell(((row_store *)(store))->part->set, ((row_store *)(store))->part->dump), \
                __VA_ARGS__))

/* Null for "". */
static cell name_cell(const char *text) {
    return text_cell(*text ? text : NULL);
}

static bool store_recording(const row_store *self, const source *recording) {
    const summary *facts = &recording->summary;
    return ROW(self, name_cell(summary_property(facts, "host")), id_cell(facts->pid),
               number_cell(facts->start_ms), name_cell(summary_property(facts, "main")),
               name_cell(summary_property(facts, "jvm_version")),
               name_cell(summary_property(facts, "collector")),
               number_cell(recording->ending.status == HL_TRUNCATED));
}

static bool store_dumps(const row_store *self, const source *recording) {
    bool ok = true;
    for (uint32_t number = 1; ok && number <= source_dump_count(recording); number++) {
        const hl_dump *begin = &source_dump(recording, number)->begin;
        const hl_dump_end *end = &source_dump(recording, number)->end;
        ok = ROW(self, number_cell(begin->number), number_cell(begin->time_ms), name_cell(begin->label),
                 text_cell(begin->trigger), text_cell(begin->engine), number_cell(end->counts.objects),
                 number_cell(end->counts.bytes), number_cell(end->counts.born), number_cell(end->counts.died),
                 number_cell(end->pointers), real_cell((double)end->pause_ns / 1e6),
                 id_cell(begin->heap_used));
    }
    return ok;
}

static bool store_classes(const row_store *self, const source *recording) {
    bool ok = true;
    for (uint32_t number = 1; ok && number <= source_class_count(recording); number++) {
        const hl_class *type = source_class(recording, number);
        ok = ROW(self, number_cell(number), text_cell(type->name),
                 id_cell(type->superclass ? type->superclass->number : 0), id_cell(type->object),
                 id_cell(type->loader));
    }
    return ok;
}

static bool store_frames(const row_store *self, const source *recording) {
    bool ok = true;
    for (size_t i = 0; ok && i < recording->known->frames.count; i++) {
        const hl_frame *frame = recording->known->frames.items[i];
        ok = ROW(self, number_cell(frame->number), id_cell(frame->caller ? frame->caller->number : 0),
                 text_cell(frame->class_name), text_cell(frame->method), name_cell(frame->file),
                 id_cell(frame->line));
    }
    return ok;
}

static hl_flow on_class_total(void *context, const hl_class_total *event) {
    const hl_counts *counts = &event->counts;
    return DUMP_ROW(context, number_cell(event->type->number), number_cell(counts->objects),
                    number_cell(counts->bytes), number_cell(counts->born), number_cell(counts->died));
}

#define SIDE_CELLS(side)                                                                     \
    text_cell((side).type ? (side).type->name : NULL),                                       \
        (side).object == HL_FOLDED || !(side).type ? NULL_CELL : number_cell((side).object), \
        text_cell((side).type ? (side).method->owner->name : NULL),                          \
        text_cell((side).type ? (side).method->name : NULL)

static hl_flow on_call(void *context, const hl_call *event) {
    return DUMP_ROW(context, SIDE_CELLS(event->caller), SIDE_CELLS(event->callee),
                    text_cell(event->callee.method->descriptor), number_cell(event->count),
                    number_cell(event->constructs));
}

static hl_flow on_root(void *context, const hl_root *event) {
    const hl_method *method = event->method;
    return DUMP_ROW(context, number_cell(event->object), text_cell(hl_root_kind_name(event->kind)),
                    id_cell(event->thread), event->thread ? number_cell(event->depth) : NULL_CELL,
                    text_cell(method ? method->owner->name : NULL), text_cell(method ? method->name : NULL));
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    const char *name = event->name;
    if (!string_store_keep(&((row_store *)context)->part->strings, &name)) return HL_STOP;
    return DUMP_ROW(context, number_cell(event->object), text_cell(name));
}

static bool store_events(row_store *self, const source *recording, table_id table) {
    uint32_t dump = self->part->dump;
    hl_listener listener = {.struct_size = sizeof listener,
                            .context = self,
                            .class_total = table == TABLE_CLASS_TOTALS ? on_class_total : NULL,
                            .call = table == TABLE_CALLS ? on_call : NULL,
                            .root = table == TABLE_ROOTS ? on_root : NULL,
                            .thread = table == TABLE_THREADS ? on_thread : NULL};
    return source_play(recording, dump, dump > source_dump_count(recording) ? TO_THE_END : dump, &listener,
                       self->part->set->error);
}

static bool open_stored(table_part *part, table_id table) {
    row_store self = {part, &part->views[table]};
    source *recording = part->set->recording;
    if ((table == TABLE_DUMPS || table == TABLE_CLASS_TOTALS) &&
        !snapshot_count_totals(recording, part->set->error))
        return false;
    self.view->width = width_of(table);
    switch (table) {
    case TABLE_RECORDINGS: return store_recording(&self, recording);
    case TABLE_DUMPS: return store_dumps(&self, recording);
    case TABLE_CLASSES: return store_classes(&self, recording);
    case TABLE_FRAMES: return store_frames(&self, recording);
    default: return store_events(&self, recording, table);
    }
}

static cell read_stored(table_part *part, table_id table, row_place row, unsigned position) {
    const table_view *view = &part->views[table];
    return view->cells[(row.node - 1) * view->width + position];
}

const table_reader stored_reader = {.open = open_stored, .read = read_stored};
