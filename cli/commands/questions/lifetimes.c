#include "cli/output/answer_text.h"

/* From the bands of any row, which may be null. */
static void add_titles(table *out, const json_t *row) {
    table_columns(out, "Born");
    char title[64];
    EACH_ROW(band, row, "ages") {
        snprintf(title, sizeof title, "Lived %" PRIu64, number_at(band, "age"));
        if (band_position > 0) table_columns(out, title);
    }
    EACH_ROW(band, row, "ages") {
        uint64_t age = number_at(band, "age");
        bool is_last = band_position + 1 == rows_at(row, "ages");
        snprintf(title, sizeof title, "Age %" PRIu64 "%s", age, age > 1 && is_last ? "+" : "");
        if (age > 1 && !is_last) snprintf(title, sizeof title, "Age %" PRIu64 "-%" PRIu64, age, 2 * age - 1);
        table_columns(out, title);
    }
    table_columns(out, "From start|<Class");
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    print_line("Objects born in dumps %" PRIu64 " to %" PRIu64
               ": the share that lived so many dumps, and the ages of those in dump %" PRIu64,
               number_at(answer, "from") + 1, number_at(answer, "to"), number_at(answer, "to"));
    table out = {0};
    add_titles(&out, row_at(answer, "classes", 0));
    EACH_ROW(row, answer, "classes") {
        table_members(&out, row, "born");
        EACH_ROW(band, row, "ages") {
            if (band_position == 0) continue;
            number_at(band, "eligible")
                ? table_cell(&out, "%.0f%%", 100 * real_at(band, "reached") / real_at(band, "eligible"))
                : table_cell(&out, "-");
        }
        EACH_ROW(band, row, "ages") table_members(&out, band, "alive");
        table_members(&out, row, "from_start|<class");
    }
    table_print(&out);
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "classes"));
}

command lifetimes_command = {.question = &lifetimes_question,
                             .examples = "  heaplapse lifetimes app.lapse --class 'com.shop.*'\n",
                             .print = print,
                             .rows_in_text = "30"};
