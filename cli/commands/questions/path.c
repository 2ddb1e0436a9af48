#include "cli/output/answer_text.h"

enum { PATHS_IN_TEXT = 3 };

static void print_object_path(const json_t *path) {
    EACH_ROW(step, path, "steps") {
        bool is_start = step_position == 0;
        if (is_start && strcmp(text_at(path, "start"), "class") == 0) {
            print_line("%s%s #%" PRIu64 ", which is never unloaded", NAME_OF(step), number_at(step, "id"));
            continue;
        }
        const char *thread = is_start ? text_at(path, "thread") : "";
        print_line("%s%s%s%s -> %s%s #%" PRIu64, is_start ? "" : "  ", text_at(step, "through"),
                   *thread ? ", in thread " : "", thread, NAME_OF(step), number_at(step, "id"));
        uint64_t period = number_at(step, "period");
        if (number_at(step, "repeats") > 1 && period == 1)
            print_line("    (that step comes %s times)", count_at(step, "repeats").text);
        if (period > 1)
            print_line("    (those %" PRIu64 " steps come %s times)", period, count_at(step, "repeats").text);
    }
}

static void print_object_paths(const json_t *answer, size_t most) {
    const char *reached = text_at(answer, "reached");
    if (strcmp(reached, "weakly") == 0)
        print_line("In dump %" PRIu64 ", only weak, soft or phantom references lead to object %" PRIu64 ".",
                   number_at(answer, "dump"), number_at(answer, "id"));
    if (strcmp(reached, "no") == 0)
        print_line("In dump %" PRIu64 ", no root leads to object %" PRIu64
                   ": it is garbage that has not been collected yet%s.",
                   number_at(answer, "dump"), number_at(answer, "id"),
                   flag_at(answer, "truncated") ? ", or its holder is in the missing part of the file" : "");
    size_t shown = 0;
    for (; shown < rows_at(answer, "paths") && shown < most; shown++) {
        if (shown > 0) putchar('\n');
        print_object_path(row_at(answer, "paths", shown));
    }
    print_rows_left(number_at(answer, "row_count"), shown);
}

static void print(const invocation *call, const json_t *answer) {
    if (has_member(answer, "id")) {
        print_object_paths(answer, flag_value(call, "top") ? SIZE_MAX : PATHS_IN_TEXT);
        return;
    }
    table out = {0};
    table_columns(&out, "Objects|Size|Example|<Path");
    EACH_ROW(path, answer, "paths") {
        table_members(&out, path, "objects|$bytes|#example_id");
        table_cell(&out, "%s", rows_at(path, "path") ? text_at(path, "folded_path") : "(no strong path)");
    }
    table_print(&out);
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "paths"));
}

command path_command = {.question = &path_question,
                        .examples = "  heaplapse path app.lapse 4711\n"
                                    "  heaplapse path app.lapse --class com.shop.Session\n",
                        .print = print,
                        .rows_in_text = "20"};
