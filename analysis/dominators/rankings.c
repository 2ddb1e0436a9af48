#include "analysis/dominators/rankings.h"

#include "base/os/bulk.h"

/* What both rankings need beyond the tree. */
typedef struct scope {
    uint32_t *nodes;  /* by vertex */
    bool *is_under;   /* by vertex */
    bool *is_matched; /* by class number */
} scope;

static bool scope_open(scope *within, const dominator_tree *tree, const ranking_query *query,
                       hl_error *error) {
    const graph *heap = tree->heap;
    const source *recording = heap->recording;
    BULK(within->nodes, (size_t)heap->node_count + 1, error);
    BULK(within->is_under, (size_t)heap->node_count + 1, error);
    within->is_matched = source_match_classes(recording, query->class_pattern, error);
    if (!within->is_matched || !within->is_under) return false;
    for (uint32_t node = 1; node <= heap->node_count; node++) within->nodes[tree->vertices[node]] = node;
    uint32_t top = tree->vertices[query->under];
    within->is_under[top] = true;
    for (uint32_t vertex = top + 1; vertex <= heap->node_count; vertex++)
        within->is_under[vertex] = within->is_under[tree->dominators[vertex]];
    return true;
}

static void scope_close(scope *within) {
    bulk_free(within->nodes);
    bulk_free(within->is_under);
    free(within->is_matched);
}

