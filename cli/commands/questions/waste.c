#include "cli/output/answer_text.h"
#include "snapshot/classes/class_traits.h"

enum { CHARS_IN_TEXT = 50 };

static void add_start(table *out, const json_t *string) {
    const char *text = text_at(string, "text");
    int length = 0;
    for (int chars = 0; text[length] && (chars += (text[length] & 0xc0) != 0x80) <= CHARS_IN_TEXT;) length++;
    table_cell(out, "\"%.*s\"%s", length, text, flag_at(string, "whole") && !text[length] ? "" : "...");
}

static void print_strings(const json_t *answer) {
    print_line("Duplicate strings waste %s in dump %" PRIu64, size_at(answer, "string_bytes").text,
               number_at(answer, "dump"));
    if (rows_at(answer, "strings") == 0) return;
    table out = {0};
    table_columns(&out, "Wasted|Copies|Example|<Held by|<Text");
    EACH_ROW(row, answer, "strings") {
        table_members(&out, row, "$wasted_bytes|copies|#example_id|<short_holder");
        add_start(&out, row);
    }
    table_print(&out);
    print_rows_left(number_at(answer, "string_rows"), rows_at(answer, "strings"));
}

static void print_collections(const json_t *answer) {
    print_line("Mostly empty collections waste %s", size_at(answer, "collection_bytes").text);
    if (rows_at(answer, "collections") == 0) return;
    table out = {0};
    table_columns(&out, "Wasted|Collections|Empty|Slots|Used|Example|<Held by");
    EACH_ROW(row, answer, "collections") {
        table_members(&out, row, "$wasted_bytes|collections|empty|slots|used_slots|#example_id");
        table_cell(&out, "%s -> %s%s%s", text_at(row, "short_holder"),
                   short_class_name(text_at(row, "within")), has_member(row, "within") ? "[*] -> " : "",
                   short_class_name(text_at(row, "class")));
    }
    table_print(&out);
    print_rows_left(number_at(answer, "collection_rows"), rows_at(answer, "collections"));
}

/* The stem is that of the keys of its bytes and its count of rows. */
static void print_groups(const json_t *answer, const char *title, const char *stem, const char *list) {
    char bytes[40];
    char rows[40];
    snprintf(bytes, sizeof bytes, "%s_bytes", stem);
    snprintf(rows, sizeof rows, "%s_rows", stem);
    putchar('\n');
    print_line("%s waste %s", title, size_at(answer, bytes).text);
    if (rows_at(answer, list) == 0) return;
    bool counts_empty = has_member(row_at(answer, list, 0), "empty");
    table out = {0};
    table_columns(&out, counts_empty ? "Wasted|Objects|All zero|Example|<Held by"
                                     : "Wasted|Objects|Example|<Held by");
    EACH_ROW(row, answer, list) {
        table_members(&out, row,
                      counts_empty ? "$wasted_bytes|objects|empty|#example_id"
                                   : "$wasted_bytes|objects|#example_id");
        table_cell(&out, "%s -> %s", text_at(row, "short_holder"), short_class_name(text_at(row, "class")));
    }
    table_print(&out);
    print_rows_left(number_at(answer, rows), rows_at(answer, list));
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    print_strings(answer);
    putchar('\n');
    print_collections(answer);
    print_groups(answer, "Duplicate arrays", "duplicate_array", "duplicate_arrays");
    print_groups(answer, "Mostly empty arrays", "sparse_array", "sparse_arrays");
    print_groups(answer, "Boxed numbers", "box", "boxes");
}

command waste_command = {.question = &waste_question,
                         .examples = "  heaplapse waste app.lapse\n"
                                     "  heaplapse waste java_pid4242.hprof --top 30\n",
                         .print = print,
                         .rows_in_text = "10"};
