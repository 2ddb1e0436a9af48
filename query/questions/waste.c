#include "analysis/waste/waste.h"
#include "analysis/values/portraits.h"
#include "query/answers/parts.h"
#include "query/query.h"

#define WASTEFUL_MEMBERS NUMBER(wasted_bytes), TEXT(holder), TEXT(short_holder), NUMBER(example_id)

static const shape string_shape = SHAPE(DuplicateString, FLAG(whole), TEXT(text, HEAP_VALUE), NUMBER(length),
                                        NUMBER(copies), WASTEFUL_MEMBERS);
static const shape collections_shape =
    SHAPE(SparseCollections, TEXT(class), TEXT(within, NULLABLE), NUMBER(collections), NUMBER(empty),
          NUMBER(slots), NUMBER(used_slots), WASTEFUL_MEMBERS);
static const shape group_shape =
    SHAPE(WastefulGroup, TEXT(class), NUMBER(objects), NUMBER(empty, OPTIONAL), WASTEFUL_MEMBERS);
static const shape waste_shape = SHAPE(
    Waste, FLAG(truncated), NUMBER(dump), NUMBER(string_bytes), NUMBER(collection_bytes),
    RECORD(strings, string_shape, LIST), NUMBER(string_rows), RECORD(collections, collections_shape, LIST),
    NUMBER(collection_rows), NUMBER(duplicate_array_bytes), RECORD(duplicate_arrays, group_shape, LIST),
    NUMBER(duplicate_array_rows), NUMBER(sparse_array_bytes), RECORD(sparse_arrays, group_shape, LIST),
    NUMBER(sparse_array_rows), NUMBER(box_bytes), RECORD(boxes, group_shape, LIST), NUMBER(box_rows));

static void put_wasteful(json_t *row, const waste_report *report, uint64_t bytes, uint32_t holder,
                         uint32_t example) {
    put_number(row, "wasted_bytes", bytes);
    put_hop(row, "holder", &report->map.routes.items[holder].step, HOP_FULL);
    put_hop(row, "short_holder", &report->map.routes.items[holder].step, HOP_SHORT);
    put_number(row, "example_id", graph_id(report->dump.heap, example));
}

static void put_string(json_t *row, const waste_report *report, const duplicate_string *each) {
    string_contents string;
    buffer text = {0};
    value_table_string(report->values, each->node, &string);
    put_flag(row, "whole", string_put(&text, &string, FULL_PORTRAIT));
    put_text(row, "text", buffer_string(&text));
    put_number(row, "length", string.length);
    put_number(row, "copies", each->copies);
    put_wasteful(row, report, each->wasted_bytes, each->holder, each->node);
    buffer_free(&text);
}

static void put_collections(json_t *row, const waste_report *report, const sparse_collections *each) {
    put_text(row, "class", graph_type(report->dump.heap, each->node)->name);
    put_text(row, "within", NULL);
    if (each->is_nested) put_hop_target(row, "within", &report->map.routes.items[each->holder].step);
    put_number(row, "collections", each->collections);
    put_number(row, "empty", each->empty);
    put_number(row, "slots", each->slots);
    put_number(row, "used_slots", each->used_slots);
    put_wasteful(row, report, each->wasted_bytes, each->holder, each->node);
}

static void put_groups(json_t *answer, const waste_report *report, waste_kind kind, uint64_t top) {
    static const char *const keys[WASTE_KINDS][3] = {
        {"duplicate_array_bytes", "duplicate_arrays", "duplicate_array_rows"},
        {"sparse_array_bytes", "sparse_arrays", "sparse_array_rows"},
        {"box_bytes", "boxes", "box_rows"}};
    put_number(answer, keys[kind][0], report->group_bytes[kind]);
    json_t *rows = put_array(answer, keys[kind][1]);
    for (size_t i = 0; i < report->groups[kind].count && i < top; i++) {
        const wasteful_group *each = &report->groups[kind].items[i];
        json_t *row = append_object(rows);
        put_text(row, "class", graph_type(report->dump.heap, each->node)->name);
        put_number(row, "objects", each->objects);
        if (kind == SPARSE_ARRAYS) put_number(row, "empty", each->empty);
        put_wasteful(row, report, each->wasted_bytes, each->holder, each->node);
    }
    put_number(answer, keys[kind][2], report->groups[kind].count);
}

static bool find_waste(query *asked, json_t *answer, uint64_t top) {
    waste_report report;
    bool ok = waste_find(&report, asked->recording, query_chosen_dump(asked), &asked->error);
    put_dump_number(answer, "dump", asked->recording, query_chosen_dump(asked));
    put_number(answer, "string_bytes", report.string_bytes);
    put_number(answer, "collection_bytes", report.collection_bytes);
    json_t *strings = put_array(answer, "strings");
    for (size_t i = 0; ok && i < report.strings.count && i < top; i++)
        put_string(append_object(strings), &report, &report.strings.items[i]);
    put_number(answer, "string_rows", report.strings.count);
    json_t *collections = put_array(answer, "collections");
    for (size_t i = 0; ok && i < report.collections.count && i < top; i++)
        put_collections(append_object(collections), &report, &report.collections.items[i]);
    put_number(answer, "collection_rows", report.collections.count);
    for (waste_kind kind = 0; ok && kind < WASTE_KINDS; kind++) put_groups(answer, &report, kind, top);
    waste_free(&report);
    return ok;
}

static bool answer_waste(query *asked, json_t *answer) {
    return (source_has_values(asked->recording) ||
            fail(&asked->error, HL_UNANSWERABLE,
                 "it has no strings or array lengths; record with --values on, or give an HPROF file")) &&
           query_remember_dump(asked, answer, find_waste);
}

const question waste_question = {
    .name = "waste",
    .summary = "List duplicate strings and arrays, mostly empty collections and arrays, and boxes",
    .advice = "Use it to make a heap smaller when nothing leaks. It needs an HPROF file, or a recording with "
              "values.",
    .operands = "FILE",
    .paged = "strings|collections|duplicate_arrays|sparse_arrays|boxes",
    .parameters = PARAMETERS(DUMP_PARAMETER, TOP_PARAMETER("List this many of each")),
    .answer_shape = &waste_shape,
    .answer = answer_waste};
