#include "cli/output/answer_text.h"

enum { SKIPPED_IN_TEXT = 5 };

static bool has_part(const json_t *row, const char *prefix, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "%s%s", prefix, name);
    return json_object_get(row, key);
}

static bool has_names(const json_t *row, const char *prefix) {
    return has_part(row, prefix, "class") || has_part(row, prefix, "method_class") ||
           has_part(row, prefix, "method");
}

static bool has_side(const json_t *row, const char *prefix) {
    return has_names(row, prefix) || has_part(row, prefix, "id");
}

static void add_side(table *out, const json_t *row, const char *prefix) {
    const char *descriptor = text_at(row, *prefix ? "caller_descriptor" : "descriptor");
    const char *text = side_text(row, prefix);
    if (!text) text = has_names(row, prefix) ? "(untraced code)" : "(no instance)";
    if (has_side(row, prefix)) table_cell(out, "%s%s%s", text, *descriptor ? " " : "", descriptor);
}

static void print_calls(const json_t *answer) {
    table out = {0};
    table_columns(&out, "Calls");
    if (has_side(row_at(answer, "calls", 0), "caller_")) table_columns(&out, "<Caller");
    if (has_side(row_at(answer, "calls", 0), "")) table_columns(&out, "<Callee");
    EACH_ROW(row, answer, "calls") {
        table_members(&out, row, "count");
        add_side(&out, row, "caller_");
        add_side(&out, row, "");
    }
    table_print(&out);
    print_rows_left(number_at(answer, "rows"), rows_at(answer, "calls"));
    print_line("%s call%s in all", count_at(answer, "total").text, plural(number_at(answer, "total")));
}

static void print_objects(const json_t *answer) {
    table out = {0};
    table_columns(&out, "Object|Received|Sent|<State|<Class");
    EACH_ROW(row, answer, "objects") {
        table_members(&out, row, "#id|received|sent");
        table_cell(&out, "%s", flag_at(row, "destroyed") ? "destroyed" : "in the heap");
        table_members(&out, row, "<class");
    }
    table_print(&out);
    print_rows_left(number_at(answer, "rows"), rows_at(answer, "objects"));
}

static void print_remarks(const json_t *answer) {
    if (number_at(answer, "folded") > 0)
        print_line("The instances of %s call%s are folded into their classes, whose counts are exact. Record "
                   "with a higher --max-call-detail to tell them apart.",
                   count_at(answer, "folded").text, plural(number_at(answer, "folded")));
    EACH_ROW(method, answer, "skipped") {
        if (method_position < SKIPPED_IN_TEXT)
            print_line("Not traced: %s.%s, since %s.", text_at(method, "method_class"),
                       text_at(method, "method"), text_at(method, "reason"));
    }
    if (rows_at(answer, "skipped") > SKIPPED_IN_TEXT)
        print_line("--json lists %zu more that were not traced.",
                   rows_at(answer, "skipped") - SKIPPED_IN_TEXT);
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    if (has_member(answer, "objects")) {
        print_objects(answer);
    } else if (number_at(answer, "total") > 0) {
        print_calls(answer);
    } else if (number_at(answer, "method_count") > 0) {
        print_line("No call matches. A pattern is a whole name, in which * stands for any characters.");
    } else {
        print_line("No class that matches %s had been called by the last dump.", text_at(answer, "traced"));
    }
    print_remarks(answer);
}

command calls_command = {.question = &calls_question,
                         .examples = "  heaplapse calls app.lapse --caller-method checkout --class '*.Cart'\n"
                                     "  heaplapse calls app.lapse --constructions --by caller-class,class\n"
                                     "  heaplapse calls app.lapse --involving 4711 --instances --change\n",
                         .print = print,
                         .rows_in_text = "30"};
