#include "analysis/waste/waste.h"
#include "analysis/values/portraits.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { ROWS_IN_TEXT = 10, CHARS_IN_TEXT = 50 };

static const hop *step_of(const waste_report *report, uint32_t route_number) {
    return &report->map.routes.items[route_number].step;
}

/* False if it is only the start. */
static bool put_string(buffer *text, const waste_report *report, uint32_t node, uint32_t most_chars,
                       uint32_t *length) {
    string_contents string;
    text->size = 0;
    value_table_string(&report->values, node, &string);
    *length = string.length;
    return string_put(text, &string, most_chars);
}

static void print_as_json(const analysis *session, const waste_report *report) {
    const graph *heap = &report->dump.heap;
    json_t *document = analysis_document(session);
    put_number(document, "dump", heap->dump);
    put_number(document, "string_bytes", report->string_bytes);
    put_number(document, "collection_bytes", report->collection_bytes);
    json_t *strings = put_array(document, "strings");
    buffer text = {0};
    for (size_t i = 0; i < rows_to_show(session, report->strings.count, 0); i++) {
        const duplicate_string *each = &report->strings.items[i];
        json_t *row = append_object(strings);
        uint32_t length = 0;
        put_flag(row, "whole", put_string(&text, report, each->node, FULL_PORTRAIT, &length));
        put_text(row, "text", buffer_string(&text));
        put_number(row, "length", length);
        put_number(row, "copies", each->copies);
        put_number(row, "wasted_bytes", each->wasted_bytes);
        put_text(row, "holder", hop_text(step_of(report, each->holder), HOP_FULL));
        put_number(row, "example_id", graph_id(heap, each->node));
    }
    buffer_free(&text);
    json_t *collections = put_array(document, "collections");
    for (size_t i = 0; i < rows_to_show(session, report->collections.count, 0); i++) {
        const sparse_collections *each = &report->collections.items[i];
        json_t *row = append_object(collections);
        put_text(row, "class", graph_type(heap, each->node)->name);
        put_text(row, "within", each->is_nested ? target_text(step_of(report, each->holder)) : NULL);
        put_text(row, "holder", hop_text(step_of(report, each->holder), HOP_FULL));
        put_number(row, "collections", each->collections);
        put_number(row, "empty", each->empty);
        put_number(row, "slots", each->slots);
        put_number(row, "used_slots", each->used_slots);
        put_number(row, "wasted_bytes", each->wasted_bytes);
        put_number(row, "example_id", graph_id(heap, each->node));
    }
    print_json(document);
}

static void print_strings(const analysis *session, const waste_report *report) {
    print_line("Duplicate strings waste %s in dump %u", size_text(report->string_bytes).text,
               report->dump.heap.dump);
    size_t shown = rows_to_show(session, report->strings.count, ROWS_IN_TEXT);
    if (shown == 0) return;
    table out = {0};
    buffer text = {0};
    table_columns(&out, "Wasted|Copies|Example|<Held by|<Text");
    for (const duplicate_string *each = report->strings.items; each < report->strings.items + shown; each++) {
        table_size(&out, each->wasted_bytes);
        table_count(&out, each->copies);
        table_cell(&out, "%" PRIu64, graph_id(&report->dump.heap, each->node));
        table_cell(&out, "%s", hop_text(step_of(report, each->holder), HOP_SHORT));
        bool is_whole = put_string(&text, report, each->node, CHARS_IN_TEXT, &(uint32_t){0});
        table_cell(&out, "\"%s\"%s", buffer_string(&text), is_whole ? "" : "...");
    }
    buffer_free(&text);
    table_print(&out);
    print_rows_left(report->strings.count, shown);
}

static void print_collections(const analysis *session, const waste_report *report) {
    print_line("Mostly empty collections waste %s", size_text(report->collection_bytes).text);
    size_t shown = rows_to_show(session, report->collections.count, ROWS_IN_TEXT);
    if (shown == 0) return;
    table out = {0};
    table_columns(&out, "Wasted|Collections|Empty|Slots|Used|Example|<Held by");
    for (const sparse_collections *each = report->collections.items; each < report->collections.items + shown;
         each++) {
        const hop *step = step_of(report, each->holder);
        table_size(&out, each->wasted_bytes);
        table_count(&out, each->collections);
        table_count(&out, each->empty);
        table_count(&out, each->slots);
        table_count(&out, each->used_slots);
        table_cell(&out, "%" PRIu64, graph_id(&report->dump.heap, each->node));
        table_cell(&out, "%s -> %s%s%s", hop_text(step, HOP_SHORT),
                   each->is_nested ? short_class_name(target_text(step)) : "",
                   each->is_nested ? "[*] -> " : "",
                   short_class_name(graph_type(&report->dump.heap, each->node)->name));
    }
    table_print(&out);
    print_rows_left(report->collections.count, shown);
}

static int find_waste(analysis *session) {
    uint32_t dump =
        choose_dump(session, flag_value(session->call, "dump"), source_dump_count(&session->recording));
    if (dump == 0) return EXIT_FAILED;
    if (!source_has_values(&session->recording))
        return fail(&session->error, HL_INVALID,
                    "it has no strings or array lengths; record with --values on, or give an HPROF file");
    waste_report report;
    if (waste_find(&report, &session->recording, dump, &session->error)) {
        end_progress();
        if (session->as_json) {
            print_as_json(session, &report);
        } else {
            print_strings(session, &report);
            putchar('\n');
            print_collections(session, &report);
        }
    }
    waste_free(&report);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, find_waste);
}

const command waste_command = {
    .name = "waste",
    .operands = "FILE",
    .operand_count = 1,
    .needs = NEEDS_VALUES,
    .summary = "List duplicate strings and mostly empty collections",
    .examples = "  heaplapse waste app.lapse\n"
                "  heaplapse waste java_pid4242.hprof --top 30\n",
    .flags = (const flag[]){FLAG_DUMP, {"top", "N", "List this many of each"}, FLAG_MEMORY, FLAG_JSON, {0}},
    .run = run};
