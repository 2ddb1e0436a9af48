#include "analysis/lifetimes/lifetimes.h"
#include "base/text/pattern.h"
#include "query/query.h"

static const shape age_shape = SHAPE(AgeBand, NUMBER(age), NUMBER(alive), NUMBER(eligible), NUMBER(reached));
static const shape row_shape = SHAPE(Lifetime, TEXT(class), NUMBER(born), NUMBER(died), NUMBER(from_start),
                                     RECORD(ages, age_shape, LIST));
static const shape lifetimes_shape = SHAPE(Lifetimes, FLAG(truncated), NUMBER(from), NUMBER(to),
                                           RECORD(classes, row_shape, LIST), NUMBER(row_count));

/* It has the bands that an object born after the first dump can have reached. */
static void put_row(json_t *entry, const lifetime_row *row, uint32_t span) {
    put_text(entry, "class", row->type->name);
    put_number(entry, "born", row->born);
    put_number(entry, "died", row->born - lifetime_born_and_alive(row));
    put_number(entry, "from_start", row->from_start);
    json_t *ages = put_array(entry, "ages");
    for (size_t band = 0; band < AGE_BANDS && band_first_age(band) < span; band++) {
        json_t *age = append_object(ages);
        put_number(age, "age", band_first_age(band));
        put_number(age, "alive", row->alive[band]);
        put_number(age, "eligible", row->eligible[band]);
        put_number(age, "reached", row->reached[band]);
    }
}

static bool measure(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    uint32_t first = 0;
    uint32_t last = 0;
    lifetime_rows rows = {0};
    bool ok = query_range(asked, &first, &last) &&
              (first < last || fail(&asked->error, HL_UNANSWERABLE,
                                    "lifetimes needs two dumps or more; record for longer")) &&
              lifetimes_measure(&rows, asked->recording, first, last, &asked->error);
    put_dump_number(answer, "from", asked->recording, first);
    put_dump_number(answer, "to", asked->recording, last);
    json_t *classes = put_array(answer, "classes");
    for (size_t i = 0; ok && i < rows.count; i++)
        put_row(append_object(classes), &rows.items[i], last - first);
    array_free(&rows);
    return ok;
}

/* All classes are measured and remembered, so that the next one is answered at once. */
static bool answer_lifetimes(query *asked, json_t *answer) {
    const char *pattern = query_text(asked, "class");
    if (!query_remember(asked, answer, 0, UINT64_MAX, measure)) return false;
    if (source_has_gaps(asked->recording))
        query_remark(asked, "some dumps were dropped, and ages count only those that are kept");
    json_t *matching = json_array();
    EACH_ROW(row, answer, "classes") {
        if (!pattern || pattern_matches(pattern, text_at(row, "class")))
            append_value(matching, json_incref((json_t *)row));
    }
    put_value(answer, "classes", matching);
    query_keep_top(asked, answer, "classes");
    return true;
}

const question lifetimes_question = {
    .name = "lifetimes",
    .summary = "Show how long the objects of each class live",
    .advice = "Use it to tell objects that die late from those that never do. It needs a recording.",
    .operands = "FILE",
    .paged = "classes",
    .parameters = PARAMETERS(FROM_PARAMETER(), TO_PARAMETER(),
                             CLASS_PARAMETER("Only these classes", .applies_afterwards = true),
                             TOP_PARAMETER("List this many")),
    .answer_shape = &lifetimes_shape,
    .needs_identity = true,
    .answer = answer_lifetimes};
