#include "cli/output/answer_text.h"

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    bool is_scanned = flag_at(answer, "scanned");
    print_line("Dump %" PRIu64 ": %s objects, %s; %s new, %s died", number_at(answer, "dump"),
               count_at(answer, "objects").text, size_at(answer, "bytes").text, count_at(answer, "new").text,
               count_at(answer, "died").text);
    table out = {0};
    table_columns(&out, is_scanned ? "Objects|Bytes|New|Survived|Died|Unreached|Unreached bytes|<Class"
                                   : "Objects|Bytes|New|Survived|Died|<Class");
    EACH_ROW(row, answer, "classes") {
        table_members(&out, row, "objects|bytes|new|survived|died");
        if (is_scanned) table_members(&out, row, "unreached_objects|unreached_bytes");
        if (flag_at(row, "name_is_shared")) {
            table_cell(&out, "%s (loader %s #%" PRIu64 ")", text_at(row, "class"),
                       has_member(row, "loader_class") ? text_at(row, "loader_class") : "boot",
                       number_at(row, "loader_id"));
        } else {
            table_members(&out, row, "<class");
        }
    }
    table_print(&out);
    uint64_t left = number_at(answer, "row_count") - rows_at(answer, "classes");
    if (left > 0) print_line("... and %s more", grouped_text(left).text);
}

command histogram_command = {
    .question = &histogram_question,
    .examples = "  heaplapse histogram app.lapse --top 20\n"
                "  heaplapse histogram app.lapse --dump 3 --sort growth --class 'com.shop.*'\n",
    .print = print};
