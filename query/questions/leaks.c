#include "analysis/suspects/compare/inferred_leaks.h"
#include "query/answers/suspect_parts.h"
#include "query/query.h"

#include <math.h>

/* A suspect's creator costs a pass over the calls. */
enum { SUSPECTS_WITH_CREATOR = 10 };

static const shape keys_shape = SHAPE(KeyCounts, NUMBER(kept), NUMBER(added), NUMBER(removed));
static const shape point_shape =
    SHAPE(SuspectAtDump, NUMBER(dump), NUMBER(instances), NUMBER(objects), NUMBER(bytes));
static const shape suspect_shape =
    SHAPE(Suspect, SUSPECT_MEMBERS, TEXT(severity, .words = "low|medium|high"), NUMBER(grown_bytes),
          NUMBER(native_grown_bytes), NUMBER(instances), NUMBER(instances_per_dump), NUMBER(objects_per_dump),
          NUMBER(bytes_per_dump), NUMBER(bytes_per_hour), FLAG(repeats), FLAG(grows_in_size),
          NUMBER(generations), RECORD(keys, keys_shape, OPTIONAL), RECORD(creator, creator_shape, OPTIONAL),
          TEXT(allocation_stack, LIST), NUMBER(samples), NUMBER(samples_at_stack),
          RECORD(history, point_shape, LIST));
static const shape holder_shape =
    SHAPE(HolderGrowth, TEXT(holder), TEXT(class, NULLABLE), TEXT(judgement, WORDS(JUDGEMENTS)),
          NUMBER(grown_bytes), NUMBER(native_grown_bytes));
static const shape resource_shape =
    SHAPE(ResourceCourse, TEXT(resource, WORDS(RESOURCES)), NUMBER(first), NUMBER(last), FLAG(is_rising),
          NUMBER(limit, OPTIONAL), NUMBER(exhausted_in_ms, OPTIONAL));
static const shape cleaned_shape = SHAPE(CleanedClass, TEXT(class), NUMBER(objects));
static const shape leaks_shape =
    SHAPE(Leaks, FLAG(truncated), TEXT(verdict, .words = "leak|growing|steady|unknown"), FLAG(enough_dumps),
          NUMBER(dumps_needed), FLAG(is_sampled), NUMBER(from), NUMBER(to), NUMBER(dump_count),
          NUMBER(duration_ms), NUMBER(grown_bytes), NUMBER(unexplained_bytes), FLAG(is_accepted),
          RECORD(holders, holder_shape, LIST), RECORD(resources, resource_shape, LIST),
          RECORD(with_cleaners, cleaned_shape, LIST), RECORD(suspects, suspect_shape, LIST),
          NUMBER(row_count), NUMBER(out_of_memory_dump, OPTIONAL), FLAG(fails_check), COMPARISON_MEMBERS);

static void put_rates(json_t *entry, const survey *taken, const suspect *leak) {
    const points *at = &taken->points;
    double dumps = source_number(taken->recording, at->dumps[at->count - 1]) -
                   source_number(taken->recording, at->dumps[0]);
    double bytes = fmax(0, series_change(&leak->bytes, at));
    put_real(entry, "instances_per_dump", fmax(0, series_change(&leak->entries, at)) / dumps);
    put_real(entry, "objects_per_dump", fmax(0, series_change(&leak->objects, at)) / dumps);
    put_real(entry, "bytes_per_dump", bytes / dumps);
    put_real(entry, "bytes_per_hour", bytes * 3600000 / series_last(&at->ms, at));
}

static void put_keys(json_t *entry, key_counts keys) {
    if (keys.kept + keys.added == 0) return;
    json_t *counts = put_object(entry, "keys");
    put_number(counts, "kept", keys.kept);
    put_number(counts, "added", keys.added);
    put_number(counts, "removed", keys.removed);
}

static void put_history(json_t *rows, const survey *taken, const suspect *leak) {
    const points *at = &taken->points;
    for (size_t point = 0; point < at->count; point++) {
        json_t *row = append_object(rows);
        put_dump_number(row, "dump", taken->recording, at->dumps[point]);
        put_whole(row, "instances", leak->entries.at[point]);
        put_whole(row, "objects", leak->objects.at[point]);
        put_whole(row, "bytes", leak->bytes.at[point]);
    }
}

