#include "analysis/lifetimes/lifetimes.h"

#include "base/os/bulk.h"
#include "snapshot/classes/class_facts.h"
#include "snapshot/columns/births.h"

typedef struct measurer {
    class_fact *facts;
    lifetime_row *rows; /* by class number */
    births births;
    uint32_t dump;
    uint32_t last;
} measurer;

static size_t band_of(uint32_t age) {
    size_t band = age == 0 ? 0 : 32 - (size_t)__builtin_clz(age);
    return band < AGE_BANDS ? band : AGE_BANDS - 1;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((measurer *)context)->dump = event->number;
    return HL_CONTINUE;
}

static hl_flow on_object(void *context, const hl_object *event) {
    measurer *state = context;
    lifetime_row *row = &state->rows[state->facts[event->type->number].namesake];
    uint32_t birth = birth_of(&state->births, event->id);
    if (birth == state->births.first_dump) {
        row->from_start += state->dump == state->last;
        return HL_CONTINUE;
    }
    uint32_t age = state->dump - birth;
    row->born += age == 0;
    for (size_t band = 0; age == 0 && band <= band_of(state->last - birth); band++) row->eligible[band]++;
    row->reached[band_of(age)] += age == band_first_age(band_of(age));
    row->alive[band_of(age)] += state->dump == state->last;
    return HL_CONTINUE;
}

uint64_t lifetime_born_and_alive(const lifetime_row *row) {
    uint64_t sum = 0;
    for (size_t band = 0; band < AGE_BANDS; band++) sum += row->alive[band];
    return sum;
}

static int most_alive_first(const void *left, const void *right) {
    const lifetime_row *a = left;
    const lifetime_row *b = right;
    uint64_t keys[][2] = {{lifetime_born_and_alive(a), lifetime_born_and_alive(b)},
                          {a->born, b->born},
                          {a->from_start, b->from_start},
                          {b->type->number, a->type->number}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) return keys[i][0] > keys[i][1] ? -1 : 1;
    }
    return 0;
}

bool lifetimes_measure(lifetime_rows *rows, const source *recording, uint32_t first, uint32_t last,
                       hl_error *error) {
    measurer state = {.facts = class_facts_learn(recording, 0, error), .last = last};
    hl_listener listener = {sizeof listener, &state, .dump_begin = on_dump_begin, .new_obj = on_object,
                            .surv_obj = on_object};
    bool ok = BULK(state.rows, source_class_count(recording) + 1, error) &&
              births_open(&state.births, recording, first, last, error) &&
              source_play(recording, first, last, &listener, error);
    for (uint32_t number = 1; ok && number <= source_class_count(recording); number++) {
        lifetime_row *row = &state.rows[number];
        row->type = source_class(recording, number);
        if (row->born + row->from_start == 0) continue;
        ok = array_push(rows, *row) || fail_memory(error);
    }
    if (rows->count > 0) qsort(rows->items, rows->count, sizeof *rows->items, most_alive_first);
    bulk_free(state.rows);
    births_close(&state.births);
    free(state.facts);
    return ok;
}
