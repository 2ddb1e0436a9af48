#include "cli/output/call_output.h"

#include "cli/output/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { ROWS_IN_TEXT = 30, SIDE_PARTS = CALLEE_CLASS };

const char *const call_part_keys[CALL_PARTS] = {"caller_class",  "caller_id", "caller_method_class",
                                                "caller_method", "class",     "id",
                                                "method_class",  "method"};

static void put_id(json_t *object, const char *key, hl_id id) {
    if (id == HL_FOLDED) put_text(object, key, NULL);
    if (id != HL_FOLDED) put_number(object, key, id);
}

/* `keys` and `parts` start at either side, and `grouped` is shifted to match. */
static void put_side(json_t *object, const source *recording, const char *const *keys, const uint64_t *parts,
                     unsigned grouped) {
    for (call_part part = 0; part < (call_part)SIDE_PARTS; part++) {
        if (!(grouped >> part & 1)) continue;
        if (part == CALLER_ID) put_id(object, keys[part], parts[part]);
        if (part != CALLER_ID) put_text(object, keys[part], call_part_name(recording, part, parts[part]));
    }
}

/* Such as shop.Cart#17.add, with (from shop.Basket) if that is inherited. It lasts until the next call. */
static const char *side_text(const source *recording, const uint64_t *parts) {
    static buffer text;
    const char *type = call_part_name(recording, CALLER_CLASS, parts[CALLER_CLASS]);
    const char *owner = call_part_name(recording, CALLER_METHOD_CLASS, parts[CALLER_METHOD_CLASS]);
    const char *method = call_part_name(recording, CALLER_METHOD, parts[CALLER_METHOD]);
    char id[24] = "#?";
    if (parts[CALLER_ID] != HL_FOLDED) snprintf(id, sizeof id, "#%" PRIu64, parts[CALLER_ID]);
    bool is_inherited = type && owner && strcmp(type, owner) != 0;
    const char *pieces[] = {type ? type : owner,
                            parts[CALLER_ID] ? id : NULL,
                            method && (type || owner || parts[CALLER_ID]) ? "." : NULL,
                            method,
                            is_inherited ? " (from " : NULL,
                            is_inherited ? owner : NULL,
                            is_inherited ? ")" : NULL};
    text.size = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) buffer_put_string(&text, pieces[i] ? pieces[i] : "");
    return text.size ? buffer_string(&text) : NULL;
}

/* "" unless overloads are told apart. */
static const char *descriptor_of(const source *recording, const call_query *query, uint64_t method) {
    return query->parts_overloads && method ? recording->call_methods.items[method - 1]->descriptor : "";
}

void put_calls(json_t *document, const analysis *session, const call_answer *answer,
               const call_query *query) {
    put_number(document, "total", answer->total);
    put_number(document, "folded", answer->folded);
    put_number(document, "rows", answer->rows.count);
    json_t *rows = put_array(document, "calls");
    for (size_t i = 0; i < rows_to_show(session, answer->rows.count, ROWS_IN_TEXT); i++) {
        json_t *row = append_object(rows);
        for (size_t first = 0; first < CALL_PARTS; first += SIDE_PARTS) {
            const uint64_t *parts = answer->rows.items[i].parts + first;
            const char *descriptor = descriptor_of(&session->recording, query, parts[CALLER_METHOD]);
            put_side(row, &session->recording, call_part_keys + first, parts, query->grouped >> first);
            if (*descriptor) put_text(row, first ? "descriptor" : "caller_descriptor", descriptor);
        }
        put_number(row, "count", answer->rows.items[i].count);
    }
}

void print_calls(const analysis *session, const call_answer *answer, const call_query *query) {
    unsigned grouped = query->grouped;
    size_t shown = rows_to_show(session, answer->rows.count, ROWS_IN_TEXT);
    bool has_side[] = {grouped % (1 << SIDE_PARTS), grouped >> SIDE_PARTS};
    table out = {0};
    table_columns(&out, "Calls");
    if (has_side[0]) table_columns(&out, "<Caller");
    if (has_side[1]) table_columns(&out, "<Callee");
    for (size_t i = 0; i < shown; i++) {
        table_count(&out, answer->rows.items[i].count);
        for (size_t side = 0; side < 2; side++) {
            const uint64_t *parts = answer->rows.items[i].parts + side * SIDE_PARTS;
            const char *descriptor = descriptor_of(&session->recording, query, parts[CALLER_METHOD]);
            const char *text = side_text(&session->recording, parts);
            bool has_names = grouped >> side * SIDE_PARTS & ((1 << SIDE_PARTS) - 1) & NAME_PARTS;
            if (!text) text = has_names ? "(untraced code)" : "(no instance)";
            if (has_side[side]) table_cell(&out, "%s%s%s", text, *descriptor ? " " : "", descriptor);
        }
    }
    table_print(&out);
    print_rows_left(answer->rows.count, shown);
    print_line("%s call%s in all", grouped_text(answer->total).text, plural(answer->total));
}

