#include "analysis/histogram/histogram.h"
#include "base/text/pattern.h"
#include "query/query.h"

static const shape row_shape = SHAPE(
    ClassRow, TEXT(class), NUMBER(objects), NUMBER(bytes), NUMBER(new), NUMBER(survived), NUMBER(returned),
    NUMBER(died), NUMBER(class_object_id), NUMBER(loader_id), TEXT(loader_class, NULLABLE),
    FLAG(name_is_shared, OPTIONAL), NUMBER(unreached_objects, OPTIONAL), NUMBER(unreached_bytes, OPTIONAL));
static const shape histogram_shape =
    SHAPE(Histogram, FLAG(truncated), NUMBER(dump), NUMBER(objects), NUMBER(bytes), NUMBER(new), NUMBER(died),
          FLAG(scanned), RECORD(classes, row_shape, LIST), NUMBER(row_count));

static const char *name_of(const histogram_row *row) {
    return row->type ? row->type->name : "(classes loaded after the walk)";
}

static void put_row(json_t *entry, const histogram_row *row, bool is_scanned) {
    put_text(entry, "class", name_of(row));
    put_number(entry, "objects", row->counts.objects);
    put_number(entry, "bytes", row->counts.bytes);
    put_number(entry, "new", row->counts.born);
    put_number(entry, "survived", row->counts.objects - row->counts.born);
    put_number(entry, "returned", row->counts.returned);
    put_number(entry, "died", row->counts.died);
    put_number(entry, "class_object_id", row->type ? row->type->object : 0);
    put_number(entry, "loader_id", row->type ? row->type->loader : 0);
    put_text(entry, "loader_class",
             row->type && row->type->loader_class ? row->type->loader_class->name : NULL);
    if (row->name_is_shared) put_flag(entry, "name_is_shared", true);
    if (!is_scanned) return;
    put_number(entry, "unreached_objects", row->unreached_objects);
    put_number(entry, "unreached_bytes", row->unreached_bytes);
}

static void put_histogram(const query *asked, json_t *answer, histogram *result, const hl_dump_end *dump) {
    const char *pattern = query_text(asked, "class");
    histogram_order order = (histogram_order)query_number(asked, "sort", BY_BYTES);
    histogram_sort(result, order);
    put_number(answer, "dump", dump->number);
    put_number(answer, "objects", dump->counts.objects);
    put_number(answer, "bytes", dump->counts.bytes);
    put_number(answer, "new", dump->counts.born);
    put_number(answer, "died", dump->counts.died);
    put_flag(answer, "scanned", dump->scanned);
    json_t *classes = put_array(answer, "classes");
    for (size_t i = 0; i < result->rows.count; i++) {
        const histogram_row *row = &result->rows.items[i];
        if (!pattern || pattern_matches(pattern, name_of(row)))
            put_row(append_object(classes), row, dump->scanned);
    }
    query_keep_top(asked, answer, "classes");
    if (pattern && json_array_size(classes) == 0)
        query_remark(asked, "no class is called '%s'; * stands for any part of a name", pattern);
    if (order == BY_UNREACHED && !dump->scanned)
        query_remark(asked, "this dump has no unreached objects: record with --scan full");
}

static bool answer_histogram(query *asked, json_t *answer) {
    uint32_t dump = query_chosen_dump(asked);
    histogram result = {0};
    hl_listener listener = histogram_listener(&result);
    bool ok = dump != 0 && source_check(asked->recording, dump, dump, &asked->error) &&
              source_play(asked->recording, dump, dump, &listener, &asked->error);
    if (ok) put_histogram(asked, answer, &result, &source_dump(asked->recording, dump)->end);
    histogram_free(&result);
    return ok;
}

const question histogram_question = {
    .name = "histogram",
    .summary = "List a dump's objects by class, with births and deaths since the dump before",
    .advice = "Use it for a quick look at which classes fill a dump. It does not say who holds them.",
    .operands = "FILE",
    .paged = "classes",
    .parameters = PARAMETERS(DUMP_PARAMETER, TOP_PARAMETER("List only this many classes"),
                             PARAMETER("sort", TAKES_CHOICE, "bytes|objects|new|died|growth|unreached",
                                       "What comes first (default: bytes)"),
                             CLASS_PARAMETER("List only these classes; * stands for any characters")),
    .answer_shape = &histogram_shape,
    .needs_totals = true,
    .is_light = is_always_light,
    .answer = answer_histogram};
