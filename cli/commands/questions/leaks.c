#include "analysis/leaks/leaks.h"
#include "cli/output/call_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_LEAK = 3, FRAMES_IN_TEXT = 8, SUSPECTS_IN_TEXT = 10 };

typedef struct rates {
    double per_dump;
    double per_hour;
} rates;

static rates rates_of(const survey *seen, const series *values) {
    uint32_t first = seen->dumps[0];
    uint32_t last = seen->dumps[seen->points - 1];
    double growth = (double)series_growth(values, seen->points);
    double ms = (double)source_dump(seen->recording, last)->begin.time_ms -
                (double)source_dump(seen->recording, first)->begin.time_ms;
    return (rates){growth / (last - first), ms > 0 ? growth * 3600000 / ms : 0};
}

static uint64_t whole(double value) {
    return value < 1e18 ? (uint64_t)(value + 0.5) : (uint64_t)1e18;
}

static const hop *last_step(const suspect *leak) {
    return &leak->path.items[leak->path.count - 1];
}

/* Each takes a pass over the file. If that fails, the leak is still worth telling. */
static call_row creator_of(size_t rank, const survey *seen, const suspect *leak) {
    call_row creator = {0};
    if (rank <= SUSPECTS_IN_TEXT)
        calls_find_creator(&creator, seen->recording, leak->example, last_step(leak)->target->name,
                           &(hl_error){0});
    end_progress();
    return creator;
}

static void put_suspect(json_t *entry, size_t rank, const survey *seen, const suspect *leak) {
    put_text(entry, "class", last_step(leak)->target->name);
    put_text(entry, "holder", hop_text(&leak->holder, HOP_FULL));
    put_path(entry, &leak->path, seen->facts);
    json_t *others = put_array(entry, "other_holders");
    for (size_t i = 0; i < leak->other_holders.count; i++)
        append_text(others, hop_text(&leak->other_holders.items[i], HOP_FULL));
    put_number(entry, "retained_bytes", leak->retained_bytes);
    put_number(entry, "instances", leak->entries.at[seen->points - 1]);
    put_real(entry, "instances_per_dump", rates_of(seen, &leak->entries).per_dump);
    put_real(entry, "objects_per_dump", rates_of(seen, &leak->objects).per_dump);
    put_real(entry, "bytes_per_dump", rates_of(seen, &leak->bytes).per_dump);
    put_real(entry, "bytes_per_hour", rates_of(seen, &leak->bytes).per_hour);
    put_flag(entry, "repeats", leak->is_repeating);
    put_number(entry, "generations", leak->generations);
    put_number(entry, "example_id", leak->example);
    json_t *examples = put_array(entry, "examples");
    for (const leak_example *each = leak->examples; each < leak->examples + leak->example_count; each++) {
        json_t *row = append_object(examples);
        put_number(row, "id", each->id);
        put_text(row, "key", each->key_node ? each->key : NULL);
        put_text(row, "value", each->value);
    }
    call_row creator = creator_of(rank, seen, leak);
    put_creator(entry, seen->recording, &creator);
    put_stack(entry, leak->site);
    put_number(entry, "samples", leak->samples);
    json_t *history = put_array(entry, "history");
    for (size_t point = 0; point < seen->points; point++) {
        json_t *row = append_object(history);
        put_number(row, "dump", seen->dumps[point]);
        put_number(row, "instances", leak->entries.at[point]);
        put_number(row, "objects", leak->objects.at[point]);
        put_number(row, "bytes", leak->bytes.at[point]);
    }
}

static bool is_sampled(const source *recording) {
    const char *sampling = summary_property(&recording->summary, "alloc");
    return *sampling && strcmp(sampling, "off") != 0;
}

/* At least as far as the program's own code. */
static size_t frames_to_show(const hl_frame *site) {
    size_t count = 1;
    for (; site && is_jdk_name(site->class_name); site = site->caller) count++;
    return site && count > FRAMES_IN_TEXT ? count : FRAMES_IN_TEXT;
}

static void print_suspect(size_t rank, const survey *seen, const suspect *leak) {
    size_t last = seen->points - 1;
    rates bytes = rates_of(seen, &leak->bytes);
    print_line("%zu. %s", rank, folded_text(&leak->path, seen->facts));
    if (leak->is_repeating) {
        print_line("   Repeats       the same %s, from %s to %s times", last_step(leak)->target->name,
                   grouped_text(leak->entries.at[0]).text, grouped_text(leak->entries.at[last]).text);
    } else if (leak->is_one_buffer) {
        print_line("   Grows         %s, from %s to %s", last_step(leak)->target->name,
                   size_text(leak->bytes.at[0]).text, size_text(leak->bytes.at[last]).text);
    } else {
        print_line("   Accumulates   %s, from %s to %s, born in %u different dumps",
                   last_step(leak)->target->name, grouped_text(leak->entries.at[0]).text,
                   grouped_text(leak->entries.at[last]).text, leak->generations);
    }
    print_line("   Held by       %s", hop_text(&leak->holder, HOP_FULL));
    for (size_t i = 0; i < leak->other_holders.count; i++)
        print_line("   Also through  %s", hop_text(&leak->other_holders.items[i], HOP_FULL));
    print_line("   Growth        %s a dump, %s an hour", size_text(whole(bytes.per_dump)).text,
               size_text(whole(bytes.per_hour)).text);
    print_line("   Retains       %s", size_text(leak->retained_bytes).text);
    print_line("   Example       object %" PRIu64, leak->example);
    for (const leak_example *each = leak->examples; each < leak->examples + leak->example_count; each++) {
        bool has_key = each->key_node != 0 && each->key_node != each->node;
        print_line("   %-13s %s%s%s", each == leak->examples ? "Such as" : "", has_key ? each->key : "",
                   has_key ? " => " : "", each->value);
    }
    call_row creator = creator_of(rank, seen, leak);
    print_creator("   Created by    ", seen->recording, &creator);
    if (!leak->site && is_sampled(seen->recording))
        print_line("   Allocated     in no sample; a smaller --alloc takes more");
    if (!leak->site) return;
    print_line("   Allocated     in %" PRIu64 " of %" PRIu64 " sample%s", leak->site_samples, leak->samples,
               plural(leak->samples));
    print_stack("     ", leak->site, frames_to_show(leak->site));
}

