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

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    uint64_t count = number_at(answer, "dumps");
    uint64_t columns = count < DUMPS_IN_TEXT ? count : DUMPS_IN_TEXT;
    table out = {0};
    for (uint64_t i = 0; i < columns; i++) {
        char title[32];
        snprintf(title, sizeof title, "Dump %" PRIu64, shown_dump(i, columns, count));
        table_columns(&out, title);
    }
    table_columns(&out, has_member(row_at(answer, "layers", 0), "born_from") ? "<Born" : "<Class");
    EACH_ROW(layer, answer, "layers") {
        for (uint64_t i = 0; i < columns; i++)
            table_size(&out, number_in_value(row_at(layer, "bytes", shown_dump(i, columns, count) - 1)));
        add_name(&out, layer);
    }
    table_print(&out);
}

command timeline_command = {.question = &timeline_question,
                            .examples = "  heaplapse timeline app.lapse --by birth\n"
                                        "  heaplapse timeline app.lapse --class 'com.shop.*' --json\n",
                            .print = print};
