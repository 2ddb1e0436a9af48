#include "base/text/text.h"
#include "cli/output/answer_text.h"

static void print_pin(const json_t *loader) {
    const json_t *pin = json_object_get(loader, "pinned_by");
    putchar('\n');
    print_line("The web application of loader #%" PRIu64 " has been stopped, and still retains %s.",
               number_at(loader, "id"), size_at(loader, "retained_bytes").text);
    print_line("   Pinned by     %s%s%s", text_at(pin, "holder"),
               has_member(pin, "thread") ? ", in the thread " : "", text_at(pin, "thread"));
    print_line("   Which holds   %s%s #%" PRIu64, NAME_OF(pin), number_at(pin, "id"));
    print_line("   Path          %s", text_at(pin, "folded_path"));
}

static void print_duplicates(const json_t *answer) {
    uint64_t count = number_at(answer, "duplicate_count");
    putchar('\n');
    print_line("%s class%s defined more than once", grouped_text(count).text, count == 1 ? " is" : "es are");
    if (count == 0) return;
    table out = {0};
    table_columns(&out, "Copies|<Class|<Loaders");
    EACH_ROW(row, answer, "duplicate_classes") {
        table_members(&out, row, "copies|<class");
        const json_t *ids = json_object_get(row, "loader_ids");
        table_cell(&out, "%lld, %lld%s", json_integer_value(json_array_get(ids, 0)),
                   json_integer_value(json_array_get(ids, 1)), number_at(row, "copies") > 2 ? ", ..." : "");
    }
    table_print(&out);
    print_rows_left(count, rows_at(answer, "duplicate_classes"));
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    print_line("Dump %" PRIu64 ": %s class loaders", number_at(answer, "dump"),
               count_at(answer, "row_count").text);
    table out = {0};
    table_columns(&out, "Retained|Classes|Objects|Id|Parent|<Loader|<Pinned by");
    EACH_ROW(row, answer, "loaders") {
        bool has_name = has_member(row, "name");
        table_members(&out, row, "$retained_bytes|classes|objects|#id|#parent_id");
        table_cell(&out, "%s%s%s%s%s%s", text_at(row, "class"), has_name ? " \"" : "", text_at(row, "name"),
                   has_name ? "\"" : "", flag_at(row, "is_stopped") ? " (stopped)" : "",
                   flag_at(row, "strong") ? "" : " (no strong path)");
        bool is_built_in = text_starts_with(text_at(row, "class"), "jdk.internal.loader.") ||
                           text_starts_with(text_at(row, "class"), "sun.misc.Launcher");
        table_cell(&out, "%s", is_built_in ? "" : text_at(json_object_get(row, "pinned_by"), "holder"));
    }
    table_print(&out);
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "loaders"));
    EACH_ROW(row, answer, "loaders") {
        if (flag_at(row, "is_stopped") && has_member(row, "pinned_by")) print_pin(row);
    }
    print_duplicates(answer);
}

command loaders_command = {.question = &loaders_question,
                           .examples = "  heaplapse loaders java_pid4242.hprof\n"
                                       "  heaplapse loaders app.lapse --json\n",
                           .print = print,
                           .rows_in_text = "20"};
