#include "analysis/histogram/histogram.h"

#include "format/census.h"
#include "format/events/hub.h"

#include <string.h>

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    (void)event;
    histogram *result = context;
    result->rows.count = 0;
    result->dump.number = 0;
    return HL_CONTINUE;
}

static hl_flow on_class_total(void *context, const hl_class_total *event) {
    histogram *result = context;
    return flow_of(array_push(&result->rows, (histogram_row){.type = event->type, .counts = event->counts}));
}

static hl_flow on_unreached(void *context, const hl_unreached *event) {
    histogram *result = context;
    histogram_row row = {
        .type = event->type, .unreached_objects = event->objects, .unreached_bytes = event->bytes};
    return flow_of(array_push(&result->rows, row));
}

/* 0 for classes that share a row. */
static int compare_classes(const void *left, const void *right) {
    const hl_class *a = ((const histogram_row *)left)->type;
    const hl_class *b = ((const histogram_row *)right)->type;
    if (!a || !b) return !a - !b;
    int by_name = strcmp(a->name, b->name);
    if (by_name != 0) return by_name;
    if (a->loader != b->loader) return COMPARE(a->loader, b->loader);
    return COMPARE(a->flags & HL_CLASS_HIDDEN ? 0 : a->number, b->flags & HL_CLASS_HIDDEN ? 0 : b->number);
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    histogram *result = context;
    result->dump = *event;
    if (result->rows.count == 0) return HL_CONTINUE;
    histogram_row *rows = result->rows.items;
    qsort(rows, result->rows.count, sizeof *rows, compare_classes);
    histogram_row *last = rows;
    for (size_t i = 1; i < result->rows.count; i++) {
        if (compare_classes(last, &rows[i]) == 0) {
            counts_add(&last->counts, &rows[i].counts);
            last->unreached_objects += rows[i].unreached_objects;
            last->unreached_bytes += rows[i].unreached_bytes;
            continue;
        }
        if (last->type && rows[i].type && strcmp(last->type->name, rows[i].type->name) == 0) {
            last->name_is_shared = rows[i].name_is_shared = true;
        }
        *++last = rows[i];
    }
    result->rows.count = (size_t)(last - rows) + 1;
    return HL_CONTINUE;
}

hl_listener histogram_listener(histogram *result) {
    return (hl_listener){.struct_size = sizeof(hl_listener),
                         .context = result,
                         .dump_begin = on_dump_begin,
                         .unreached = on_unreached,
                         .class_total = on_class_total,
                         .dump_end = on_dump_end};
}

static int64_t sort_key(const histogram_row *row, histogram_order order) {
    switch (order) {
    case BY_OBJECTS: return (int64_t)row->counts.objects;
    case BY_NEW: return (int64_t)row->counts.born;
    case BY_DIED: return (int64_t)row->counts.died;
    case BY_GROWTH: return (int64_t)(row->counts.born + row->counts.returned - row->counts.died);
    case BY_UNREACHED: return (int64_t)row->unreached_bytes;
    default: return (int64_t)row->counts.bytes;
    }
}

static int compare_rows(const void *left, const void *right, void *order) {
    int by_key =
        COMPARE(sort_key(right, *(histogram_order *)order), sort_key(left, *(histogram_order *)order));
    if (by_key == 0) by_key = COMPARE(sort_key(right, BY_BYTES), sort_key(left, BY_BYTES));
    return by_key != 0 ? by_key : compare_classes(left, right);
}

void histogram_sort(histogram *result, histogram_order order) {
    if (result->rows.count == 0) return;
    qsort_r(result->rows.items, result->rows.count, sizeof(histogram_row), compare_rows, &order);
}

void histogram_free(histogram *result) {
    array_free(&result->rows);
}
