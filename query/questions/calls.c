#include "analysis/calls/call_census.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "query/answers/parts.h"
#include "query/query.h"

#include <stdio.h>

static const shape call_shape =
    SHAPE(Call, TEXT(caller_class, OPTIONAL, NULLABLE), NUMBER(caller_id, OPTIONAL, NULLABLE),
          TEXT(caller_method_class, OPTIONAL, NULLABLE), TEXT(caller_method, OPTIONAL, NULLABLE),
          TEXT(caller_descriptor, OPTIONAL), SIDE_MEMBERS, TEXT(descriptor, OPTIONAL), NUMBER(count));
static const shape object_shape =
    SHAPE(CalledObject, NUMBER(id), TEXT(class), NUMBER(received), NUMBER(sent), FLAG(destroyed));
static const shape class_shape = SHAPE(CalledClass, TEXT(class), TEXT(superclass), NUMBER(constructed),
                                       NUMBER(destroyed), NUMBER(instances, OPTIONAL));
static const shape frame_shape =
    SHAPE(CallFrame, TEXT(class), NUMBER(id, NULLABLE), TEXT(method_class), TEXT(method));
static const shape stack_shape =
    SHAPE(CallStack, NUMBER(thread), TEXT(thread_name), RECORD(frames, frame_shape, LIST));
static const shape skipped_shape = SHAPE(SkippedMethod, TEXT(method_class), TEXT(method), TEXT(reason));

/* It has `objects` if they are asked for, and otherwise `total` and `calls`. */
static const shape calls_shape =
    SHAPE(Calls, FLAG(truncated), TEXT(traced), NUMBER(method_count), NUMBER(dump, OPTIONAL), NUMBER(folded),
          NUMBER(rows), NUMBER(total, OPTIONAL), RECORD(calls, call_shape, LIST, OPTIONAL),
          RECORD(objects, object_shape, LIST, OPTIONAL), RECORD(classes, class_shape, LIST),
          RECORD(stacks, stack_shape, LIST), RECORD(skipped, skipped_shape, LIST));

static const char *const part_options[CALL_PARTS] = {"caller-class",  "caller-id", "caller-method-class",
                                                     "caller-method", "class",     "id",
                                                     "method-class",  "method"};

static bool read_grouping(query *asked, unsigned *grouped) {
    const char *list = query_text(asked, "by");
    *grouped = list ? 0 : NAME_PARTS;
    for (const char *at = list; at && *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char word[32];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ", "), at);
        nearest_word nearest = {.typed = word};
        size_t part = 0;
        for (; part < CALL_PARTS && strcmp(word, part_options[part]) != 0 &&
               strcmp(word, call_part_keys[part]) != 0;
             part++)
            nearest_word_offer(&nearest, part_options[part]);
        if (part == CALL_PARTS)
            return fail(&asked->error, HL_WRONG_USAGE, "option '--by' has no part '%s'; did you mean '%s'?",
                        word, nearest.best);
        *grouped |= 1U << part;
    }
    if (query_text(asked, "instances")) *grouped |= ID_PARTS;
    return true;
}

static bool read_query(query *asked, call_query *wanted) {
    for (size_t part = 0; part < CALL_PARTS; part++) {
        const char *text = query_text(asked, part_options[part]);
        if (!(1 << part & ID_PARTS)) wanted->patterns[part] = text;
        if (!(1 << part & ID_PARTS) || !text || strcmp(text, "*") == 0) continue;
        if ((wanted->ids[part] = parse_id(text, &asked->error)) == 0) return false;
    }
    const char *involved = query_text(asked, "involving");
    if (involved && !parse_count(involved + (*involved == '#'), &wanted->involved_id))
        wanted->involved_class = involved;
    wanted->only_constructions = query_text(asked, "constructions");
    wanted->only_inherited = query_text(asked, "inherited");
    wanted->parts_overloads = query_text(asked, "descriptors");
    return read_grouping(asked, &wanted->grouped);
}

static bool choose_dumps(query *asked, call_query *wanted) {
    bool only_change = query_text(asked, "change");
    wanted->last_dump = query_text(asked, "dump") || only_change ? query_chosen_dump(asked) : TO_THE_END;
    wanted->first_dump = only_change ? wanted->last_dump : 1;
    return wanted->last_dump != 0;
}

static void put_calls(json_t *answer, const query *asked, const call_answer *found,
                      const call_query *wanted) {
    put_number(answer, "rows", found->rows.count);
    put_number(answer, "total", found->total);
    json_t *rows = put_array(answer, "calls");
    for (size_t i = 0; i < found->rows.count && i < query_number(asked, "top", UINT64_MAX); i++) {
        json_t *row = append_object(rows);
        for (size_t first = 0; first < CALL_PARTS; first += SIDE_PARTS) {
            const uint64_t *parts = found->rows.items[i].parts + first;
            uint64_t method = wanted->parts_overloads ? parts[CALLER_METHOD] : 0;
            const char *descriptor =
                method ? asked->recording->known->call_methods.items[method - 1]->descriptor : "";
            put_side(row, asked->recording, call_part_keys + first, parts, wanted->grouped >> first);
            if (*descriptor) put_text(row, first ? "descriptor" : "caller_descriptor", descriptor);
        }
        put_number(row, "count", found->rows.items[i].count);
    }
}

static void put_objects(json_t *answer, const query *asked, const call_census *census) {
    put_number(answer, "rows", census->objects.count);
    json_t *objects = put_array(answer, "objects");
    for (size_t i = 0; i < census->objects.count && i < query_number(asked, "top", UINT64_MAX); i++) {
        const called_object *each = &census->objects.items[i];
        json_t *row = append_object(objects);
        put_number(row, "id", each->id);
        put_text(row, "class", call_part_name(asked->recording, CALLEE_CLASS, each->type));
        put_number(row, "received", each->received);
        put_number(row, "sent", each->sent);
        put_flag(row, "destroyed", each->destroyed_by != 0);
    }
}

