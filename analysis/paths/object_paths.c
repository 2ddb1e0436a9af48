#include "analysis/paths/object_paths.h"

#include "analysis/paths/detours.h"

enum { LONGEST_PERIOD = 8, LEAST_REPEATS = 3 };

/* An object on a path, and how the path came to it. */
typedef struct station {
    uint32_t node;
    referrer step;
} station;

typedef struct tracer {
    const graph *heap;
    detours around;
    uint64_t top;
    ARRAY(station) path; /* the current one, from its root */
    object_paths *result;
} tracer;

static bool steps_are_alike(const tracer *state, uint32_t one, uint32_t other) {
    const graph *heap = state->heap;
    const station *a = &state->path.items[one];
    const station *b = &state->path.items[other];
    return heap->types[a->node] == heap->types[b->node] &&
           heap->kinds[a->step.edge] == heap->kinds[b->step.edge] &&
           (heap->kinds[a->step.edge] == HL_POINTER_ELEMENT ||
            heap->indexes[a->step.edge] == heap->indexes[b->step.edge]);
}

/* How many times the steps from `start` repeat, and with what period. */
static path_step repetition_at(const tracer *state, uint32_t start, uint32_t count) {
    for (uint32_t period = 1; start > 0 && period <= LONGEST_PERIOD; period++) {
        uint32_t end = start + period;
        while (end < count && steps_are_alike(state, end, end - period)) end++;
        if (end <= count && (end - start) / period >= LEAST_REPEATS)
            return (path_step){.period = period, .repeats = (end - start) / period};
    }
    return (path_step){.period = 1, .repeats = 1};
}

static const char *thread_of(const graph *heap, referrer start) {
    if (start.edge == AT_CLASS) return "";
    const graph_root *root = &heap->roots.items[start.edge];
    return graph_thread_name(heap, root->kind == HL_ROOT_THREAD ? graph_id(heap, root->node) : root->thread);
}

static bool add_path(tracer *state, referrer last_step) {
    if (state->result->found++ >= state->top) return true;
    const graph *heap = state->heap;
    uint32_t count = 1 + (last_step.from == AT_START ? 0 : detour_length(&state->around, last_step.from));
    if (!array_reserve(&state->path, count)) return false;
    station *stations = state->path.items;
    stations[count - 1] = (station){state->around.goal, last_step};
    for (uint32_t at = count - 1; at > 0; at--)
        stations[at - 1] =
            (station){stations[at].step.from, detour_step(&state->around, stations[at].step.from)};

    object_path path = {.length = count - 1, .thread = thread_of(heap, stations->step)};
    bool ok = true;
    for (uint32_t at = 0; ok && at < count;) {
        path_step run = repetition_at(state, at, count);
        at += run.period * run.repeats;
        for (uint32_t i = at - run.period; ok && i < at; i++) {
            path_step next = i + 1 == at ? run : (path_step){.period = 1, .repeats = 1};
            next.step = hop_by(heap, stations[i].node, stations[i].step.from, stations[i].step.edge);
            next.id = graph_id(heap, stations[i].node);
            ok = array_push(&path.steps, next);
        }
    }
    if (ok && array_push(&state->result->paths, path)) return true;
    array_free(&path.steps);
    return false;
}

/* Among equals, the path that the tree has comes first. */
static int shorter_first(const void *left, const void *right, void *context) {
    const detours *around = context;
    const referrer *a = left;
    const referrer *b = right;
    uint32_t parent = around->tree->parents[around->goal];
    int order = COMPARE(detour_length(around, a->from), detour_length(around, b->from));
    if (order == 0) order = (b->from == parent) - (a->from == parent);
    return order != 0 ? order : COMPARE((uint64_t)a->from << 32 | a->edge, (uint64_t)b->from << 32 | b->edge);
}

static bool add_paths(tracer *state) {
    const graph *heap = state->heap;
    detours *around = &state->around;
    bool is_settled_class =
        around->tree->parents[around->goal] == AT_START && around->tree->edges[around->goal] == AT_CLASS;
    bool ok = !is_settled_class || add_path(state, (referrer){AT_START, AT_CLASS});
    for (uint32_t i = 0; ok && i < heap->roots.count; i++) {
        if (heap->roots.items[i].node == around->goal) ok = add_path(state, (referrer){AT_START, i});
    }
    ARRAY(referrer) steps = {0};
    uint64_t left_out = 0;
    EACH_REFERRER(each, around->referrers, around->goal) {
        if (!referrer_is_strong(heap, each) || detour_length(around, each->from) == NO_DETOUR) continue;
        ok = ok && array_push(&steps, *each);
        if (steps.count / 2 <= state->top) continue;
        qsort_r(steps.items, steps.count, sizeof *each, shorter_first, around);
        left_out += steps.count - state->top;
        steps.count = state->top;
    }
    if (steps.count > 0) qsort_r(steps.items, steps.count, sizeof *steps.items, shorter_first, around);
    for (size_t i = 0; ok && i < steps.count; i++) ok = add_path(state, steps.items[i]);
    state->result->found += left_out;
    array_free(&steps);
    return ok;
}

/* For an object with no strong path: whether pointers of any strength lead back to one that has. */
static bool judge_reach(object_paths *result, const detours *around) {
    ARRAY(uint32_t) waiting = {0};
    id_set seen = {0};
    bool ok = array_push(&waiting, around->goal);
    for (result->reach = NOT_REACHED; ok && waiting.count > 0 && result->reach == NOT_REACHED;) {
        uint32_t node = waiting.items[--waiting.count];
        EACH_REFERRER(each, around->referrers, node) {
            if (around->tree->parents[each->from] != 0) result->reach = REACHED_WEAKLY;
            if (id_set_add(&seen, each->from)) ok = ok && !seen.failed && array_push(&waiting, each->from);
        }
    }
    array_free(&waiting);
    id_set_free(&seen);
    return ok;
}

bool object_paths_find(object_paths *result, snapshot *dump, uint32_t node, uint64_t top, hl_error *error) {
    *result = (object_paths){0};
    class_fact *facts = class_facts_learn(dump->recording, 0, error);
    tracer state = {.heap = snapshot_graph(dump, error), .top = top, .result = result};
    state.around =
        (detours){state.heap, snapshot_paths(dump, (path_search){.facts = facts}, error), .goal = node};
    state.around.referrers = snapshot_referrers(dump, error);
    bool ok = state.around.referrers && (state.around.tree->parents[node] == 0
                                             ? judge_reach(result, &state.around)
                                             : detours_find(&state.around, error) && add_paths(&state));
    detours_free(&state.around);
    array_free(&state.path);
    free(facts);
    return ok || fail_memory(error);
}

void object_paths_free(object_paths *result) {
    for (size_t i = 0; i < result->paths.count; i++) array_free(&result->paths.items[i].steps);
    array_free(&result->paths);
}
