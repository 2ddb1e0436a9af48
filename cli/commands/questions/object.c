#include "analysis/history/history.h"
#include "base/text/text.h"
#include "cli/output/call_output.h"

#include <inttypes.h>
#include <stdio.h>

enum { TIES_IN_TEXT = 8 };

typedef struct narrator {
    const analysis *session;
    json_t *stages; /* null for text */
    json_t *told;   /* in text: the values last printed, by field */
} narrator;

static const char *value_of(portraits *values, const tie *each) {
    return values && !graph_mirrored(values->heap, each->node)
               ? portrait_of(values, each->node, BRIEF_PORTRAIT)
               : "";
}

static void put_ties(const analysis *session, json_t *array, const tie_list *ties, portraits *values) {
    for (size_t i = 0; i < rows_to_show(session, ties->count, TIES_IN_TEXT); i++) {
        json_t *entry = append_object(array);
        put_number(entry, "id", ties->items[i].other);
        put_text(entry, "class", ties->items[i].other_type->name);
        const hl_class *mirrored = source_mirrored(&session->recording, ties->items[i].other);
        if (mirrored) put_text(entry, "stands_for", mirrored->name);
        put_text(entry, "through", hop_text(&ties->items[i].step, HOP_EXACT));
        put_text(entry, "strength", hl_strength_name(ties->items[i].strength));
        const char *value = value_of(values, &ties->items[i]);
        if (*value) put_text(entry, "value", value);
    }
}

static void put_changes(const analysis *session, json_t *entry, const tie_changes *changes,
                        portraits *values) {
    put_number(entry, "count", changes->count);
    put_ties(session, put_array(entry, "gained"), &changes->gained, values);
    put_ties(session, put_array(entry, "lost"), &changes->lost, NULL);
}

static void print_ties(const analysis *session, const char *lead, const tie_list *ties, portraits *values) {
    size_t shown = rows_to_show(session, ties->count, TIES_IN_TEXT);
    for (size_t i = 0; i < shown; i++) {
        const tie *each = &ties->items[i];
        bool is_strong = each->strength == HL_STRONG;
        const hl_class *mirrored = source_mirrored(&session->recording, each->other);
        const char *value = value_of(values, each);
        print_line("  %s %s%s #%" PRIu64 " by %s%s%s%s%s", lead, mirrored ? "class " : "",
                   (mirrored ? mirrored : each->other_type)->name, each->other,
                   hop_text(&each->step, HOP_EXACT), is_strong ? "" : ", ",
                   is_strong ? "" : hl_strength_name(each->strength), *value ? ": " : "", value);
    }
    if (ties->count > shown) print_line("  %s %s more", lead, grouped_text(ties->count - shown).text);
}

static void put_field(void *fields, const hl_field *field, const char *value) {
    json_t *entry = append_object(fields);
    put_text(entry, "name", field->name);
    put_text(entry, "type", field->type);
    put_text(entry, "value", value);
}

static void print_if_changed(void *told, const hl_field *field, const char *value) {
    char key[32];
    snprintf(key, sizeof key, "%p", (const void *)field);
    const char *before = json_string_value(json_object_get(told, key));
    if (before && strcmp(before, value) == 0) return;
    put_text(told, key, value);
    print_line("  = %s%s%s", field ? field->name : "", field ? " " : "", value);
}

static void print_values(const narrator *out, const life_stage *stage) {
    const char *whole = portrait_of(stage->values, stage->node, FULL_PORTRAIT);
    bool repeats_fields = text_ends_with(whole, "}");
    if (*whole && !repeats_fields) print_if_changed(out->told, NULL, whole);
    portraits_list_fields(stage->values, stage->node, print_if_changed, out->told);
}

static void tell(void *context, const life_stage *stage) {
    const narrator *out = context;
    if (out->stages) {
        json_t *entry = append_object(out->stages);
        put_number(entry, "dump", stage->dump);
        put_number(entry, "retained_bytes", stage->retained_bytes);
        put_flag(entry, "strong", stage->is_strong);
        put_number(entry, "roots", stage->roots);
        put_changes(out->session, put_object(entry, "in"), &stage->in, stage->values);
        put_changes(out->session, put_object(entry, "out"), &stage->out, stage->values);
        if (!stage->values) return;
        put_text(entry, "value", portrait_of(stage->values, stage->node, FULL_PORTRAIT));
        portraits_list_fields(stage->values, stage->node, put_field, put_array(entry, "fields"));
        return;
    }
    end_progress();
    print_line("Dump %u: retains %s; %zu pointer%s in, %zu out%s%s", stage->dump,
               size_text(stage->retained_bytes).text, stage->in.count, plural(stage->in.count),
               stage->out.count, stage->roots ? "; a root" : "", stage->is_strong ? "" : "; no strong path");
    if (stage->values) print_values(out, stage);
    print_ties(out->session, "- from", &stage->in.lost, NULL);
    print_ties(out->session, "+ from", &stage->in.gained, stage->values);
    print_ties(out->session, "- to  ", &stage->out.lost, NULL);
    print_ties(out->session, "+ to  ", &stage->out.gained, stage->values);
    fflush(stdout);
}

