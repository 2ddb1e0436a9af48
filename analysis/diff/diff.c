#include "analysis/diff/diff.h"

#include "analysis/routes/routed_dump.h"
#include "format/events/hub.h"

#include <string.h>

typedef struct differ {
    const source *recording;
    const diff_query *query;
    hl_error *error;
    bool *is_matched; /* by class number */
    id_set in_from;
    id_set in_to;
    ARRAY(diff_row) groups; /* by class number, or by route */
    route_map map;

    /* For the dump being read. */
    fate (*judge)(struct differ *state, hl_id id);
    routed_dump routed;
} differ;

static fate note_in_from(differ *state, hl_id id) {
    id_set_add(&state->in_from, id);
    return FATE_COUNT;
}

static fate judge_in_to(differ *state, hl_id id) {
    id_set_add(&state->in_to, id);
    return id_set_has(&state->in_from, id) ? FATE_SURVIVED : FATE_BORN;
}

static fate judge_in_from(differ *state, hl_id id) {
    return id_set_has(&state->in_to, id) ? FATE_COUNT : FATE_DIED;
}

static fate judge_later(differ *state, hl_id id) {
    return id_set_has(&state->in_to, id) && !id_set_has(&state->in_from, id) ? FATE_STILL_ALIVE : FATE_COUNT;
}

static hl_flow on_object(void *context, const hl_object *event) {
    differ *state = context;
    fate verdict = state->is_matched[event->type->number] ? state->judge(state, event->id) : FATE_COUNT;
    if (verdict == FATE_COUNT) return HL_CONTINUE;
    size_t group = state->query->by_holder
                       ? state->routed.routes[id_index_find(&state->routed.heap.index, event->id)]
                       : event->type->number;
    while (state->groups.count <= group) {
        if (!array_push(&state->groups, (diff_row){0})) return HL_STOP;
    }
    state->groups.items[group].objects[verdict]++;
    state->groups.items[group].bytes[verdict] += event->size;
    return HL_CONTINUE;
}

static bool read_dump(differ *state, uint32_t dump, fate (*judge)(differ *, hl_id)) {
    hl_listener listener = {
        .struct_size = sizeof listener, .context = state, .new_obj = on_object, .surv_obj = on_object};
    state->judge = judge;
    bool needs_routes = state->query->by_holder && judge != note_in_from;
    bool ok = (!needs_routes ||
               routed_dump_load(&state->routed, state->recording, dump, &state->map, state->error)) &&
              source_play(state->recording, dump, dump, &listener, 1, state->error);
    routed_dump_free(&state->routed);
    return ok && (!(state->in_from.failed || state->in_to.failed) || fail_memory(state->error));
}

static bool name_group(const differ *state, diff_report *report, uint32_t group, diff_row *row) {
    if (!state->query->by_holder) {
        row->name = source_class(state->recording, group)->name;
        return true;
    }
    buffer name = {0};
    const hop *holder = &state->map.routes.items[route_holder(&state->map, group)].step;
    if (group == 0) {
        buffer_put_string(&name, "(no strong path)");
    } else if (holder->start == FROM_SETTLED_CLASS) {
        buffer_put_string(&name, "(loaded classes)");
    } else {
        hop_put(&name, holder, HOP_FULL);
    }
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

static bool make_rows(const differ *state, diff_report *report) {
    for (uint32_t group = 0; group < state->groups.count; group++) {
        diff_row row = state->groups.items[group];
        if (memcmp(row.objects, (uint64_t[FATE_COUNT]){0}, sizeof row.objects) == 0) continue;
        if (!name_group(state, report, group, &row) || !array_push(&report->rows, row))
            return fail_memory(state->error);
        add_row(&report->total, &row);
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
    qsort(rows, report->rows.count, sizeof *rows, by_weight);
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

    ok = ok && read_dump(&state, query->from, note_in_from) && read_dump(&state, query->to, judge_in_to) &&
         read_dump(&state, query->from, judge_in_from) &&
         (query->alive_at == 0 || read_dump(&state, query->alive_at, judge_later)) &&
         make_rows(&state, report);
    id_set_free(&state.in_from);
    id_set_free(&state.in_to);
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
