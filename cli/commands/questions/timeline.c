#include "cli/output/answer_text.h"

enum { DUMPS_IN_TEXT = 6 };

static uint64_t shown_dump(uint64_t column, uint64_t columns, uint64_t count) {
    return columns < 2 ? 1 : 1 + (count - 1) * column / (columns - 1);
}

static void add_name(table *out, const json_t *layer) {
    uint64_t from = number_at(layer, "born_from");
    uint64_t to = number_at(layer, "born_to");
    if (from == 0) {
        table_cell(out, "%s", has_member(layer, "class") ? text_at(layer, "class") : "(other classes)");
    } else if (from == to) {
        table_cell(out, "%s dump %" PRIu64, from == 1 ? "before" : "by", from);
    } else {
        table_cell(out, "by dumps %" PRIu64 " to %" PRIu64, from, to);
    }
}

static const struct {
    const char *key;
    const char *name;
} resource_rows[] = {{"resident_bytes", "Resident"},
                     {"resident_heap_bytes", "  Java heap"},
                     {"direct_bytes", "  Direct buffers"},
                     {"metaspace_bytes", "  Metaspace"},
                     {"agent_bytes", "  This recording"},
                     {"native_bytes", "  Other native memory"},
                     {"mapped_bytes", "Mapped buffers"},
                     {"classes", "Classes"},
                     {"threads", "Threads"},
                     {"descriptors", "Descriptors"}};

static void add_dump_columns(table *out, const json_t *answer, uint64_t columns, uint64_t count) {
    for (uint64_t i = 0; i < columns; i++) {
        char title[32];
        snprintf(title, sizeof title, "Dump %" PRIu64,
                 number_in_value(row_at(answer, "dump_numbers", shown_dump(i, columns, count) - 1)));
        table_columns(out, title);
    }
}

static bool is_all_zero(const json_t *series, const char *key) {
    for (size_t i = 0; i < rows_at(series, key); i++) {
        if (number_in_value(row_at(series, key, i)) != 0) return false;
    }
    return true;
}

static void print_resources(const json_t *answer, uint64_t columns, uint64_t count) {
    const json_t *series = json_object_get(answer, "resources");
    table out = {0};
    add_dump_columns(&out, answer, columns, count);
    table_columns(&out, "<Process");
    for (size_t row = 0; row < COUNT_OF(resource_rows); row++) {
        const char *key = resource_rows[row].key;
        if (is_all_zero(series, key)) continue;
        for (uint64_t i = 0; i < columns; i++) {
            uint64_t figure = number_in_value(row_at(series, key, shown_dump(i, columns, count) - 1));
            table_cell(&out, "%s",
                       figure == 0 ? "-" : (strstr(key, "_bytes") ? size_text : grouped_text)(figure).text);
        }
        table_cell(&out, "%s", resource_rows[row].name);
    }
    putchar('\n');
    table_print(&out);
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    uint64_t count = number_at(answer, "dumps");
    uint64_t columns = count < DUMPS_IN_TEXT ? count : DUMPS_IN_TEXT;
    table out = {0};
    add_dump_columns(&out, answer, columns, count);
    table_columns(&out, has_member(row_at(answer, "layers", 0), "born_from") ? "<Born" : "<Class");
    EACH_ROW(layer, answer, "layers") {
        for (uint64_t i = 0; i < columns; i++)
            table_size(&out, number_in_value(row_at(layer, "bytes", shown_dump(i, columns, count) - 1)));
        add_name(&out, layer);
    }
    table_print(&out);
    if (has_member(answer, "resources")) print_resources(answer, columns, count);
}

command timeline_command = {.question = &timeline_question,
                            .examples = "  heaplapse timeline app.lapse --by birth\n"
                                        "  heaplapse timeline app.lapse --class 'com.shop.*' --json\n",
                            .print = print};