static const char *class_name_of(const analysis *session, uint32_t number) {
    return call_part_name(&session->recording, CALLEE_CLASS, number);
}

static void put_stacks(json_t *stacks, const source *recording, const call_census *census) {
    json_t *frames = NULL;
    for (const stacked_call *each = census->stacks.items; each < census->stacks.items + census->stacks.count;
         each++) {
        if (each->thread_name) {
            json_t *stack = append_object(stacks);
            put_number(stack, "thread", each->thread);
            put_text(stack, "thread_name", each->thread_name);
            frames = put_array(stack, "frames");
        }
        uint64_t parts[] = {each->type, each->object,
                            recording->call_methods.items[each->method - 1]->owner->number, each->method};
        put_side(append_object(frames), recording, call_part_keys + SIDE_PARTS, parts, ALL_PARTS);
    }
}

static void put_objects(json_t *document, const analysis *session, const call_census *census) {
    put_number(document, "rows", census->objects.count);
    json_t *objects = put_array(document, "objects");
    for (size_t i = 0; i < rows_to_show(session, census->objects.count, ROWS_IN_TEXT); i++) {
        const called_object *each = &census->objects.items[i];
        json_t *row = append_object(objects);
        put_number(row, "id", each->id);
        put_text(row, "class", class_name_of(session, each->type));
        put_number(row, "received", each->received);
        put_number(row, "sent", each->sent);
        put_flag(row, "destroyed", each->destroyed_by != 0);
    }
}

void put_census(json_t *document, const analysis *session, const call_census *census) {
    const source *recording = &session->recording;
    if (census->lists_objects) put_objects(document, session, census);
    json_t *classes = put_array(document, "classes");
    for (const called_class *each = census->classes.items;
         each < census->classes.items + census->classes.count; each++) {
        json_t *row = append_object(classes);
        put_text(row, "class", class_name_of(session, each->number));
        put_text(row, "superclass", recording->call_classes.items[each->number - 1]->superclass);
        put_number(row, "constructed", each->constructed);
        put_number(row, "destroyed", each->destroyed);
        if (census->lists_objects) put_number(row, "instances", each->instances);
    }
    put_stacks(put_array(document, "stacks"), recording, census);
    json_t *skipped = put_array(document, "skipped");
    for (size_t i = 0; i < recording->call_methods.count; i++) {
        const hl_call_method *method = recording->call_methods.items[i];
        if (!*method->skipped) continue;
        json_t *row = append_object(skipped);
        put_text(row, "method_class", method->owner->name);
        put_text(row, "method", method->name);
        put_text(row, "reason", method->skipped);
    }
}

void print_objects(const analysis *session, const call_census *census) {
    size_t shown = rows_to_show(session, census->objects.count, ROWS_IN_TEXT);
    table out = {0};
    table_columns(&out, "Object|Received|Sent|<State|<Class");
    for (const called_object *each = census->objects.items; each < census->objects.items + shown; each++) {
        table_cell(&out, "%" PRIu64, each->id);
        table_count(&out, each->received);
        table_count(&out, each->sent);
        table_cell(&out, "%s", each->destroyed_by ? "destroyed" : "in the heap");
        table_cell(&out, "%s", class_name_of(session, each->type));
    }
    table_print(&out);
    print_rows_left(census->objects.count, shown);
}

void put_creator(json_t *object, const source *recording, const call_row *creator) {
    if (creator->count == 0) return;
    json_t *entry = put_object(object, "creator");
    bool is_exact = creator->parts[CALLEE_ID] != 0;
    put_side(entry, recording, call_part_keys + SIDE_PARTS, creator->parts,
             is_exact ? ALL_PARTS : NAME_PARTS);
    put_flag(entry, "is_exact", is_exact);
}

void print_creator(const char *lead, const source *recording, const call_row *creator) {
    const char *text = side_text(recording, creator->parts);
    if (creator->count > 0)
        print_line("%s%s%s", lead, text ? text : "untraced code",
                   creator->parts[CALLEE_ID] ? "" : ", as most of its class were");
}
