#include "analysis/diff/diff.h"

#include "analysis/routes/routed_dump.h"

#include <string.h>

typedef struct differ {
    const source *recording;
    const diff_query *query;
    hl_error *error;
    bool *is_matched; /* by class number */
    routed_dump from;
    routed_dump to;
    ARRAY(diff_row) groups; /* by class number, or by route */
    route_map map;
} differ;

static bool has(const routed_dump *dump, hl_id id) {
    return id_index_find(&dump->columns.ids.all, id) != 0;
}

static fate judge_in_to(const differ *state, hl_id id) {
    return has(&state->from, id) ? FATE_SURVIVED : FATE_BORN;
}

static fate judge_in_from(const differ *state, hl_id id) {
    return has(&state->to, id) ? FATE_COUNT : FATE_DIED;
}

static fate judge_later(const differ *state, hl_id id) {
    return has(&state->to, id) && !has(&state->from, id) ? FATE_STILL_ALIVE : FATE_COUNT;
}

/* The dump has no routes unless they are asked for. */
static bool open_dump(const differ *state, routed_dump *dump, uint32_t number, hl_error *error) {
    if (state->query->by_holder)
        return routed_dump_open(dump, state->recording, number, state->map.facts, error);
    dump->columns = snapshot_of(state->recording, number);
    return (dump->heap = snapshot_graph(&dump->columns, error));
}

static bool open_end(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker;
    differ *state = context;
    return open_dump(state, piece ? &state->to : &state->from, piece ? state->query->to : state->query->from,
                     error);
}

static bool count_fates(differ *state, routed_dump *dump, fate (*judge)(const differ *, hl_id)) {
    const graph *heap = dump->heap;
    if (state->query->by_holder && !routed_dump_route(dump, &state->map, state->error)) return false;
    for (id_iterator iterator = {.index = &heap->index}; next_id(&iterator);) {
        fate verdict =
            state->is_matched[heap->types[iterator.number]] ? judge(state, iterator.id) : FATE_COUNT;
        if (verdict == FATE_COUNT) continue;
        size_t group = dump->routes ? dump->routes[iterator.number] : heap->types[iterator.number];
        while (state->groups.count <= group) {
            if (!array_push(&state->groups, (diff_row){0})) return fail_memory(state->error);
        }
        state->groups.items[group].objects[verdict]++;
        state->groups.items[group].bytes[verdict] += graph_size(heap, iterator.number);
    }
    return true;
}

static bool name_group(const differ *state, diff_report *report, uint32_t group, diff_row *row) {
    if (!state->query->by_holder) {
        row->name = source_class(state->recording, group)->name;
        return true;
    }
    buffer name = {0};
    route_put_holder(&name, &state->map, group);
    row->name = buffer_string(&name);
    bool ok = !name.failed && string_store_keep(&report->names, &row->name);
    buffer_free(&name);
    return ok;
}

static void add_row(diff_row *sum, const diff_row *part) {
    for (size_t i = 0; i < FATE_COUNT; i++) {
        sum->objects[i] += part->objects[i];
        sum->bytes[i] += part->bytes[i];
    }
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const diff_row *)left)->name, ((const diff_row *)right)->name);
}

static int by_weight(const void *left, const void *right) {
    const diff_row *a = left;
    const diff_row *b = right;
    if (a->bytes[FATE_STILL_ALIVE] != b->bytes[FATE_STILL_ALIVE])
        return a->bytes[FATE_STILL_ALIVE] > b->bytes[FATE_STILL_ALIVE] ? -1 : 1;
    int64_t a_growth = (int64_t)(a->bytes[FATE_BORN] - a->bytes[FATE_DIED]);
    int64_t b_growth = (int64_t)(b->bytes[FATE_BORN] - b->bytes[FATE_DIED]);
    if (a_growth != b_growth) return a_growth > b_growth ? -1 : 1;
    if (a->bytes[FATE_BORN] != b->bytes[FATE_BORN]) return a->bytes[FATE_BORN] > b->bytes[FATE_BORN] ? -1 : 1;
    return by_name(a, b);
}

void diff_conclude(diff_report *report) {
    array_sort(&report->rows, by_weight);
    for (size_t i = 0; i < report->rows.count; i++) add_row(&report->total, &report->rows.items[i]);
}

static bool make_rows(const differ *state, diff_report *report) {
    for (uint32_t group = 0; group < state->groups.count; group++) {
        diff_row row = state->groups.items[group];
        if (memcmp(row.objects, (uint64_t[FATE_COUNT]){0}, sizeof row.objects) == 0) continue;
        if (!name_group(state, report, group, &row) || !array_push(&report->rows, row))
            return fail_memory(state->error);
    }
    if (report->rows.count == 0) return true;
    diff_row *rows = report->rows.items;
    qsort(rows, report->rows.count, sizeof *rows, by_name);
    size_t last = 0;
    for (size_t i = 1; i < report->rows.count; i++) {
        if (by_name(&rows[last], &rows[i]) == 0) {
            add_row(&rows[last], &rows[i]);
        } else {
            rows[++last] = rows[i];
        }
    }
    report->rows.count = last + 1;
    diff_conclude(report);
    return true;
}

bool diff_dumps(diff_report *report, const source *recording, const diff_query *query, hl_error *error) {
    *report = (diff_report){0};
    class_fact *facts = class_facts_learn(recording, 0, error);
    differ state = {.recording = recording,
                    .query = query,
                    .error = error,
                    .is_matched = source_match_classes(recording, query->class_pattern, error),
                    .map = {.facts = facts}};
    bool ok = (facts && state.is_matched) || fail_memory(error);

    routed_dump later = {0};
    ok = ok &&
         parallel_run(
             (parallel_job){&state, 2, snapshots_at_once(recording, query->from, query->to), open_end, NULL},
             error) &&
         count_fates(&state, &state.to, judge_in_to) && count_fates(&state, &state.from, judge_in_from) &&
         (query->alive_at == 0 ||
          (open_dump(&state, &later, query->alive_at, error) && count_fates(&state, &later, judge_later))) &&
         make_rows(&state, report);
    routed_dump_free(&state.from);
    routed_dump_free(&state.to);
    routed_dump_free(&later);
    array_free(&state.groups);
    routes_free(&state.map);
    free(state.is_matched);
    free(facts);
    return ok;
}

void diff_free(diff_report *report) {
    array_free(&report->rows);
    string_store_free(&report->names);
}
