#include "cli/output/answer_text.h"

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    bool looks_later = has_member(answer, "alive_at");
    bool by_holder = has_member(answer, "holders");
    print_line("From dump %" PRIu64 " to dump %" PRIu64 ": %s born, %s died, %s survived",
               number_at(answer, "from"), number_at(answer, "to"), count_at(answer, "born").text,
               count_at(answer, "died").text, count_at(answer, "survived").text);
    if (looks_later)
        print_line("Of the born, %s are still alive in dump %" PRIu64, count_at(answer, "still_alive").text,
                   number_at(answer, "alive_at"));
    table out = {0};
    table_columns(&out, looks_later ? "Still alive|Their size|Born|Died|Survived|Growth"
                                    : "Born|Died|Survived|Growth");
    table_columns(&out, by_holder ? "<Holder" : "<Class");
    EACH_ROW(row, answer, by_holder ? "holders" : "classes") {
        if (looks_later) table_members(&out, row, "still_alive|$still_alive_bytes");
        table_members(&out, row, "born|died|survived");
        uint64_t born = number_at(row, "born_bytes");
        uint64_t died = number_at(row, "died_bytes");
        table_cell(&out, "%s%s", born < died ? "-" : "",
                   size_text(born < died ? died - born : born - died).text);
        table_members(&out, row, by_holder ? "<holder" : "<class");
    }
    table_print(&out);
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, by_holder ? "holders" : "classes"));
}

command diff_command = {.question = &diff_question,
                        .examples = "  heaplapse diff app.lapse 2 5 --by holder\n"
                                    "  heaplapse diff app.lapse before after --alive-at last\n",
                        .print = print,
                        .rows_in_text = "30"};
