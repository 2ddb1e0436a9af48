#include "analysis/diff/diff.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

enum { ROWS_IN_TEXT = 30 };

static void put_counts(json_t *entry, const diff_row *row, const diff_query *query) {
    static const char *const keys[FATE_COUNT][2] = {{"born", "born_bytes"},
                                                    {"died", "died_bytes"},
                                                    {"survived", "survived_bytes"},
                                                    {"still_alive", "still_alive_bytes"}};
    for (size_t i = 0; i < (query->alive_at ? FATE_COUNT : FATE_STILL_ALIVE); i++) {
        put_number(entry, keys[i][0], row->objects[i]);
        put_number(entry, keys[i][1], row->bytes[i]);
    }
}

static void print_as_json(const analysis *session, const diff_report *report, const diff_query *query) {
    json_t *document = analysis_document(session);
    put_number(document, "from", query->from);
    put_number(document, "to", query->to);
    if (query->alive_at) put_number(document, "alive_at", query->alive_at);
    put_counts(document, &report->total, query);
    json_t *rows = put_array(document, query->by_holder ? "holders" : "classes");
    for (size_t i = 0; i < rows_to_show(session, report->rows.count, ROWS_IN_TEXT); i++) {
        json_t *entry = append_object(rows);
        put_text(entry, query->by_holder ? "holder" : "class", report->rows.items[i].name);
        put_counts(entry, &report->rows.items[i], query);
    }
    print_json(document);
}

static void print_as_text(const analysis *session, const diff_report *report, const diff_query *query) {
    const uint64_t *total = report->total.objects;
    print_line("From dump %u to dump %u: %s born, %s died, %s survived", query->from, query->to,
               grouped_text(total[FATE_BORN]).text, grouped_text(total[FATE_DIED]).text,
               grouped_text(total[FATE_SURVIVED]).text);
    if (query->alive_at)
        print_line("Of the born, %s are still alive in dump %u", grouped_text(total[FATE_STILL_ALIVE]).text,
                   query->alive_at);
    table out = {0};
    table_columns(&out, query->alive_at ? "Still alive|Their size|Born|Died|Survived|Growth"
                                        : "Born|Died|Survived|Growth");
    table_columns(&out, query->by_holder ? "<Holder" : "<Class");
    size_t shown = rows_to_show(session, report->rows.count, ROWS_IN_TEXT);
    for (size_t i = 0; i < shown; i++) {
        const diff_row *row = &report->rows.items[i];
        if (query->alive_at) table_count(&out, row->objects[FATE_STILL_ALIVE]);
        if (query->alive_at) table_size(&out, row->bytes[FATE_STILL_ALIVE]);
        for (size_t each = FATE_BORN; each <= FATE_SURVIVED; each++) table_count(&out, row->objects[each]);
        uint64_t born = row->bytes[FATE_BORN];
        uint64_t died = row->bytes[FATE_DIED];
        table_cell(&out, "%s%s", born < died ? "-" : "",
                   size_text(born < died ? died - born : born - died).text);
        table_cell(&out, "%s", row->name);
    }
    table_print(&out);
    print_rows_left(report->rows.count, shown);
}

static int compare(analysis *session) {
    const invocation *call = session->call;
    uint64_t by_holder = false;
    if (!flag_choice(call, "by", &by_holder)) return EXIT_USAGE;
    const char *from = call->operands[1] ? call->operands[1] : flag_value(call, "from");
    const char *to = call->operands[1] && call->operands[2] ? call->operands[2] : flag_value(call, "to");
    diff_query query = {.from = choose_dump(session, from, 1),
                        .to = choose_dump(session, to, source_dump_count(&session->recording)),
                        .alive_at = choose_dump(session, flag_value(call, "alive-at"), 0),
                        .by_holder = by_holder,
                        .class_pattern = session->class_pattern};
    if (query.from >= query.to) {
        error_set(&session->error, HL_INVALID, "diff needs two dumps, the earlier first");
    } else if (query.alive_at && query.alive_at < query.to) {
        error_set(&session->error, HL_INVALID,
                  "the dump to look for survivors in must be dump %u or a later one", query.to);
    }
    diff_report report = {0};
    if (session->error.status == HL_OK && diff_dumps(&report, &session->recording, &query, &session->error)) {
        end_progress();
        (session->as_json ? print_as_json : print_as_text)(session, &report, &query);
    }
    diff_free(&report);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, compare);
}

const command diff_command = {
    .name = "diff",
    .operands = "FILE [FROM [TO]]",
    .operand_count = 1,
    .optional_operands = 2,
    .needs = NEEDS_IDENTITY,
    .summary = "Count what was born, died and survived between two dumps",
    .examples = "  heaplapse diff app.lapse 2 5 --by holder\n"
                "  heaplapse diff app.lapse before after --alive-at last\n",
    .flags = (const flag[]){FLAG_FROM,
                            FLAG_TO,
                            {"alive-at", "DUMP", "Also count the born that are still in this later dump"},
                            {"by", "class|holder", "What a row is (default: class)"},
                            {"class", "PATTERN", "Only objects of these classes"},
                            {"top", "N", "List this many rows"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run};