static bool put_suspect(json_t *entry, bool with_creator, const survey *taken, const suspect *leak,
                        hl_error *error) {
    const char *type = leak->path.items[leak->path.count - 1].target->name;
    put_suspect_members(entry, taken, leak);
    put_text(entry, "severity", (const char *[]){"low", "medium", "high"}[leak->severity]);
    put_whole(entry, "grown_bytes", leak->grown_bytes);
    put_whole(entry, "native_grown_bytes", leak->native_grown_bytes);
    put_whole(entry, "instances", series_last(&leak->entries, &taken->points));
    put_rates(entry, taken, leak);
    put_flag(entry, "repeats", leak->form == BY_REPEATS);
    put_flag(entry, "grows_in_size", leak->form == BY_REPEATS || leak->form == BY_SIZE);
    put_number(entry, "generations", leak->generations);
    put_keys(entry, leak->keys);
    /* If the calls are damaged, the leak is still worth telling. */
    call_row creator = {0};
    hl_error fault = {0};
    if (with_creator && !calls_find_creator(&creator, taken->recording, leak->example_id, type, &fault) &&
        fault.status != HL_DAMAGED)
        *error = fault;
    put_creator(entry, taken->recording, &creator);
    put_stack(entry, leak->site);
    put_number(entry, "samples", leak->samples);
    put_number(entry, "samples_at_stack", leak->site_samples);
    put_history(put_array(entry, "history"), taken, leak);
    return error->status == HL_OK;
}

static void put_sum(json_t *answer, const leak_report *report, const points *at) {
    double left = series_change(&report->outlook.of[HEAP].values, at);
    json_t *rows = put_array(answer, "holders");
    for (const holder_growth *each = report->holders.items;
         each < report->holders.items + report->holders.count; each++) {
        json_t *row = append_object(rows);
        if (each->name) {
            put_text(row, "holder", each->name);
        } else if (each->threads) {
            put_threads(row, "holder", each->threads);
        } else if (each->type && each->holder.start != FROM_SETTLED_CLASS) {
            put_hop(row, "holder", &each->holder, HOP_FULL);
        } else {
            put_text(row, "holder", each->type ? "(loaded classes)" : "(weak references only)");
        }
        put_text(row, "class", each->type ? each->type->name : NULL);
        put_text(row, "judgement", (const char *[]){JUDGEMENTS(WORD_OF)}[each->judged]);
        put_whole(row, "grown_bytes", each->grown_bytes);
        put_whole(row, "native_grown_bytes", each->native_grown_bytes);
        left -= each->grown_bytes;
    }
    put_whole(answer, "unexplained_bytes", left);
}

static void put_outlook(json_t *answer, const leak_report *report, const points *at) {
    json_t *rows = put_array(answer, "resources");
    for (resource what = HEAP; what < RESOURCE_COUNT; what++) {
        const resource_course *each = &report->outlook.of[what];
        if (!each->is_known) continue;
        json_t *row = append_object(rows);
        put_text(row, "resource", (const char *[]){RESOURCES(WORD_OF)}[what]);
        put_whole(row, "first", each->values.at[0]);
        put_whole(row, "last", series_last(&each->values, at));
        put_flag(row, "is_rising", each->is_rising);
        if (each->limit > 0) put_whole(row, "limit", each->limit);
        if (each->ms_left < 0x1p53) put_whole(row, "exhausted_in_ms", each->ms_left);
    }
    rows = put_array(answer, "with_cleaners");
    for (size_t i = 0; i < MOST_CLEANED_CLASSES && report->cleaned[i].type; i++) {
        json_t *row = append_object(rows);
        put_text(row, "class", report->cleaned[i].type->name);
        put_number(row, "objects", report->cleaned[i].objects);
    }
}

static bool put_report(json_t *answer, const leak_report *report, const survey *taken, hl_error *error) {
    put_text(answer, "verdict", (const char *[]){"steady", "growing", "leak"}[report->verdict]);
    put_flag(answer, "is_accepted", report->is_accepted);
    put_whole(answer, "duration_ms", series_last(&taken->points.ms, &taken->points));
    put_sum(answer, report, &taken->points);
    put_outlook(answer, report, &taken->points);
    json_t *suspects = put_array(answer, "suspects");
    bool ok = true;
    for (size_t i = 0; ok && i < report->suspects.count; i++)
        ok = put_suspect(append_object(suspects), i < SUSPECTS_WITH_CREATOR && taken == &report->taken, taken,
                         &report->suspects.items[i], error);
    put_number(answer, "row_count", report->found);
    return ok;
}

static acceptance acceptance_of(const query *asked) {
    return (acceptance){query_number(asked, "min-bytes", 0), query_number(asked, "min-objects", 0),
                        query_text(asked, "class"), query_text(asked, "ignore")};
}

static bool find_leaks(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    leak_query wanted = {.accepted = acceptance_of(asked)};
    query_range(asked, &wanted.first_dump, &wanted.last_dump);
    leak_report report;
    bool ok = leaks_find(&report, asked->recording, &wanted, &asked->error) &&
              put_report(answer, &report, &report.taken, &asked->error);
    leaks_free(&report);
    return ok;
}

