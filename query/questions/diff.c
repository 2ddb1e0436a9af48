#include "analysis/suspects/compare/inferred_diff.h"
#include "query/answers/parts.h"
#include "query/query.h"

#define FATE_MEMBERS                                                                      \
    NUMBER(born), NUMBER(born_bytes), NUMBER(died), NUMBER(died_bytes), NUMBER(survived), \
        NUMBER(survived_bytes), NUMBER(still_alive, OPTIONAL), NUMBER(still_alive_bytes, OPTIONAL)

static const shape row_shape = SHAPE(DiffRow, TEXT(class, OPTIONAL), TEXT(holder, OPTIONAL), FATE_MEMBERS);
static const shape diff_shape =
    SHAPE(Difference, FLAG(truncated), NUMBER(from), NUMBER(to), NUMBER(alive_at, OPTIONAL), FATE_MEMBERS,
          RECORD(classes, row_shape, LIST, OPTIONAL), RECORD(holders, row_shape, LIST, OPTIONAL),
          NUMBER(row_count), COMPARISON_MEMBERS);

static void put_counts(json_t *entry, const diff_row *row, const diff_query *wanted) {
    static const char *const keys[FATE_COUNT][2] = {{"born", "born_bytes"},
                                                    {"died", "died_bytes"},
                                                    {"survived", "survived_bytes"},
                                                    {"still_alive", "still_alive_bytes"}};
    for (size_t i = 0; i < (wanted->alive_at ? FATE_COUNT : FATE_STILL_ALIVE); i++) {
        put_number(entry, keys[i][0], row->objects[i]);
        put_number(entry, keys[i][1], row->bytes[i]);
    }
}

static void put_rows(json_t *answer, const diff_report *report, const diff_query *wanted) {
    put_counts(answer, &report->total, wanted);
    json_t *rows = put_array(answer, wanted->by_holder ? "holders" : "classes");
    for (size_t i = 0; i < report->rows.count; i++) {
        json_t *entry = append_object(rows);
        put_text(entry, wanted->by_holder ? "holder" : "class", report->rows.items[i].name);
        put_counts(entry, &report->rows.items[i], wanted);
    }
}

static bool compare(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    diff_query wanted = {.from = query_dump(asked, "from", 1),
                         .to = query_dump(asked, "to", source_dump_count(asked->recording)),
                         .alive_at = query_dump(asked, "alive-at", 0),
                         .by_holder = query_number(asked, "by", 0),
                         .class_pattern = query_text(asked, "class")};
    if (wanted.from >= wanted.to)
        error_set(&asked->error, HL_INVALID, "diff needs two dumps, the earlier first%s",
                  source_has_gaps(asked->recording) ? "; heaplapse info lists those that are kept" : "");
    if (wanted.alive_at && wanted.alive_at < wanted.to)
        error_set(&asked->error, HL_INVALID,
                  "the dump to look for survivors in must be dump %u or a later one",
                  source_number(asked->recording, wanted.to));
    diff_report report = {0};
    bool ok = asked->error.status == HL_OK && diff_dumps(&report, asked->recording, &wanted, &asked->error);
    put_dump_number(answer, "from", asked->recording, wanted.from);
    put_dump_number(answer, "to", asked->recording, wanted.to);
    if (wanted.alive_at) put_dump_number(answer, "alive_at", asked->recording, wanted.alive_at);
    if (ok) put_rows(answer, &report, &wanted);
    diff_free(&report);
    return ok;
}

static bool answer_diff(query *asked, json_t *answer) {
    if (!query_remember(asked, answer, 0, UINT64_MAX, compare)) return false;
    query_keep_top(asked, answer, query_number(asked, "by", 0) ? "holders" : "classes");
    return true;
}

/* Unless it is told which, it gives both lists. The totals are then those by class. */
static bool compare_files(query *asked, comparison *files, json_t *answer) {
    bool ok = true;
    for (uint64_t by = 2; ok && by-- > 0;) {
        if (query_number(asked, "by", by) != by) continue;
        diff_query wanted = {.by_holder = by, .class_pattern = query_text(asked, "class")};
        diff_report report;
        if ((ok = diff_infer(&report, files, &wanted, &asked->error))) put_rows(answer, &report, &wanted);
        diff_free(&report);
    }
    return ok;
}

const question diff_question = {
    .name = "diff",
    .summary = "Count what was born, died and survived between two dumps",
    .advice =
        "Use it to see what one stretch of work left behind, or to compare two HPROF files. By holder, it "
        "names the fields that gained.",
    .operands = "FILE [FROM [TO]] | HPROF HPROF",
    .paged = "classes|holders",
    .parameters = PARAMETERS(
        FROM_PARAMETER(.operand = 1), TO_PARAMETER(.operand = 2),
        PARAMETER("alive-at", TAKES_DUMP, "DUMP", "Also count the born that are still in this later dump"),
        PARAMETER("by", TAKES_CHOICE, "class|holder", "What a row is (default: class)"),
        CLASS_PARAMETER("Only objects of these classes"), TOP_PARAMETER("List this many rows")),
    .answer_shape = &diff_shape,
    .needs_identity = true,
    .answer = answer_diff,
    .compare = compare_files};
