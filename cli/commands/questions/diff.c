#include "cli/output/answer_text.h"

static void print_net_changes(const json_t *answer, const char *list, const char *title, const char *key) {
    if (!has_member(answer, list)) return;
    table out = {0};
    table_columns(&out, "Growth|Objects before|After|Size before|After");
    table_columns(&out, title);
    EACH_ROW(row, answer, list) {
        if (number_at(row, "born_bytes") + number_at(row, "died_bytes") == 0) continue;
        table_cell(&out, "%s", change_text(real_at(row, "born_bytes") - real_at(row, "died_bytes")).text);
        table_count(&out, number_at(row, "survived") + number_at(row, "died"));
        table_count(&out, number_at(row, "survived") + number_at(row, "born"));
        table_size(&out, number_at(row, "survived_bytes") + number_at(row, "died_bytes"));
        table_size(&out, number_at(row, "survived_bytes") + number_at(row, "born_bytes"));
        table_members(&out, row, key);
    }
    putchar('\n');
    table_print(&out);
}

static void print_comparison(const json_t *answer) {
    print_files(answer);
    print_line("From file 1 to file %" PRIu64 ": %s", number_at(answer, "to"),
               change_text(real_at(answer, "born_bytes") - real_at(answer, "died_bytes")).text);
    print_net_changes(answer, "holders", "<Holder", "<holder");
    print_net_changes(answer, "classes", "<Class", "<class");
    print_rows_left(number_at(answer, "row_count"),
                    rows_at(answer, has_member(answer, "classes") ? "classes" : "holders"));
}

static void print_fates(const json_t *answer) {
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

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    (flag_at(answer, "is_inferred") ? print_comparison : print_fates)(answer);
}

command diff_command = {.question = &diff_question,
                        .examples = "  heaplapse diff app.lapse 2 5 --by holder\n"
                                    "  heaplapse diff app.lapse before after --alive-at last\n"
                                    "  heaplapse diff before.hprof after.hprof\n",
                        .print = print,
                        .rows_in_text = "30"};
