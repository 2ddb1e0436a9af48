#include "base/text/text.h"
#include "cli/output/call_output.h"

#include <stdio.h>
#include <string.h>

enum { SKIPPED_IN_TEXT = 5 };

static const char *const part_flags[CALL_PARTS] = {"caller-class",  "caller-id", "caller-method-class",
                                                   "caller-method", "class",     "id",
                                                   "method-class",  "method"};

static bool read_grouping(const invocation *call, unsigned *grouped) {
    const char *list = flag_value(call, "by");
    *grouped = list ? 0 : NAME_PARTS;
    for (const char *at = list; at && *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ", "), at);
        nearest_word nearest = {.typed = word};
        size_t part = 0;
        for (; part < CALL_PARTS && strcmp(word, part_flags[part]) != 0 &&
               strcmp(word, call_part_keys[part]) != 0;
             part++)
            nearest_word_offer(&nearest, part_flags[part]);
        if (part == CALL_PARTS) {
            usage_error(call, "option '--by' has no part '%s'; did you mean '%s'?", word, nearest.best);
            return false;
        }
        *grouped |= 1U << part;
    }
    if (flag_value(call, "instances")) *grouped |= ID_PARTS;
    return true;
}

static bool read_query(const analysis *session, call_query *query) {
    const invocation *call = session->call;
    for (size_t part = 0; part < CALL_PARTS; part++) {
        const char *text = flag_value(call, part_flags[part]);
        if (!(1 << part & ID_PARTS)) query->patterns[part] = text;
        if (!(1 << part & ID_PARTS) || !text || strcmp(text, "*") == 0) continue;
        query->ids[part] = parse_id(session, text);
        if (query->ids[part] == 0) return false;
    }
    const char *involved = flag_value(call, "involving");
    if (involved && !parse_count(involved + (*involved == '#'), &query->involved_id))
        query->involved_class = involved;
    query->only_constructions = flag_value(call, "constructions");
    query->only_inherited = flag_value(call, "inherited");
    query->parts_overloads = flag_value(call, "descriptors");
    return read_grouping(call, &query->grouped);
}

static bool choose_dumps(analysis *session, call_query *query) {
    const char *dump = flag_value(session->call, "dump");
    bool only_change = flag_value(session->call, "change");
    query->last_dump =
        dump || only_change ? choose_dump(session, dump, source_dump_count(&session->recording)) : TO_THE_END;
    query->first_dump = only_change ? query->last_dump : 1;
    return query->last_dump != 0;
}

static void print_remarks(const source *recording, uint64_t folded) {
    if (folded > 0)
        print_line("The instances of %s call%s are folded into their classes, whose counts are exact. Record "
                   "with a higher --max-call-detail to tell them apart.",
                   grouped_text(folded).text, plural(folded));
    size_t skipped = 0;
    for (size_t i = 0; i < recording->call_methods.count; i++) {
        const hl_call_method *method = recording->call_methods.items[i];
        if (*method->skipped && skipped++ < SKIPPED_IN_TEXT)
            print_line("Not traced: %s.%s, since %s.", method->owner->name, method->name, method->skipped);
    }
    if (skipped > SKIPPED_IN_TEXT)
        print_line("--json lists %zu more that were not traced.", skipped - SKIPPED_IN_TEXT);
}

static void report(const analysis *session, const call_query *query, const call_answer *answer,
                   const call_census *census) {
    end_progress();
    if (session->as_json) {
        json_t *document = analysis_document(session);
        if (query->last_dump != TO_THE_END) put_number(document, "dump", query->last_dump);
        if (census->lists_objects) put_number(document, "folded", answer->folded);
        if (!census->lists_objects) put_calls(document, session, answer, query);
        put_census(document, session, census);
        print_json(document);
        return;
    }
    if (census->lists_objects) {
        print_objects(session, census);
    } else if (answer->total > 0) {
        print_calls(session, answer, query);
    } else if (session->recording.call_methods.count > 0) {
        print_line("No call matches. A pattern is a whole name, in which * stands for any characters.");
    } else {
        print_line("No class that matches %s had been called by the last dump.",
                   summary_property(&session->recording.summary, "calls"));
    }
    print_remarks(&session->recording, answer->folded);
}

static int count_calls(analysis *session) {
    call_query query = {0};
    uint64_t per_class = UINT64_MAX;
    if (!read_query(session, &query) || !flag_number(session->call, "per-class", UINT64_MAX, &per_class))
        return EXIT_USAGE;
    const char *traced = summary_property(&session->recording.summary, "calls");
    if (session->recording.call_methods.count == 0 && (!*traced || strcmp(traced, "off") == 0))
        return fail(&session->error, HL_INVALID, "it has no calls; record with --calls 'com.shop.*'");
    if (!choose_dumps(session, &query)) return EXIT_FAILED;
    call_answer answer = {0};
    call_census census = {query.first_dump, query.last_dump, flag_value(session->call, "objects"), per_class,
                          .class_pattern = session->class_pattern};
    if (calls_ask(&answer, &session->recording, &query, &session->error) &&
        (!(session->as_json || census.lists_objects) ||
         call_census_take(&census, &session->recording, &session->error)))
        report(session, &query, &answer, &census);
    array_free(&answer.rows);
    call_census_free(&census);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, count_calls);
}

const command calls_command = {
    .name = "calls",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Count who calls and who creates whom, by class, method and object",
    .examples = "  heaplapse calls app.lapse --caller-method checkout --class '*.Cart'\n"
                "  heaplapse calls app.lapse --constructions --by caller-class,class\n"
                "  heaplapse calls app.lapse --involving 4711 --instances --change\n",
    .flags =
        (const flag[]){
            {"class", "PATTERN", "Only calls to objects of such a class"},
            {"id", "ID", "Only calls to this object"},
            {"method-class", "PATTERN", "Only calls of methods that such a class defines"},
            {"method", "PATTERN", "Only calls of such a method; <init> is a constructor"},
            {"caller-class", "PATTERN", "Only calls from objects of such a class"},
            {"caller-id", "ID", "Only calls from this object"},
            {"caller-method-class", "PATTERN", "Only calls from methods that such a class defines"},
            {"caller-method", "PATTERN", "Only calls from such a method"},
            {"involving", "PATTERN|ID", "Only what this class or object sends or receives"},
            {"constructions", NULL, "Only the calls that create objects"},
            {"inherited", NULL, "Only calls of inherited methods"},
            {"by", "PARTS", "Group by these parts, named as their options are (default: all but the ids)"},
            {"instances", NULL, "Group by both ids too"},
            {"descriptors", NULL, "Tell overloaded methods apart"},
            {"objects", NULL, "List the instances, with what each has received and sent"},
            {"per-class", "N", "Of those, only each class's oldest"},
            {"dump", "DUMP", "Count up to this dump (default: to the recording's end)"},
            {"change", NULL, "Count only since the dump before that, or before the last"},
            {"top", "N", "List only this many"},
            FLAG_JSON,
            {0}},
    .run = run};
