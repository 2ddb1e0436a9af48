/* Workers turn each part's ids into nodes. The parts' edges then join the columns in the file's order, so
 * that the columns do not depend on timing. */
#include "snapshot/columns/graph_builder.h"

#include "base/os/bulk.h"
#include "hprof/fillers.h"
#include "snapshot/source/hprof_source.h"

#include <string.h>

typedef struct pointer_list {
    graph_pointer *items;
    size_t count;
} pointer_list;

typedef struct builder {
    graph *heap;
    const uint32_t *discovered;
    uint32_t *types;
    uint32_t *sizes;
    uint32_t *first_edges;
    uint32_t *targets;
    uint8_t *kinds;
    uint32_t *indexes;
    uint32_t edge_count;
    uint32_t last_source;
    uint64_t *facts;
    size_t fact_count;
    pointer_list weak;

    /* Nearly all of an object's pointers come together. The rest are stragglers, and join them at the end. */
    pointer_list stragglers;
} builder;

typedef struct worker {
    WORKER_STATE builder *all;
    id_index index;
    hl_id last_id;
    uint32_t last_node;
    hl_id source_id;
    uint32_t source_node;
    ARRAY(graph_pointer) strong;
    ARRAY(graph_pointer) weak;
    ARRAY(huge_size) huge;
    bool is_inconsistent;
    bool lacks_memory;
} worker;

static inline uint32_t node_of(worker *self, hl_id id) {
    uint32_t node = id == self->last_id ? self->last_node : id_index_find(&self->index, id);
    self->is_inconsistent |= node == 0;
    return node;
}

static hl_flow on_object(void *context, const hl_object *event) {
    worker *self = context;
    uint32_t node = self->last_node = node_of(self, event->id);
    self->last_id = event->id;
    self->all->types[node] = event->type->number;
    self->all->sizes[node] = event->size < UINT32_MAX ? (uint32_t)event->size : UINT32_MAX;
    if (event->size >= UINT32_MAX)
        self->lacks_memory |= !array_push(&self->huge, (huge_size){node, event->size});
    return HL_CONTINUE;
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    worker *self = context;
    if (event->from != self->source_id) self->source_node = node_of(self, event->from);
    self->source_id = event->from;
    graph_pointer pointer = {self->source_node, node_of(self, event->to), event->index, (uint8_t)event->kind,
                             (uint8_t)event->strength};
    bool is_weak =
        event->strength != HL_STRONG || (event->kind == HL_POINTER_FIELD && event->field &&
                                         self->all->discovered[event->holder->number] == event->index + 1);
    self->lacks_memory |= is_weak ? !array_push(&self->weak, pointer) : !array_push(&self->strong, pointer);
    return HL_CONTINUE;
}

static bool append_pointers(pointer_list *list, const graph_pointer *more, size_t count, hl_error *error) {
    if (!BULK_RESERVE(list->items, list->count + count, error)) return false;
    if (count > 0) memcpy(list->items + list->count, more, count * sizeof *more);
    list->count += count;
    return true;
}

static bool reserve_edges(builder *all, size_t more, hl_error *error) {
    size_t count = all->edge_count + more + 1;
    return BULK_RESERVE(all->targets, count, error) && BULK_RESERVE(all->kinds, count, error) &&
           BULK_RESERVE(all->indexes, count, error);
}

/* It is the last of its node's until another follows. */
static inline void append_edge(builder *all, const graph_pointer *pointer, bool continues_run) {
    uint32_t edge = ++all->edge_count;
    if (continues_run) all->targets[edge - 1] &= ~LAST_EDGE;
    if (!continues_run) all->first_edges[pointer->from] = edge;
    all->targets[edge] = pointer->to | LAST_EDGE;
    all->kinds[edge] = (uint8_t)pointer->kind;
    all->indexes[edge] = pointer->index;
}

static bool commit(void *context, hl_error *error) {
    worker *self = context;
    builder *all = self->all;
    if (self->is_inconsistent) return fail_inconsistent(all->heap->dump, error);
    if ((all->facts[0] += self->strong.count + self->weak.count) > GRAPH_MAX_POINTERS)
        return fail(error, HL_OVER_LIMIT, "a dump to analyse may have at most %d pointers",
                    GRAPH_MAX_POINTERS);
    if (self->lacks_memory || !reserve_edges(all, self->strong.count, error) ||
        !append_pointers(&all->weak, self->weak.items, self->weak.count, error) ||
        !BULK_RESERVE(all->facts, all->fact_count + 2 * self->huge.count, error))
        return fail_memory(error);
    for (size_t i = 0; i < self->huge.count; i++, all->fact_count += 2)
        memcpy(all->facts + all->fact_count, &self->huge.items[i], sizeof(huge_size));
    size_t late = 0;
    for (size_t i = 0; i < self->strong.count; i++) {
        const graph_pointer *pointer = &self->strong.items[i];
        bool continues_run = pointer->from == all->last_source;
        if (!continues_run && all->first_edges[pointer->from] != 0) {
            self->strong.items[late++] = *pointer;
            continue;
        }
        append_edge(all, pointer, continues_run);
        all->last_source = pointer->from;
    }
    self->strong.count = self->weak.count = self->huge.count = 0;
    return append_pointers(&all->stragglers, self->strong.items, late, error);
}

