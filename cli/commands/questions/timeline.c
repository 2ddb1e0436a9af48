#include "analysis/timeline/timeline.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

#include <stdio.h>

enum { BY_CLASS, BY_BIRTH };
enum { DEFAULT_LAYERS = 9, DUMPS_IN_TEXT = 6 };

static void print_as_json(const analysis *session, const timeline *layers) {
    json_t *document = analysis_document(session);
    put_number(document, "dumps", source_dump_count(&session->recording));
    json_t *rows = put_array(document, "layers");
    for (size_t i = 0; i < layers->count; i++) {
        const layer *each = &layers->items[i];
        json_t *row = append_object(rows);
        if (each->born_from == 0) put_text(row, "class", each->type ? each->type->name : NULL);
        if (each->born_from != 0) put_number(row, "born_from", each->born_from);
        if (each->born_from != 0) put_number(row, "born_to", each->born_to);
        json_t *objects = put_array(row, "objects");
        json_t *bytes = put_array(row, "bytes");
        for (uint32_t dump = 0; dump < source_dump_count(&session->recording); dump++) {
            append_number(objects, each->sizes[dump].objects);
            append_number(bytes, each->sizes[dump].bytes);
        }
    }
    print_json(document);
}

static uint32_t shown_dump(uint32_t column, uint32_t columns, uint32_t count) {
    return columns < 2 ? 1 : 1 + (uint32_t)((uint64_t)(count - 1) * column / (columns - 1));
}

static void print_as_text(const analysis *session, const timeline *layers, uint64_t by) {
    uint32_t count = source_dump_count(&session->recording);
    uint32_t columns = count < DUMPS_IN_TEXT ? count : DUMPS_IN_TEXT;
    table out = {0};
    for (uint32_t i = 0; i < columns; i++) {
        char title[32];
        snprintf(title, sizeof title, "Dump %u", shown_dump(i, columns, count));
        table_columns(&out, title);
    }
    table_columns(&out, by == BY_CLASS ? "<Class" : "<Born");
    for (size_t row = 0; row < layers->count; row++) {
        const layer *each = &layers->items[row];
        for (uint32_t i = 0; i < columns; i++)
            table_size(&out, each->sizes[shown_dump(i, columns, count) - 1].bytes);
        if (by == BY_CLASS) {
            table_cell(&out, "%s", each->type ? each->type->name : "(other classes)");
        } else if (each->born_from == each->born_to) {
            table_cell(&out, "%s dump %u", each->born_from == 1 ? "before" : "by", each->born_from);
        } else {
            table_cell(&out, "by dumps %u to %u", each->born_from, each->born_to);
        }
    }
    table_print(&out);
}

static int stack_up(analysis *session) {
    uint64_t by = BY_CLASS;
    uint64_t most = DEFAULT_LAYERS;
    if (!flag_choice(session->call, "by", &by) || !flag_number(session->call, "top", MOST_LAYERS, &most))
        return EXIT_USAGE;
    timeline layers = {0};
    if ((by == BY_CLASS || require_identity(session)) && choose_dump(session, NULL, 1) != 0 &&
        (by == BY_CLASS ? timeline_by_class : timeline_by_birth)(
            &layers, &session->recording, session->class_pattern, most, &session->error)) {
        end_progress();
        if (session->as_json) print_as_json(session, &layers);
        if (!session->as_json) print_as_text(session, &layers, by);
    }
    timeline_free(&layers);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, stack_up);
}

const command timeline_command = {
    .name = "timeline",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Follow the heap's size through the dumps, by class or by the dump of birth",
    .examples = "  heaplapse timeline app.lapse --by birth\n"
                "  heaplapse timeline app.lapse --class 'com.shop.*' --json\n",
    .flags = (const flag[]){{"by", "class|birth", "What a row is (default: class)"},
                            {"class", "PATTERN", "Only objects of these classes"},
                            {"top", "N",
                             "This many rows, and one for the rest or for the first dump (default: 9)"},
                            FLAG_JSON,
                            {0}},
    .run = run};