static void print_heading(const source *recording, hl_id id, const life *found, const call_row *creator) {
    uint32_t dump_count = source_dump_count(recording);
    end_progress();
    print_line("%s%s #%" PRIu64 ", %s", found->mirrored ? "class " : "",
               found->mirrored ? found->mirrored->name : found->type->name, id, size_text(found->size).text);
    if (*found->thread) print_line("The thread %s", found->thread);
    if (found->address) print_line("At address 0x%" PRIx64, found->address);
    if (summary_has_identity(&recording->summary))
        print_line("Born by dump %u; %s dump %u", found->first_dump,
                   found->last_dump < dump_count ? "dead by" : "alive in",
                   found->last_dump + (found->last_dump < dump_count));
    print_creator("Created by ", recording, creator);
    if (found->site) print_line("Allocated");
    print_stack("  ", found->site, SIZE_MAX);
    putchar('\n');
}

static json_t *begin_document(const analysis *session, hl_id id, const life *found) {
    json_t *document = analysis_document(session);
    put_number(document, "id", id);
    put_text(document, "class", found->type->name);
    if (found->mirrored) put_text(document, "stands_for", found->mirrored->name);
    if (*found->thread) put_text(document, "thread", found->thread);
    put_number(document, "bytes", found->size);
    if (found->address) put_number(document, "address", found->address);
    put_number(document, "born", found->first_dump);
    put_number(document, "last_seen", found->last_dump);
    put_text(document, "died", NULL);
    if (found->last_dump < source_dump_count(&session->recording))
        put_number(document, "died", found->last_dump + 1);
    put_stack(document, found->site);
    return document;
}

/* Only its calls know of an object that lived between two dumps. */
static int tell_of_brief_life(const analysis *session, hl_id id, const call_row *creator) {
    const char *type = call_part_name(&session->recording, CALLEE_CLASS, creator->parts[CALLEE_CLASS]);
    end_progress();
    if (!session->as_json) {
        print_line("%s #%" PRIu64 ", which no dump has", type, id);
        print_creator("Created by ", &session->recording, creator);
        return EXIT_DONE;
    }
    json_t *document = analysis_document(session);
    put_number(document, "id", id);
    put_text(document, "class", type);
    put_creator(document, &session->recording, creator);
    put_array(document, "dumps");
    print_json(document);
    return EXIT_DONE;
}

static int narrate(analysis *session) {
    hl_id id = parse_id(session, session->call->operands[1]);
    if (id == 0) return EXIT_USAGE;
    uint32_t first = 0;
    uint32_t last = 0;
    life found;
    call_row creator;
    if (!calls_find_creator(&creator, &session->recording, id, NULL, &session->error)) return EXIT_FAILED;
    if (creator.count > 0 && source_dump_count(&session->recording) == 0)
        return tell_of_brief_life(session, id, &creator);
    if (!choose_range(session, &first, &last) || !life_find(&found, &session->recording, id, &session->error))
        return EXIT_FAILED;
    if (!found.type && creator.count > 0) return tell_of_brief_life(session, id, &creator);
    if (!found.type)
        return fail(&session->error, HL_INVALID,
                    "no dump has an object %" PRIu64 "; ids belong to one recording", id);

    json_t *document = session->as_json ? begin_document(session, id, &found) : NULL;
    if (document) put_creator(document, &session->recording, &creator);
    if (!document) print_heading(&session->recording, id, &found, &creator);
    narrator out = {session, document ? put_array(document, "dumps") : NULL, json_object()};
    bool ok = life_follow(&session->recording, id, first > found.first_dump ? first : found.first_dump,
                          last < found.last_dump ? last : found.last_dump, tell, &out, &session->error);
    end_progress();
    if (ok && document) print_json(json_incref(document));
    json_decref(document);
    json_decref(out.told);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, narrate);
}

const command object_command = {
    .name = "object",
    .operands = "FILE ID",
    .operand_count = 2,
    .needs = NEEDS_VALUES,
    .summary = "Tell one object's life: birth, death, retained size and changing pointers",
    .examples = "  heaplapse object app.lapse 4711\n"
                "  heaplapse object app.lapse 4711 --from 10 --to 12 --json\n",
    .flags = (const flag[]){FLAG_FROM,
                            FLAG_TO,
                            {"top", "N", "List this many pointers for each kind of change"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run};