static int by_source(const void *left, const void *right) {
    const graph_pointer *a = left;
    const graph_pointer *b = right;
    if (a->from != b->from) return COMPARE(a->from, b->from);
    return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(a->to, b->to);
}

/* Each node's edges are copied once at most, so the edges are fewer than twice the pointers. */
static bool place_stragglers(builder *all, hl_error *error) {
    const graph_pointer *stragglers = all->stragglers.items;
    array_sort(&all->stragglers, by_source);
    for (size_t i = 0; i < all->stragglers.count; i++) {
        uint32_t node = stragglers[i].from;
        uint32_t first = i > 0 && stragglers[i - 1].from == node ? 0 : all->first_edges[node];
        uint32_t count = first != 0;
        while (first != 0 && !(all->targets[first + count - 1] & LAST_EDGE)) count++;
        if (!reserve_edges(all, (size_t)count + 1, error)) return false;
        for (uint32_t edge = first; edge < first + count; edge++)
            append_edge(all,
                        &(graph_pointer){node, all->targets[edge] & ~LAST_EDGE, all->indexes[edge],
                                         all->kinds[edge], HL_STRONG},
                        edge != first);
        append_edge(all, &stragglers[i], true);
    }
    return true;
}

static bool read_parts(builder *all, hl_error *error) {
    worker workers[MOST_WORKERS];
    for (size_t i = 0; i < MOST_WORKERS; i++) workers[i] = (worker){.all = all, .index = all->heap->index};
    part_reader reader = {{sizeof(hl_listener), .new_obj = on_object, .surv_obj = on_object, .ptr = on_ptr},
                          workers,
                          sizeof *workers,
                          .commit = commit};
    bool ok = source_play_parts(all->heap->recording, all->heap->dump, &reader, error);
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        array_free(&workers[i].strong);
        array_free(&workers[i].weak);
        array_free(&workers[i].huge);
    }
    return ok;
}

static bool tell_fillers_apart(builder *all, hl_error *error) {
    const graph *heap = all->heap;
    const hprof_source *file = heap->recording->hprof;
    uint64_t *pointed_to = NULL;
    if (!file || file->facts.filler_class == 0) return true;
    if (!BULK(pointed_to, heap->node_count / 64 + 1, error)) return false;
    for (uint32_t edge = 1; edge <= all->edge_count; edge++)
        set_bit(pointed_to, all->targets[edge] & ~LAST_EDGE);
    for (size_t i = 0; i < all->weak.count; i++) set_bit(pointed_to, all->weak.items[i].to);
    for (size_t i = 0; i < heap->roots.count; i++) set_bit(pointed_to, heap->roots.items[i].node);
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        if (all->types[node] == file->facts.int_array_class &&
            is_filler(all->sizes[node], has_bit(pointed_to, node)))
            all->types[node] = file->facts.filler_class;
    }
    bulk_free(pointed_to);
    return true;
}

bool graph_build(graph *heap, const uint32_t *discovered, hl_error *error) {
    builder all = {.heap = heap, .discovered = discovered, .fact_count = 1};
    size_t nodes = (size_t)heap->node_count + 1;
    BULK(all.types, nodes, error);
    BULK(all.sizes, nodes, error);
    BULK(all.first_edges, nodes, error);
    bool ok = BULK(all.facts, 1, error) && reserve_edges(&all, nodes, error) && read_parts(&all, error) &&
              place_stragglers(&all, error) && tell_fillers_apart(&all, error);
    bulk_free(all.stragglers.items);
    array_sort(&all.weak, by_source);
    column *columns = heap->set.columns;
    columns[GRAPH_TYPES] = COLUMN(all.types, nodes);
    columns[GRAPH_SIZES] = COLUMN(all.sizes, nodes);
    columns[GRAPH_FIRST_EDGES] = COLUMN(all.first_edges, nodes);
    columns[GRAPH_TARGETS] = COLUMN(all.targets, all.edge_count + 1);
    columns[GRAPH_KINDS] = COLUMN(all.kinds, all.edge_count + 1);
    columns[GRAPH_INDEXES] = COLUMN(all.indexes, all.edge_count + 1);
    columns[GRAPH_WEAK_POINTERS] = COLUMN(all.weak.items, all.weak.count);
    columns[GRAPH_FACTS] = COLUMN(all.facts, all.fact_count);
    return ok;
}
