#include "analysis/calls/call_query.h"

#include "base/text/pattern.h"
#include "format/events/hub.h"

#include <string.h>

enum { INVOLVED = 1 << CALL_PARTS };

typedef struct asking {
    const call_query *query;
    call_answer *answer;
    id_map positions;        /* + 1, by a hash of the parts */
    uint32_t *name_numbers;  /* by method: the first with its name, so that overloads are one */
    uint16_t *class_matches; /* by number, a bit for each part */
    uint16_t *method_matches;
} asking;

static bool is_method_part(size_t part) {
    return part == CALLER_METHOD || part == CALLEE_METHOD;
}

const char *call_part_name(const source *recording, call_part part, uint64_t number) {
    if (number == 0) return NULL;
    return is_method_part(part) ? recording->known->call_methods.items[number - 1]->name
                                : recording->known->call_classes.items[number - 1]->name;
}

/* No pattern matches the absent caller, whose name is null. */
static uint16_t matches_of(const call_query *query, const char *name) {
    unsigned bits = 0;
    for (size_t part = 0; part <= CALL_PARTS; part++) {
        const char *pattern = part < CALL_PARTS ? query->patterns[part] : query->involved_class;
        if (!pattern || strcmp(pattern, "*") == 0 || (name && pattern_matches(pattern, name)))
            bits |= 1U << part;
    }
    return (uint16_t)bits;
}

static bool prepare(asking *self, const source *recording) {
    size_t methods = recording->known->call_methods.count;
    self->class_matches = calloc(recording->known->call_classes.count + 1, sizeof *self->class_matches);
    self->method_matches = calloc(methods + 1, sizeof *self->method_matches);
    self->name_numbers = calloc(methods + 1, sizeof *self->name_numbers);
    bool ok = self->class_matches && self->method_matches && self->name_numbers;
    for (size_t number = 0; ok && number <= recording->known->call_classes.count; number++)
        self->class_matches[number] =
            matches_of(self->query, call_part_name(recording, CALLEE_CLASS, number));
    id_map by_name = {0};
    for (uint32_t number = 0; ok && number <= methods; number++) {
        const char *name = call_part_name(recording, CALLEE_METHOD, number);
        self->method_matches[number] = matches_of(self->query, name);
        uint64_t key = text_key(0, name ? name : "");
        if (name && id_map_get(&by_name, key) == 0) ok = id_map_put(&by_name, key, number);
        self->name_numbers[number] = name ? (uint32_t)id_map_get(&by_name, key) : 0;
    }
    id_map_free(&by_name);
    return ok;
}

static void take_side(uint64_t *parts, const hl_call_side *side) {
    if (!side->type) return;
    parts[CALLER_CLASS] = side->type->number;
    parts[CALLER_ID] = side->object;
    parts[CALLER_METHOD_CLASS] = side->method->owner->number;
    parts[CALLER_METHOD] = side->method->number;
}

static bool is_chosen(const asking *self, const hl_call *event, const uint64_t *parts) {
    const call_query *query = self->query;
    for (size_t part = 0; part < CALL_PARTS; part++) {
        const uint16_t *matches = is_method_part(part) ? self->method_matches : self->class_matches;
        if (1 << part & ID_PARTS ? query->ids[part] && query->ids[part] != parts[part]
                                 : !(matches[parts[part]] >> part & 1))
            return false;
    }
    bool is_inherited =
        parts[CALLEE_CLASS] != parts[CALLEE_METHOD_CLASS] && *event->callee.method->name != '<';
    return (self->class_matches[parts[CALLER_CLASS]] | self->class_matches[parts[CALLEE_CLASS]]) & INVOLVED &&
           (!query->involved_id || parts[CALLER_ID] == query->involved_id ||
            parts[CALLEE_ID] == query->involved_id) &&
           (!query->only_constructions || event->constructs) && (!query->only_inherited || is_inherited);
}

static hl_flow on_call(void *context, const hl_call *event) {
    asking *self = context;
    call_answer *answer = self->answer;
    call_row row = {0};
    take_side(row.parts, &event->caller);
    take_side(row.parts + CALLEE_CLASS, &event->callee);
    if (event->caller.object == HL_FOLDED || event->callee.object == HL_FOLDED)
        answer->folded += event->count;
    if (!is_chosen(self, event, row.parts)) return HL_CONTINUE;
    uint64_t key = 0;
    for (size_t part = 0; part < CALL_PARTS; part++) {
        if (is_method_part(part) && !self->query->parts_overloads)
            row.parts[part] = self->name_numbers[row.parts[part]];
        if (!(self->query->grouped >> part & 1)) row.parts[part] = 0;
        key = pair_key(key, row.parts[part]);
    }
    uint64_t position = id_map_get(&self->positions, key);
    if (position == 0) {
        if (!array_push(&answer->rows, row) || !id_map_put(&self->positions, key, answer->rows.count))
            return HL_STOP;
        position = answer->rows.count;
    }
    answer->rows.items[position - 1].count += event->count;
    answer->total += event->count;
    return HL_CONTINUE;
}

static int largest_first(const void *first, const void *second) {
    const call_row *a = first;
    const call_row *b = second;
    if (a->count != b->count) return a->count < b->count ? 1 : -1;
    size_t part = 0;
    while (part + 1 < CALL_PARTS && a->parts[part] == b->parts[part]) part++;
    return (a->parts[part] > b->parts[part]) - (a->parts[part] < b->parts[part]);
}

bool calls_ask(call_answer *answer, const source *recording, const call_query *query, hl_error *error) {
    *answer = (call_answer){0};
    asking self = {.query = query, .answer = answer};
    hl_listener listener = {.struct_size = sizeof listener, .context = &self, .call = on_call};
    bool ok = (prepare(&self, recording) || fail_memory(error)) &&
              source_play(recording, query->first_dump, query->last_dump, &listener, error);
    if (answer->rows.count > 1)
        qsort(answer->rows.items, answer->rows.count, sizeof *answer->rows.items, largest_first);
    id_map_free(&self.positions);
    free(self.name_numbers);
    free(self.class_matches);
    free(self.method_matches);
    return ok;
}

bool calls_find_creator(call_row *creator, const source *recording, hl_id id, const char *class_name,
                        hl_error *error) {
    const call_query queries[] = {
        {1, TO_THE_END, .ids[CALLEE_ID] = id, .only_constructions = true, .grouped = ALL_PARTS},
        {1, TO_THE_END, .patterns[CALLEE_CLASS] = class_name, .only_constructions = true,
         .grouped = NAME_PARTS}};
    *creator = (call_row){0};
    bool ok = true;
    for (size_t i = 0;
         ok && creator->count == 0 && recording->known->call_methods.count > 0 && i < (class_name ? 2 : 1);
         i++) {
        call_answer answer;
        ok = calls_ask(&answer, recording, &queries[i], error);
        if (ok && answer.rows.count > 0) *creator = answer.rows.items[0];
        array_free(&answer.rows);
    }
    return ok;
}
