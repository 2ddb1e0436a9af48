#include "cli/output/answer_text.h"

/* The share of its own bytes that are younger than the first dump. */
static void put_young_share(table *out, const json_t *row) {
    double old = (double)number_in_value(row_at(row, "bytes_by_band", 0));
    double bytes = real_at(row, "bytes");
    table_cell(out, "%.0f%%", bytes > 0 ? 100 * (bytes - old) / bytes : 0);
}

// NOLINTNEXTLINE(misc-no-recursion): a merged tree is shallow
static void put_children(table *out, const json_t *answer, size_t parent, int depth) {
    for (size_t i = parent; i < rows_at(answer, "branches"); i++) {
        const json_t *row = row_at(answer, "branches", i);
        if (number_at(row, "parent") != parent) continue;
        table_members(out, row, "$retained_bytes|objects");
        if (rows_at(answer, "bands") > 1) put_young_share(out, row);
        table_cell(out, "%*s%s", 2 * depth, "", text_at(row, "name"));
        put_children(out, answer, i + 1, depth + 1);
    }
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    print_line("Dump %" PRIu64 ": %s", number_at(answer, "dump"), size_at(answer, "bytes").text);
    table out = {0};
    table_columns(&out, rows_at(answer, "bands") > 1 ? "Retained|Objects|Born since dump 1|<Branch"
                                                     : "Retained|Objects|<Branch");
    put_children(&out, answer, 0, 0);
    table_print(&out);
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "branches"));
}

command branches_command = {.question = &branches_question,
                            .examples = "  heaplapse branches app.lapse\n"
                                        "  heaplapse branches java_pid4242.hprof --top 200\n",
                            .print = print,
                            .rows_in_text = "30"};