/* What can be said without looking at any object. */
static void put_range(json_t *answer, const source *recording, uint32_t first, uint32_t last) {
    static const dump_summary none;
    const dump_summary *from = first ? source_dump(recording, first) : &none;
    const dump_summary *to = last ? source_dump(recording, last) : &none;
    double grown = (double)to->end.counts.bytes - (double)from->end.counts.bytes;
    put_dump_number(answer, "from", recording, first);
    put_dump_number(answer, "to", recording, last);
    put_number(answer, "dump_count", last ? last - first + 1 : 0);
    put_whole(answer, "duration_ms", fmax(0, (double)to->begin.time_ms - (double)from->begin.time_ms));
    put_whole(answer, "grown_bytes", grown);
    put_whole(answer, "unexplained_bytes", grown);
    put_flag(answer, "is_accepted", false);
    for (uint32_t dump = first; dump != 0 && dump <= last; dump++) {
        if (strcmp(source_dump(recording, dump)->begin.trigger, "oom") == 0)
            put_dump_number(answer, "out_of_memory_dump", recording, dump);
    }
    put_array(answer, "holders");
    put_array(answer, "resources");
    put_array(answer, "with_cleaners");
    put_array(answer, "suspects");
}

/* A check that looks at nothing must not pass. */
static bool names_a_class(query *asked, const source *recording, const char *pattern) {
    bool *is_matched = source_match_classes(recording, pattern, &asked->error);
    bool has_match = is_matched && memchr(is_matched, true, (size_t)source_class_count(recording) + 1);
    free(is_matched);
    return has_match || fail(&asked->error, HL_NOT_FOUND,
                             "no class matches '%.200s'; a package is written as in com.shop.*", pattern);
}

/* Growth that ended with memory running out fails too, even if no holder is to blame. */
static void put_check(json_t *answer) {
    bool grows = strcmp(text_at(answer, "verdict"), "growing") == 0 && !flag_at(answer, "is_accepted");
    put_flag(answer, "fails_check",
             number_at(answer, "row_count") > 0 || (grows && has_member(answer, "out_of_memory_dump")));
}

static bool answer_leaks(query *asked, json_t *answer) {
    uint32_t first = 0;
    uint32_t last = 0;
    if (source_dump_count(asked->recording) > 0 && !query_range(asked, &first, &last)) return false;
    const char *sampling = summary_property(&asked->recording->summary, "alloc");
    bool has_enough = last - first + 1 >= LEAST_POINTS;
    put_text(answer, "verdict", "unknown");
    put_flag(answer, "enough_dumps", has_enough);
    put_number(answer, "dumps_needed", LEAST_POINTS);
    put_flag(answer, "is_sampled", *sampling && strcmp(sampling, "off") != 0);
    put_range(answer, asked->recording, first, last);
    const char *pattern = query_text(asked, "class");
    if (has_enough &&
        ((pattern && query_text(asked, "check") && !names_a_class(asked, asked->recording, pattern)) ||
         !query_remember(asked, answer, 0, MOST_SUSPECTS, find_leaks)))
        return false;
    query_keep_top(asked, answer, "suspects");
    put_check(answer);
    return true;
}

static bool compare_for_leaks(query *asked, comparison *files, json_t *answer) {
    acceptance accepted = acceptance_of(asked);
    const survey *taken = &files->last.taken;
    leak_report report = {0};
    put_flag(answer, "enough_dumps", true);
    put_number(answer, "dumps_needed", LEAST_POINTS);
    put_flag(answer, "is_sampled", false);
    put_number(answer, "dump_count", files->points.count);
    bool ok = (!accepted.class_pattern || names_a_class(asked, taken->recording, accepted.class_pattern)) &&
              leaks_infer(&report, files, &accepted, &asked->error) &&
              put_report(answer, &report, taken, &asked->error);
    put_whole(answer, "grown_bytes", series_change(&report.outlook.of[HEAP].values, &files->points));
    if (ok) put_check(answer);
    leaks_free(&report);
    return ok;
}

const question leaks_question = {
    .name = "leaks",
    .summary = "Find what keeps growing, who holds it and where it was made",
    .advice =
        "Start here with a recording of four dumps or more, or with several HPROF files of one program. "
        "Only the verdict steady means that nothing grows. Then give a suspect's example_id to path or "
        "object.",
    .operands = "FILE | HPROF HPROF...",
    .paged = "suspects",
    .parameters = PARAMETERS(
        FROM_PARAMETER(), TO_PARAMETER(),
        SWITCH("check", "Exit with status 3 if there is a suspect", .applies_afterwards = true),
        PARAMETER("min-bytes", TAKES_SIZE, "SIZE", "Leave out what grew by less over the whole range"),
        PARAMETER("min-objects", TAKES_COUNT, "N", "Leave out what grew by fewer objects"),
        CLASS_PARAMETER("Only suspects with such a class on their path"),
        PARAMETER("ignore", TAKES_TEXT, "PATTERN",
                  "Accept the growth of such a field or class; may be repeated"),
        TOP_PARAMETER("List only this many")),
    .answer_shape = &leaks_shape,
    .needs_identity = true,
    .answer = answer_leaks,
    .compare = compare_for_leaks};
