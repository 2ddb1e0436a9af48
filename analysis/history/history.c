#include "analysis/history/history.h"

#include "snapshot/snapshot.h"

#include <stdio.h>

typedef struct ties {
    tie_list in;
    tie_list out;
} ties;

/* A dump that a worker has read. */
typedef struct visit {
    snapshot dump;
    uint32_t node; /* 0 if it lacks the object */
    bool is_told;
    ties now;
} visit;

typedef struct follower {
    const source *recording;
    const life_query *query;
    life *found;
    uint32_t described_dump;
    ties known;
    visit visits[MOST_WORKERS];
} follower;

static void free_ties(ties *all) {
    array_free(&all->in);
    array_free(&all->out);
}

static bool add_tie(tie_list *list, const graph *heap, uint32_t other, graph_pointer pointer) {
    return array_push(list, (tie){graph_id(heap, other), heap->types[other], other, pointer.index,
                                  (uint8_t)pointer.kind, (uint8_t)pointer.strength});
}

static int compare_ties(const void *left, const void *right) {
    const tie *a = left;
    const tie *b = right;
    if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
    return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->other, b->other);
}

/* A long array's are in order already. */
static void sort_ties(tie_list *list) {
    size_t sorted = 1;
    while (sorted < list->count && compare_ties(&list->items[sorted - 1], &list->items[sorted]) <= 0)
        sorted++;
    if (sorted < list->count) array_sort(list, compare_ties);
}

static bool gather_ties(ties *now, const graph *heap, const referrer_table *referrers, uint32_t node) {
    bool ok = true;
    EACH_REFERRER(each, referrers, node) {
        if (each->edge != 0) ok = ok && add_tie(&now->in, heap, each->from, referrer_pointer(heap, each));
    }
    EACH_EDGE(edge, heap, node)
    ok = ok && add_tie(&now->out, heap, graph_target(heap, edge), graph_edge(heap, node, edge));
    for (size_t at = graph_first_weak(heap, node);
         at < heap->weak_pointers.count && heap->weak_pointers.items[at].from == node; at++)
        ok = ok && add_tie(&now->out, heap, heap->weak_pointers.items[at].to, heap->weak_pointers.items[at]);
    sort_ties(&now->in);
    sort_ties(&now->out);
    return ok;
}

static void visit_end(visit *current) {
    snapshot_close(&current->dump);
    free_ties(&current->now);
}

static bool read_dump(void *context, size_t piece, size_t worker, hl_error *error) {
    follower *self = context;
    visit *current = &self->visits[worker];
    snapshot *dump = &current->dump;
    visit_end(current);
    *dump = snapshot_of(self->recording, (uint32_t)piece + 1);
    if (!snapshot_ids(dump, error)) return false;
    current->node = id_index_find(&dump->ids.all, self->query->id);
    current->is_told =
        current->node != 0 && dump->dump >= self->query->first && dump->dump <= self->query->last;
    return !current->is_told ||
           (snapshot_dominators(dump, error) && snapshot_referrers(dump, error) &&
            (!source_has_values(self->recording) || snapshot_values(dump, error)) &&
            (gather_ties(&current->now, &dump->heap, &dump->referrers, current->node) || fail_memory(error)));
}

static bool compare_lists(tie_changes *changes, const tie_list *before, const tie_list *now) {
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

static void describe(follower *self, const graph *heap, uint32_t node) {
    life *found = self->found;
    self->described_dump = heap->dump;
    found->type = graph_type(heap, node);
    found->size = graph_size(heap, node);
    const char *thread = graph_thread_name(heap, self->query->id);
    if (*thread) snprintf(found->thread, sizeof found->thread, "%s", thread);
    for (size_t i = 0; i < heap->samples.count; i++) {
        if (heap->samples.items[i].node == node) found->site = heap->samples.items[i].site;
    }
}

static bool tell_dump(void *context, size_t piece, size_t worker, hl_error *error) {
    follower *self = context;
    visit *current = &self->visits[worker];
    const snapshot *dump = &current->dump;
    uint32_t node = current->node;
    if (node != 0) self->found->last_dump = (uint32_t)piece + 1;
    if (self->found->first_dump == 0) self->found->first_dump = self->found->last_dump;
    if (!current->is_told) return true;
    describe(self, &dump->heap, node);
    portraits values = portraits_of(&dump->values);
    life_stage stage = {&dump->heap,
                        node,
                        dump->dominators.retained[node],
                        has_strong_path(&dump->dominators, node),
                        .out.are_outgoing = true,
                        .values = source_has_values(self->recording) ? &values : NULL};
    for (size_t i = 0; i < dump->heap.roots.count; i++) stage.roots += dump->heap.roots.items[i].node == node;
    bool ok = compare_lists(&stage.in, &self->known.in, &current->now.in) &&
              compare_lists(&stage.out, &self->known.out, &current->now.out);
    if (ok) self->query->tell(self->query->context, &stage);
    free_ties(&(ties){stage.in.gained, stage.in.lost});
    free_ties(&(ties){stage.out.gained, stage.out.lost});
    portraits_free(&values);
    free_ties(&self->known);
    self->known = current->now;
    current->now = (ties){0};
    return ok || fail_memory(error);
}

bool life_follow(life *found, const source *recording, const life_query *query, hl_error *error) {
    *found = (life){0};
    follower self = {recording, query, found, .described_dump = 0};
    uint32_t count = source_dump_count(recording);
    parallel_run((parallel_job){&self, count, snapshots_at_once(recording, 1, count), read_dump, tell_dump},
                 error);
    for (size_t i = 0; i < MOST_WORKERS; i++) visit_end(&self.visits[i]);
    free_ties(&self.known);
    snapshot last = snapshot_of(recording, found->last_dump);
    if (found->last_dump != self.described_dump && snapshot_graph(&last, error))
        describe(&self, &last.heap, id_index_find(&last.heap.index, query->id));
    snapshot_close(&last);
    if (found->type) found->address = source_address(recording, found->last_dump, query->id, error);
    return error->status == HL_OK;
}

hop tie_step(const life_stage *stage, const tie_changes *changes, const tie *each) {
    const source *recording = stage->heap->recording;
    hl_object own = {graph_id(stage->heap, stage->node), .type = graph_type(stage->heap, stage->node)};
    hl_object other = {each->other, .type = source_class(recording, each->other_type)};
    return hop_between(recording, changes->are_outgoing ? &own : &other,
                       changes->are_outgoing ? &other : &own, (hl_pointer_kind)each->kind, each->index);
}
