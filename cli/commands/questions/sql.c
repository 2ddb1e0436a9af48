#include "cli/export/table_files.h"
#include "cli/output/answer_text.h"

#include <unistd.h>

static const json_t *value_in(const json_t *row, const json_t *title) {
    return json_object_get(row, json_string_value(title));
}

static cell cell_of(const json_t *value) {
    if (json_is_integer(value)) return number_cell((uint64_t)json_integer_value(value));
    return json_is_real(value) ? real_cell(json_real_value(value)) : text_cell(json_string_value(value));
}

static bool has_text(const json_t *answer, const json_t *title) {
    bool found = false;
    EACH_ROW(row, answer, "rows") found |= json_is_string(value_in(row, title));
    return found;
}

/* Numbers are as they are in CSV, since any of them may be an id. */
static void add_cell(table *out, cell value) {
    buffer number = {0};
    if (value.type != CELL_TEXT) csv_put_cell(&number, &value);
    table_cell(out, "%s", value.type == CELL_TEXT ? value.text : buffer_string(&number));
    buffer_free(&number);
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    table out = {0};
    EACH_ROW(title, answer, "columns") {
        require_memory(array_push(&out.is_left_aligned, has_text(answer, title)));
        add_cell(&out, cell_of(title));
    }
    EACH_ROW(row, answer, "rows") {
        EACH_ROW(title, answer, "columns") add_cell(&out, cell_of(value_in(row, title)));
    }
    table_print(&out);
    if (rows_at(answer, "rows") == 0) print_line("No rows");
    if (flag_at(answer, "has_more"))
        print_line("... and more; --top N shows N rows, and --csv or --json all");
}

typedef struct csv_stream {
    buffer line;
    bool has_titles;
} csv_stream;

/* Without a row, the titles. */
static void print_csv_line(csv_stream *out, const json_t *answer, const json_t *row) {
    out->line.size = 0;
    EACH_ROW(title, answer, "columns") {
        cell value = cell_of(row ? value_in(row, title) : title);
        if (title_position > 0) buffer_put_byte(&out->line, ',');
        csv_put_cell(&out->line, &value);
    }
    const char *line = buffer_string(&out->line);
    require_memory(!out->line.failed);
    puts(line);
}

static void begin_csv(csv_stream *out, const json_t *answer) {
    if (out->has_titles) return;
    out->has_titles = true;
    end_progress();
    print_csv_line(out, answer, NULL);
}

static bool print_csv_row(void *out, const json_t *answer, const char *key, const json_t *row) {
    (void)key;
    begin_csv(out, answer);
    print_csv_line(out, answer, row);
    return !ferror(stdout);
}

static int stream_csv(const invocation *call) {
    csv_stream out = {0};
    query asked = terminal_query(&sql_question);
    asked.watch.context = &out;
    asked.take_row = print_csv_row;
    /* A line of progress would land among the rows. */
    if (isatty(STDOUT_FILENO)) asked.watch.goes_on = NULL;
    input file = {.fd = -1};
    bool is_open =
        give_arguments(&asked, call) && input_open(&file, call->operands[0], READ_OFTEN, &asked.error);
    json_t *answer = is_open ? query_dumps(&asked, &file) : NULL;
    if (answer) begin_csv(&out, answer);
    end_progress();
    json_decref(answer);
    buffer_free(&out.line);
    input_close(&file);
    return say_outcome(call, file.name, &asked.error);
}

static int run(const invocation *call) {
    if (!flag_value(call, "csv")) return ask_question(call);
    return flag_value(call, "json") ? usage_error(call, "give only one of --json and --csv")
                                    : stream_csv(call);
}

command sql_command = {
    .question = &sql_question,
    .examples = "  heaplapse sql app.lapse 'PRAGMA table_list'\n"
                "  heaplapse sql app.hprof 'SELECT * FROM retained ORDER BY retained_bytes DESC LIMIT 10'\n"
                "  heaplapse sql app.lapse 'SELECT dump, count(*) FROM strings GROUP BY dump' --csv\n",
    .flags = (const flag[]){{"csv", NULL, "Print CSV"}, FLAG_MAPPING, FLAG_MEMORY, FLAG_JSON, {0}},
    .print = print,
    .rows_in_text = "100",
    .run = run};
