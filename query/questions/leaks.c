#include "analysis/leaks/leaks.h"
#include "query/answers/parts.h"
#include "query/query.h"

/* Each suspect costs a search of the last dump, and its creator a pass over the calls. */
enum { FIRST_SUSPECTS = 10 };

static const shape example_shape =
    SHAPE(Example, NUMBER(id), NUMBER(key_id, OPTIONAL), TEXT(key, NULLABLE), TEXT(value));
static const shape point_shape =
    SHAPE(SuspectAtDump, NUMBER(dump), NUMBER(instances), NUMBER(objects), NUMBER(bytes));
static const shape suspect_shape =
    SHAPE(Suspect, TEXT(class), TEXT(holder), PATH_MEMBERS, TEXT(other_holders, LIST), NUMBER(retained_bytes),
          NUMBER(instances), NUMBER(instances_per_dump), NUMBER(objects_per_dump), NUMBER(bytes_per_dump),
          NUMBER(bytes_per_hour), FLAG(repeats), FLAG(grows_in_size), NUMBER(generations), NUMBER(example_id),
          RECORD(examples, example_shape, LIST), RECORD(creator, creator_shape, OPTIONAL),
          TEXT(allocation_stack, LIST), NUMBER(samples), NUMBER(samples_at_stack),
          RECORD(history, point_shape, LIST));
static const shape leaks_shape =
    SHAPE(Leaks, FLAG(truncated), FLAG(enough_dumps), NUMBER(dumps_needed), FLAG(is_sampled), NUMBER(from),
          NUMBER(to), RECORD(suspects, suspect_shape, LIST), NUMBER(row_count));

static void put_rates(json_t *entry, const survey *seen, const suspect *leak) {
    uint32_t first = seen->dumps[0];
    uint32_t last = seen->dumps[seen->points - 1];
    double ms = (double)source_dump(seen->recording, last)->begin.time_ms -
                (double)source_dump(seen->recording, first)->begin.time_ms;
    double bytes = (double)series_growth(&leak->bytes, seen->points);
    put_real(entry, "instances_per_dump",
             (double)series_growth(&leak->entries, seen->points) / (last - first));
    put_real(entry, "objects_per_dump", (double)series_growth(&leak->objects, seen->points) / (last - first));
    put_real(entry, "bytes_per_dump", bytes / (last - first));
    put_real(entry, "bytes_per_hour", ms > 0 ? bytes * 3600000 / ms : 0);
}

static void put_examples(json_t *rows, const survey *seen, const suspect *leak) {
    for (const leak_example *each = leak->examples; each < leak->examples + leak->example_count; each++) {
        json_t *row = append_object(rows);
        put_number(row, "id", each->id);
        if (each->key_node) put_number(row, "key_id", graph_id(seen->last->heap, each->key_node));
        put_text(row, "key", each->key_node ? each->key : NULL);
        put_text(row, "value", each->value);
    }
}

static bool put_suspect(json_t *entry, bool with_creator, const survey *seen, const suspect *leak,
                        hl_error *error) {
    const char *type = leak->path.items[leak->path.count - 1].target->name;
    put_text(entry, "class", type);
    put_hop(entry, "holder", &leak->holder, HOP_FULL);
    put_path(entry, &leak->path, seen->facts);
    json_t *others = put_array(entry, "other_holders");
    for (size_t i = 0; i < leak->other_holders.count; i++)
        put_hop(others, NULL, &leak->other_holders.items[i], HOP_FULL);
    put_number(entry, "retained_bytes", leak->retained_bytes);
    put_number(entry, "instances", leak->entries.at[seen->points - 1]);
    put_rates(entry, seen, leak);
    put_flag(entry, "repeats", leak->is_repeating);
    put_flag(entry, "grows_in_size", leak->is_one_buffer);
    put_number(entry, "generations", leak->generations);
    put_number(entry, "example_id", leak->example);
    put_examples(put_array(entry, "examples"), seen, leak);
    /* If the calls are damaged, the leak is still worth telling. */
    call_row creator = {0};
    hl_error fault = {0};
    if (with_creator && !calls_find_creator(&creator, seen->recording, leak->example, type, &fault) &&
        fault.status != HL_DAMAGED)
        *error = fault;
    put_creator(entry, seen->recording, &creator);
    put_stack(entry, leak->site);
    put_number(entry, "samples", leak->samples);
    put_number(entry, "samples_at_stack", leak->site_samples);
    json_t *history = put_array(entry, "history");
    for (size_t point = 0; point < seen->points; point++) {
        json_t *row = append_object(history);
        put_number(row, "dump", seen->dumps[point]);
        put_number(row, "instances", leak->entries.at[point]);
        put_number(row, "objects", leak->objects.at[point]);
        put_number(row, "bytes", leak->bytes.at[point]);
    }
    return error->status == HL_OK;
}