static void print_as_text(const leak_report *report, const leak_query *query) {
    const survey *seen = &report->seen;
    if (report->found == 0) {
        print_line(
            "No leak: nothing grew steadily over dumps %u to %u. heaplapse diff shows what grew at all.",
            query->first_dump, query->last_dump);
        return;
    }
    print_line("%zu suspect%s in dumps %u to %u", report->found, plural(report->found), query->first_dump,
               query->last_dump);
    for (size_t i = 0; i < report->suspects.count; i++) {
        putchar('\n');
        print_suspect(i + 1, seen, &report->suspects.items[i]);
    }
    print_rows_left(report->found, report->suspects.count);
    if (is_sampled(seen->recording)) return;
    putchar('\n');
    print_line("Record with --alloc 512k to see where they are made, on JDK 11 or later.");
}

static void print_as_json(const analysis *session, const leak_report *report, const leak_query *query,
                          bool has_enough) {
    json_t *document = analysis_document(session);
    put_flag(document, "enough_dumps", has_enough);
    put_number(document, "from", query->first_dump);
    put_number(document, "to", query->last_dump);
    json_t *suspects = put_array(document, "suspects");
    for (size_t i = 0; i < report->suspects.count; i++)
        put_suspect(append_object(suspects), i + 1, &report->seen, &report->suspects.items[i]);
    print_json(document);
}

/* A check that could not look must not pass. */
static int report_too_few(analysis *session, const leak_query *query) {
    uint32_t count = query->last_dump ? query->last_dump - query->first_dump + 1 : 0;
    if (session->as_json) print_as_json(session, &(leak_report){0}, query, false);
    (session->as_json ? say : print_line)("Too few dumps to tell a leak from a warm-up: %u of the %d needed. "
                                          "Record for longer, or with a shorter interval.",
                                          count, LEAST_POINTS);
    return flag_value(session->call, "check") ? EXIT_FAILED : EXIT_DONE;
}

static bool names_a_class(analysis *session) {
    const source *recording = &session->recording;
    bool *is_matched = source_match_classes(recording, session->class_pattern, &session->error);
    bool has_match = is_matched && memchr(is_matched, true, recording->classes.count + 1);
    free(is_matched);
    return has_match ||
           fail(&session->error, HL_INVALID,
                "no class matches '%.200s'; a package is written as in com.shop.*", session->class_pattern);
}

static int find_leaks(analysis *session) {
    const invocation *call = session->call;
    const char *least_bytes = flag_value(call, "min-bytes");
    leak_query query = {.class_pattern = session->class_pattern,
                        .top = rows_to_show(session, SIZE_MAX, SUSPECTS_IN_TEXT)};
    if (least_bytes && !parse_size(least_bytes, &query.least_bytes)) {
        return usage_error(call, "option '--min-bytes' takes a size such as 100k or 5m, not '%s'",
                           least_bytes);
    }
    if (!flag_number(call, "min-objects", UINT64_MAX, &query.least_objects)) return EXIT_USAGE;
    if (source_dump_count(&session->recording) == 0) return report_too_few(session, &query);
    if (!choose_range(session, &query.first_dump, &query.last_dump)) return EXIT_FAILED;
    if (query.last_dump - query.first_dump + 1 < LEAST_POINTS) return report_too_few(session, &query);

    if (query.class_pattern && flag_value(call, "check") && !names_a_class(session)) return EXIT_FAILED;
    leak_report report;
    if (leaks_find(&report, &session->recording, &query, &session->error)) {
        end_progress();
        if (session->as_json) print_as_json(session, &report, &query, true);
        if (!session->as_json) print_as_text(&report, &query);
    }
    int status = report.found > 0 && flag_value(call, "check") ? EXIT_LEAK : EXIT_DONE;
    leaks_free(&report);
    return status;
}

static int run(const invocation *call) {
    return run_analysis(call, find_leaks);
}

const command leaks_command = {
    .name = "leaks",
    .operands = "FILE",
    .operand_count = 1,
    .needs = NEEDS_IDENTITY,
    .summary = "Find what keeps growing, who holds it and where it was made",
    .examples = "  heaplapse leaks app.lapse\n"
                "  heaplapse leaks app.lapse --from warmed-up --check --min-bytes 1m\n",
    .flags = (const flag[]){FLAG_FROM,
                            FLAG_TO,
                            {"check", NULL, "Exit with status 3 if there is a suspect"},
                            {"min-bytes", "SIZE", "Leave out what grew by less over the whole range"},
                            {"min-objects", "N", "Leave out what grew by fewer objects"},
                            {"class", "PATTERN", "Only suspects with such a class on their path"},
                            {"top", "N", "List only this many"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run};