static int larger_object_first(const void *left, const void *right) {
    const ranked_object *a = left;
    const ranked_object *b = right;
    if (a->retained != b->retained) return a->retained > b->retained ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

/* Returns what a further row must beat. */
static uint64_t keep_top(object_ranking *rows, uint64_t top) {
    if (rows->count > 0) qsort(rows->items, rows->count, sizeof *rows->items, larger_object_first);
    if (rows->count < top) return 0;
    rows->count = top;
    return rows->items[top - 1].retained + 1;
}

static bool link_rows(object_ranking *rows, const dominator_tree *tree, hl_error *error) {
    uint32_t *nearest_row = NULL; /* by vertex, plus 1 */
    if (!BULK(nearest_row, (size_t)tree->heap->node_count + 1, error)) return false;
    for (size_t i = 0; i < rows->count; i++)
        nearest_row[tree->vertices[rows->items[i].node]] = (uint32_t)i + 1;
    for (uint32_t vertex = 1; vertex <= tree->heap->node_count; vertex++) {
        uint32_t above = nearest_row[tree->dominators[vertex]];
        if (nearest_row[vertex] != 0) rows->items[nearest_row[vertex] - 1].parent = (size_t)above - 1;
        if (nearest_row[vertex] == 0) nearest_row[vertex] = above;
    }
    bulk_free(nearest_row);
    return true;
}

bool rank_objects(object_ranking *rows, const dominator_tree *tree, const ranking_query *query,
                  hl_error *error) {
    const graph *heap = tree->heap;
    scope within = {0};
    bool ok = scope_open(&within, tree, query, error);
    uint64_t least = 0;
    for (uint32_t vertex = 1; ok && vertex <= heap->node_count; vertex++) {
        if (tree->retained[vertex] < least || !within.is_under[vertex]) continue;
        uint32_t node = within.nodes[vertex];
        uint32_t dominator = within.nodes[tree->dominators[vertex]];
        bool continues_chain =
            dominator != query->under && node != query->under && heap->types[dominator] == heap->types[node];
        if (!within.is_matched[heap->types[node]] || (query->folds_chains && continues_chain)) continue;
        ok = array_push(rows, (ranked_object){node, dominator, tree->retained[vertex], SIZE_MAX,
                                              vertex <= tree->last_strong_vertex}) ||
             fail_memory(error);
        if (rows->count / 2 > query->top) least = keep_top(rows, query->top);
    }
    scope_close(&within);
    keep_top(rows, query->top);
    return ok && link_rows(rows, tree, error);
}

/* A group is named by a class number: its own, or that of its loader's first class. */
typedef struct grouping {
    const graph *heap;
    uint32_t *of_class;
    id_map of_special_node; /* loaders and classes, by loader */
    ranked_group *totals;
    uint32_t *open_members; /* how many of the group dominate the current vertex */
} grouping;

static bool group_by_loader(grouping *groups) {
    const graph *heap = groups->heap;
    id_map first_class = {0};
    bool ok = true;
    for (uint32_t number = 1; ok && number <= heap->recording->classes.count; number++) {
        const hl_class *type = source_class(heap->recording, number);
        if (id_map_get(&first_class, type->loader + 1) == 0)
            ok = id_map_put(&first_class, type->loader + 1, number);
        uint32_t group = groups->of_class[number] = (uint32_t)id_map_get(&first_class, type->loader + 1);
        uint32_t nodes[] = {id_index_find(&heap->index, type->object),
                            id_index_find(&heap->index, type->loader)};
        for (size_t i = 0; i < COUNT_OF(nodes); i++)
            ok = ok && (nodes[i] == 0 || id_map_put(&groups->of_special_node, nodes[i], group));
    }
    id_map_free(&first_class);
    return ok;
}

/* 0 for an object that the query leaves out. */
static uint32_t group_of(const grouping *groups, const scope *within, uint32_t vertex) {
    uint32_t node = within->nodes[vertex];
    if (node == 0 || !within->is_under[vertex] || !within->is_matched[groups->heap->types[node]]) return 0;
    uint32_t special = (uint32_t)id_map_get(&groups->of_special_node, node);
    return special ? special : groups->of_class[groups->heap->types[node]];
}

static void add_up(grouping *groups, const dominator_tree *tree, const scope *within, uint32_t *first_child,
                   uint32_t *next_sibling) {
    for (uint32_t vertex = tree->heap->node_count; vertex > 0; vertex--) {
        next_sibling[vertex] = first_child[tree->dominators[vertex]];
        first_child[tree->dominators[vertex]] = vertex;
    }
    for (uint32_t vertex = first_child[0]; vertex != 0;) {
        uint32_t group = group_of(groups, within, vertex);
        ranked_group *total = &groups->totals[group];
        total->objects++;
        total->bytes += graph_size(tree->heap, within->nodes[vertex]);
        if (groups->open_members[group]++ == 0) total->retained += tree->retained[vertex];
        uint32_t next = first_child[vertex];
        for (; next == 0 && vertex != 0; vertex = tree->dominators[vertex]) {
            groups->open_members[group_of(groups, within, vertex)]--;
            next = next_sibling[vertex];
        }
        vertex = next;
    }
}

static int larger_group_first(const void *left, const void *right) {
    const ranked_group *a = left;
    const ranked_group *b = right;
    if (a->retained != b->retained) return a->retained > b->retained ? -1 : 1;
    return (a->type->number > b->type->number) - (a->type->number < b->type->number);
}

bool rank_groups(group_ranking *rows, const dominator_tree *tree, bool by_loader, const ranking_query *query,
                 hl_error *error) {
    const graph *heap = tree->heap;
    size_t classes = heap->recording->classes.count;
    grouping groups = {.heap = heap};
    scope within = {0};
    uint32_t *first_child = NULL;
    uint32_t *next_sibling = NULL;
    BULK(groups.of_class, classes + 1, error);
    BULK(groups.totals, classes + 1, error);
    BULK(groups.open_members, classes + 1, error);
    BULK(first_child, (size_t)heap->node_count + 1, error);
    bool ok =
        BULK(next_sibling, (size_t)heap->node_count + 1, error) && scope_open(&within, tree, query, error);
    for (uint32_t number = 1; ok && number <= classes; number++) groups.of_class[number] = number;
    ok = ok && (!by_loader || group_by_loader(&groups) || fail_memory(error));
    if (ok) add_up(&groups, tree, &within, first_child, next_sibling);
    for (uint32_t number = 1; ok && number <= classes; number++) {
        groups.totals[number].type = source_class(heap->recording, number);
        ok = groups.totals[number].objects == 0 || array_push(rows, groups.totals[number]) ||
             fail_memory(error);
    }
    if (rows->count > 0) qsort(rows->items, rows->count, sizeof *rows->items, larger_group_first);
    if (rows->count > query->top) rows->count = query->top;
    bulk_free(groups.of_class);
    bulk_free(groups.totals);
    bulk_free(groups.open_members);
    id_map_free(&groups.of_special_node);
    bulk_free(first_child);
    bulk_free(next_sibling);
    scope_close(&within);
    return ok;
}