static bool find_suspects(query *asked, json_t *answer, uint64_t top) {
    leak_query wanted = {.least_bytes = query_number(asked, "min-bytes", 0),
                         .least_objects = query_number(asked, "min-objects", 0),
                         .class_pattern = query_text(asked, "class"),
                         .top = top};
    query_range(asked, &wanted.first_dump, &wanted.last_dump);
    leak_report report;
    bool ok = leaks_find(&report, asked->recording, &wanted, &asked->error);
    json_t *suspects = put_array(answer, "suspects");
    for (size_t i = 0; ok && i < report.suspects.count; i++)
        ok = put_suspect(append_object(suspects), i < FIRST_SUSPECTS, &report.seen, &report.suspects.items[i],
                         &asked->error);
    put_number(answer, "row_count", report.found);
    leaks_free(&report);
    return ok;
}

/* A check that looks at nothing must not pass. */
static bool names_a_class(query *asked, const char *pattern) {
    bool *is_matched = source_match_classes(asked->recording, pattern, &asked->error);
    bool has_match = is_matched && memchr(is_matched, true, (size_t)source_class_count(asked->recording) + 1);
    free(is_matched);
    return has_match || fail(&asked->error, HL_NOT_FOUND,
                             "no class matches '%.200s'; a package is written as in com.shop.*", pattern);
}

static bool answer_leaks(query *asked, json_t *answer) {
    uint32_t first = 0;
    uint32_t last = 0;
    if (source_dump_count(asked->recording) > 0 && !query_range(asked, &first, &last)) return false;
    const char *sampling = summary_property(&asked->recording->summary, "alloc");
    bool has_enough = last - first + 1 >= LEAST_POINTS;
    put_flag(answer, "enough_dumps", has_enough);
    put_number(answer, "dumps_needed", LEAST_POINTS);
    put_flag(answer, "is_sampled", *sampling && strcmp(sampling, "off") != 0);
    put_number(answer, "from", first);
    put_number(answer, "to", last);
    put_array(answer, "suspects");
    const char *pattern = query_text(asked, "class");
    if (has_enough && ((pattern && query_text(asked, "check") && !names_a_class(asked, pattern)) ||
                       !query_remember(asked, answer, 0, FIRST_SUSPECTS, find_suspects)))
        return false;
    bool wants_more = number_at(answer, "row_count") > FIRST_SUSPECTS &&
                      query_number(asked, "top", UINT64_MAX) > FIRST_SUSPECTS;
    if (wants_more && !query_remember(asked, answer, 0, MOST_SUSPECTS, find_suspects)) return false;
    query_keep_top(asked, answer, "suspects");
    return true;
}

const question leaks_question = {
    .name = "leaks",
    .summary = "Find what keeps growing, who holds it and where it was made",
    .operands = "FILE",
    .parameters = PARAMETERS(
        FROM_PARAMETER(), TO_PARAMETER(),
        SWITCH("check", "Exit with status 3 if there is a suspect", .applies_afterwards = true),
        PARAMETER("min-bytes", TAKES_SIZE, "SIZE", "Leave out what grew by less over the whole range"),
        PARAMETER("min-objects", TAKES_COUNT, "N", "Leave out what grew by fewer objects"),
        CLASS_PARAMETER("Only suspects with such a class on their path"),
        TOP_PARAMETER("List only this many")),
    .answer_shape = &leaks_shape,
    .needs_identity = true,
    .answer = answer_leaks};
