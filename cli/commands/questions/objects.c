#include "cli/output/answer_text.h"

static void print(const invocation *call, const json_t *answer) {
    uint64_t count = number_at(answer, "row_count");
    print_line("Dump %" PRIu64 ": %s object%s, %s", number_at(answer, "dump"), grouped_text(count).text,
               plural(count), size_at(answer, "bytes").text);
    if (rows_at(answer, "objects") == 0) return;
    bool has_values = flag_value(call, "values");
    table out = {0};
    table_columns(&out, has_values ? "Id|Size|Retained|Born|<Class|<Value" : "Id|Size|Retained|Born|<Class");
    EACH_ROW(row, answer, "objects") {
        table_members(&out, row, "#id|$bytes|$retained_bytes|#born");
        table_cell(&out, "%s%s", NAME_OF(row));
        if (has_values) table_members(&out, row, "<value");
    }
    table_print(&out);
    uint64_t passed = number_at(answer, "skip") + rows_at(answer, "objects");
    if (count > passed)
        print_line("... and %s more; --skip %" PRIu64 " shows the next", grouped_text(count - passed).text,
                   passed);
}

command objects_command = {
    .question = &objects_question,
    .examples = "  heaplapse objects app.lapse --class com.shop.Session --sort retained\n"
                "  heaplapse objects app.lapse --born-from 2 --born-to 5 --holder '*.Cache.entries'\n"
                "  heaplapse objects app.lapse --dump 3 --born 3 --alive-at last --json\n",
    .print = print,
    .rows_in_text = "30"};
