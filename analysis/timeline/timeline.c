#include "analysis/timeline/timeline.h"

#include "snapshot/classes/class_facts.h"
#include "snapshot/columns/births.h"

/* By the number of a name's first class. */
typedef struct class_extent {
    uint64_t now;
    uint64_t at_first;
    uint64_t at_last;
    uint64_t peak;
    size_t layer; /* position + 1, once it has one */
} class_extent;

typedef struct stacker {
    const source *recording;
    timeline *layers;
    bool *is_matched;
    uint32_t dump;

    class_fact *facts;
    class_extent *extents;
    ARRAY(uint32_t) counted; /* the extents whose `now` is not 0 */

    births births;
    uint32_t dumps_per_layer;
} stacker;

static bool add_layer(stacker *state, layer added) {
    added.sizes = calloc(source_dump_count(state->recording), sizeof *added.sizes);
    if (added.sizes && array_push(state->layers, added)) return true;
    free(added.sizes);
    return false;
}

static void add_to(stacker *state, size_t position, uint64_t objects, uint64_t bytes) {
    layer_size *size = &state->layers->items[position].sizes[state->dump - 1];
    size->objects += objects;
    size->bytes += bytes;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((stacker *)context)->dump = event->number;
    return HL_CONTINUE;
}

static bool play_all(stacker *state, hl_listener own, hl_error *error) {
    own.struct_size = sizeof own;
    own.context = state;
    own.dump_begin = on_dump_begin;
    return source_play(state->recording, 1, source_dump_count(state->recording), &own, error);
}

static hl_flow measure_class(void *context, const hl_class_total *event) {
    stacker *state = context;
    uint32_t number = state->facts[event->type->number].namesake;
    if (!state->is_matched[number] || event->counts.bytes == 0) return HL_CONTINUE;
    if (state->extents[number].now == 0 && !array_push(&state->counted, number)) return HL_STOP;
    state->extents[number].now += event->counts.bytes;
    return HL_CONTINUE;
}

static hl_flow close_extents(void *context, const hl_dump_end *event) {
    stacker *state = context;
    for (; state->counted.count > 0; state->counted.count--) {
        class_extent *extent = &state->extents[state->counted.items[state->counted.count - 1]];
        if (event->number == 1) extent->at_first = extent->now;
        if (event->number == source_dump_count(state->recording)) extent->at_last = extent->now;
        if (extent->now > extent->peak) extent->peak = extent->now;
        extent->now = 0;
    }
    return HL_CONTINUE;
}

/* Of those with no layer yet; 0 if none stands out in that way. */
static uint32_t foremost(const stacker *state, bool by_growth) {
    uint32_t best = 0;
    uint64_t most = 0;
    for (uint32_t number = 1; number <= source_class_count(state->recording); number++) {
        const class_extent *extent = &state->extents[number];
        uint64_t growth = extent->at_last > extent->at_first ? extent->at_last - extent->at_first : 0;
        uint64_t measure = by_growth ? growth : extent->peak;
        if (extent->layer != 0 || measure <= most) continue;
        best = number;
        most = measure;
    }
    return best;
}

static bool choose_classes(stacker *state, size_t most) {
    while (state->layers->count < most) {
        uint32_t number = foremost(state, state->layers->count >= most - most / 3);
        if (number == 0) number = foremost(state, false);
        if (number == 0) return true;
        if (!add_layer(state, (layer){.type = source_class(state->recording, number)})) return false;
        state->extents[number].layer = state->layers->count;
    }
    return foremost(state, false) == 0 || add_layer(state, (layer){0});
}

static hl_flow stack_class(void *context, const hl_class_total *event) {
    stacker *state = context;
    const class_extent *extent = &state->extents[state->facts[event->type->number].namesake];
    if (extent->peak > 0)
        add_to(state, (extent->layer ? extent->layer : state->layers->count) - 1, event->counts.objects,
               event->counts.bytes);
    return HL_CONTINUE;
}

bool timeline_by_class(timeline *layers, const source *recording, const char *class_pattern, size_t most,
                       hl_error *error) {
    stacker state = {.recording = recording,
                     .layers = layers,
                     .is_matched = source_match_classes(recording, class_pattern, error),
                     .facts = class_facts_learn(recording, 0, error),
                     .extents = calloc(source_class_count(recording) + 1, sizeof(class_extent))};
    bool ok =
        ((state.is_matched && state.facts && state.extents) || fail_memory(error)) &&
        play_all(&state, (hl_listener){.class_total = measure_class, .dump_end = close_extents}, error) &&
        (choose_classes(&state, most) || fail_memory(error)) &&
        play_all(&state, (hl_listener){.class_total = stack_class}, error);
    free(state.is_matched);
    free(state.facts);
    free(state.extents);
    array_free(&state.counted);
    return ok;
}

static hl_flow stack_object(void *context, const hl_object *event) {
    stacker *state = context;
    if (!state->is_matched[event->type->number]) return HL_CONTINUE;
    uint32_t birth = birth_of(&state->births, event->id);
    add_to(state, birth == 1 ? 0 : 1 + (birth - 2) / state->dumps_per_layer, 1, event->size);
    return HL_CONTINUE;
}

bool timeline_by_birth(timeline *layers, const source *recording, const char *class_pattern, size_t most,
                       hl_error *error) {
    uint32_t last = source_dump_count(recording);
    stacker state = {.recording = recording,
                     .layers = layers,
                     .is_matched = source_match_classes(recording, class_pattern, error),
                     .dumps_per_layer = last < 2 ? 1 : (uint32_t)((last - 2) / most + 1)};
    bool ok = state.is_matched && add_layer(&state, (layer){.born_from = 1, .born_to = 1});
    for (uint32_t from = 2; ok && from <= last; from += state.dumps_per_layer) {
        uint32_t to = from + state.dumps_per_layer - 1;
        ok = add_layer(&state, (layer){.born_from = from, .born_to = to < last ? to : last});
    }
    ok = (ok || fail_memory(error)) && births_open(&state.births, recording, 1, last, error) &&
         play_all(&state, (hl_listener){.new_obj = stack_object, .surv_obj = stack_object}, error);
    free(state.is_matched);
    births_close(&state.births);
    return ok;
}

void timeline_free(timeline *layers) {
    for (size_t i = 0; i < layers->count; i++) free(layers->items[i].sizes);
    array_free(layers);
}