static void put_stacks(json_t *stacks, const source *recording, const call_census *census) {
    json_t *frames = NULL;
    for (size_t i = 0; i < census->stacks.count; i++) {
        const stacked_call *each = &census->stacks.items[i];
        if (each->thread_name) {
            json_t *stack = append_object(stacks);
            put_number(stack, "thread", each->thread);
            put_text(stack, "thread_name", each->thread_name);
            frames = put_array(stack, "frames");
        }
        uint64_t parts[] = {each->type, each->object,
                            recording->known->call_methods.items[each->method - 1]->owner->number,
                            each->method};
        if (frames) put_side(append_object(frames), recording, call_part_keys + SIDE_PARTS, parts, ALL_PARTS);
    }
}

static void put_census(json_t *answer, const source *recording, const call_census *census) {
    json_t *classes = put_array(answer, "classes");
    for (size_t i = 0; i < census->classes.count; i++) {
        const called_class *each = &census->classes.items[i];
        json_t *row = append_object(classes);
        put_text(row, "class", recording->known->call_classes.items[each->number - 1]->name);
        put_text(row, "superclass", recording->known->call_classes.items[each->number - 1]->superclass);
        put_number(row, "constructed", each->constructed);
        put_number(row, "destroyed", each->destroyed);
        if (census->lists_objects) put_number(row, "instances", each->instances);
    }
    put_stacks(put_array(answer, "stacks"), recording, census);
    json_t *skipped = put_array(answer, "skipped");
    for (size_t i = 0; i < recording->known->call_methods.count; i++) {
        const hl_call_method *method = recording->known->call_methods.items[i];
        if (!*method->skipped) continue;
        json_t *row = append_object(skipped);
        put_text(row, "method_class", method->owner->name);
        put_text(row, "method", method->name);
        put_text(row, "reason", method->skipped);
    }
}

static bool answer_calls(query *asked, json_t *answer) {
    const source *recording = asked->recording;
    call_query wanted = {0};
    if (!read_query(asked, &wanted)) return false;
    const char *traced = summary_property(&recording->summary, "calls");
    if (recording->known->call_methods.count == 0 && (!*traced || strcmp(traced, "off") == 0))
        return fail(&asked->error, HL_UNANSWERABLE, "it has no calls; record with --calls 'com.shop.*'");
    if (!choose_dumps(asked, &wanted)) return false;
    if (source_has_gaps(asked->recording))
        query_remark(asked,
                     "warning: some dumps were dropped, and with each the calls since the dump before it");
    call_answer found = {0};
    call_census census = {wanted.first_dump, wanted.last_dump, query_text(asked, "objects"),
                          query_number(asked, "per-class", UINT64_MAX),
                          .class_pattern = query_text(asked, "class")};
    bool ok = calls_ask(&found, recording, &wanted, &asked->error) &&
              call_census_take(&census, recording, &asked->error);
    if (ok) {
        put_text(answer, "traced", traced);
        put_number(answer, "method_count", recording->known->call_methods.count);
        if (wanted.last_dump != TO_THE_END)
            put_dump_number(answer, "dump", asked->recording, wanted.last_dump);
        put_number(answer, "folded", found.folded);
        census.lists_objects ? put_objects(answer, asked, &census)
                             : put_calls(answer, asked, &found, &wanted);
        put_census(answer, recording, &census);
    }
    array_free(&found.rows);
    call_census_free(&census);
    return ok;
}

const question calls_question = {
    .name = "calls",
    .summary = "Count who calls and who creates whom, by class, method and object",
    .advice = "Use it only on a recording that was made with the option calls.",
    .operands = "FILE",
    .paged = "calls|objects",
    .parameters = PARAMETERS(
        CLASS_PARAMETER("Only calls to objects of such a class"),
        PARAMETER("id", TAKES_TEXT, "ID", "Only calls to this object"),
        PARAMETER("method-class", TAKES_TEXT, "PATTERN", "Only calls of methods that such a class defines"),
        PARAMETER("method", TAKES_TEXT, "PATTERN", "Only calls of such a method; <init> is a constructor"),
        PARAMETER("caller-class", TAKES_TEXT, "PATTERN", "Only calls from objects of such a class"),
        PARAMETER("caller-id", TAKES_TEXT, "ID", "Only calls from this object"),
        PARAMETER("caller-method-class", TAKES_TEXT, "PATTERN",
                  "Only calls from methods that such a class defines"),
        PARAMETER("caller-method", TAKES_TEXT, "PATTERN", "Only calls from such a method"),
        PARAMETER("involving", TAKES_TEXT, "PATTERN|ID", "Only what this class or object sends or receives"),
        SWITCH("constructions", "Only the calls that create objects"),
        SWITCH("inherited", "Only calls of inherited methods"),
        PARAMETER("by", TAKES_TEXT, "PARTS",
                  "Group by these parts, named as their options are (default: all but the ids)"),
        SWITCH("instances", "Group by both ids too"), SWITCH("descriptors", "Tell overloaded methods apart"),
        SWITCH("objects", "List the instances, with what each has received and sent"),
        PARAMETER("per-class", TAKES_COUNT, "N", "Of those, only each class's oldest"),
        PARAMETER("dump", TAKES_DUMP, "DUMP", "Count up to this dump (default: to the recording's end)"),
        SWITCH("change", "Count only since the dump before that, or before the last"),
        TOP_PARAMETER("List only this many")),
    .answer_shape = &calls_shape,
    .answer = answer_calls};
