#include "analysis/history/history.h"

#include "analysis/dominators/dominators.h"

#include <stdio.h>

typedef struct seeker {
    const source *recording;
    hl_id id;
    uint32_t dump;
    life *found;
} seeker;

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((seeker *)context)->dump = event->number;
    return HL_CONTINUE;
}

static hl_flow on_object(void *context, const hl_object *event) {
    const seeker *state = context;
    if (event->id != state->id) return HL_CONTINUE;
    life *found = state->found;
    if (!found->type) found->first_dump = state->dump;
    found->type = source_class(state->recording, event->type->number);
    found->size = event->size;
    found->last_dump = state->dump;
    return HL_CONTINUE;
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    seeker *state = context;
    if (event->object == state->id)
        snprintf(state->found->thread, sizeof state->found->thread, "%s", event->name);
    return HL_CONTINUE;
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    const seeker *state = context;
    if (event->object == state->id)
        state->found->site = state->recording->frames.items[event->site->number - 1];
    return HL_CONTINUE;
}

static hl_flow on_addresses(void *context, const hl_addresses *event) {
    const seeker *state = context;
    for (size_t i = 0; i < event->count; i++) {
        if (event->items[i].object == state->id) state->found->address = event->items[i].address;
    }
    return HL_CONTINUE;
}

bool life_find(life *found, const source *recording, hl_id id, hl_error *error) {
    *found = (life){.mirrored = source_mirrored(recording, id)};
    seeker state = {.recording = recording, .id = id, .found = found};
    hl_listener listener = {.struct_size = sizeof listener,
                            .context = &state,
                            .dump_begin = on_dump_begin,
                            .new_obj = on_object,
                            .surv_obj = on_object,
                            .thread = on_thread,
                            .addresses = on_addresses,
                            .allocation = on_allocation};
    return source_play(recording, 1, source_dump_count(recording), &listener, 1, error);
}

typedef struct ties {
    tie_list in;
    tie_list out;
} ties;

static bool note_pointer(ties *now, const graph *heap, uint32_t node, graph_pointer pointer) {
    if (pointer.from != node && pointer.to != node) return true;
    hop step = hop_along(heap, pointer);
    hl_strength strength = (hl_strength)pointer.strength;
    return (pointer.to != node ||
            array_push(&now->in, (tie){graph_id(heap, pointer.from), graph_type(heap, pointer.from), step,
                                       strength, pointer.from})) &&
           (pointer.from != node || array_push(&now->out, (tie){graph_id(heap, pointer.to), step.target, step,
                                                                strength, pointer.to}));
}

static bool gather_ties(ties *now, const graph *heap, uint32_t node) {
    bool ok = true;
    for (uint32_t from = 1; ok && from <= heap->node_count; from++) {
        EACH_EDGE(edge, heap, from) {
            graph_pointer pointer = {from, graph_target(heap, edge), heap->indexes[edge], heap->kinds[edge],
                                     HL_STRONG};
            ok = ok && note_pointer(now, heap, node, pointer);
        }
    }
    for (size_t i = 0; ok && i < heap->weak_pointers.count; i++)
        ok = note_pointer(now, heap, node, heap->weak_pointers.items[i]);
    return ok;
}

static int compare_ties(const void *left, const void *right) {
    const tie *a = left;
    const tie *b = right;
    if (a->step.kind != b->step.kind) return a->step.kind < b->step.kind ? -1 : 1;
    if (a->step.index != b->step.index) return a->step.index < b->step.index ? -1 : 1;
    return (a->other > b->other) - (a->other < b->other);
}

static bool compare_lists(tie_changes *changes, const tie_list *before, tie_list *now) {
    if (now->count > 0) qsort(now->items, now->count, sizeof(tie), compare_ties);
    changes->count = now->count;
    bool ok = true;
    for (size_t old = 0, new = 0; ok && (old < before->count || new < now->count);) {
        int order = old == before->count ? 1 : -1;
        if (old < before->count && new < now->count)
            order = compare_ties(&before->items[old], &now->items[new]);
        if (order < 0) ok = array_push(&changes->lost, before->items[old]);
        if (order > 0) ok = array_push(&changes->gained, now->items[new]);
        old += order <= 0;
        new += order >= 0;
    }
    return ok;
}

static void free_ties(ties *all) {
    array_free(&all->in);
    array_free(&all->out);
}

static bool portray(const life_stage *stage, const graph *heap, hl_error *error) {
    if (!portraits_open(stage->values, heap, error)) return false;
    portraits_want(stage->values, stage->node);
    for (size_t i = 0; i < stage->in.gained.count; i++)
        portraits_want(stage->values, stage->in.gained.items[i].node);
    for (size_t i = 0; i < stage->out.gained.count; i++)
        portraits_want(stage->values, stage->out.gained.items[i].node);
    return portraits_load(stage->values, error);
}

/* Replaces `known` with this dump's ties. */
static bool describe_stage(life_stage *stage, graph *heap, uint32_t node, ties *known, hl_error *error) {
    ties now = {0};
    dominator_tree tree = {0};
    bool ok = (gather_ties(&now, heap, node) && compare_lists(&stage->in, &known->in, &now.in) &&
               compare_lists(&stage->out, &known->out, &now.out)) ||
              fail_memory(error);
    free_ties(known);
    *known = now;
    ok = ok && (!stage->values || portray(stage, heap, error)) &&
         dominators_build(&tree, heap, !stage->values, error);
    if (ok) {
        stage->retained_bytes = retained_by(&tree, node);
        stage->is_strong = tree.vertices[node] <= tree.last_strong_vertex;
    }
    for (size_t i = 0; i < heap->roots.count; i++) stage->roots += heap->roots.items[i].node == node;
    dominators_free(&tree);
    return ok;
}

bool life_follow(const source *recording, hl_id id, uint32_t first, uint32_t last,
                 void (*tell)(void *context, const life_stage *stage), void *context, hl_error *error) {
    ties known = {0};
    bool ok = true;
    for (uint32_t dump = first; ok && dump <= last; dump++) {
        graph heap;
        portraits values = {0};
        life_stage stage = {.dump = dump, .values = source_has_values(recording) ? &values : NULL};
        ok = graph_load(&heap, recording, dump, true, NULL, error);
        uint32_t node = stage.node = ok ? id_index_find(&heap.index, id) : 0;
        if (node != 0) ok = describe_stage(&stage, &heap, node, &known, error);
        if (node != 0 && ok) tell(context, &stage);
        free_ties(&(ties){stage.in.gained, stage.in.lost});
        free_ties(&(ties){stage.out.gained, stage.out.lost});
        portraits_free(&values);
        graph_free(&heap);
    }
    free_ties(&known);
    return ok;
}
