#include "analysis/dominators/rankings.h"

#include "analysis/dominators/subtree.h"

/* Which objects a query is about. */
typedef struct scope {
    dominated_set under;
    bool *is_matched;       /* by class number */
    id_set matched_classes; /* nodes */
} scope;

/* A name in angle brackets stands for a pointer of the JVM's own. */
static bool has_statics(const hl_class *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].is_static && *type->fields[i].name != '<') return true;
    }
    return false;
}

static bool match_statics(scope *within, const graph *heap, hl_error *error) {
    bool *has_instances = NULL;
    if (!BULK(has_instances, (size_t)source_class_count(heap->recording) + 1, error)) return false;
    for (uint32_t node = 1; node <= heap->node_count; node++) has_instances[heap->types[node]] = true;
    for (uint32_t number = 1; number <= source_class_count(heap->recording); number++) {
        const hl_class *type = source_class(heap->recording, number);
        if (within->is_matched[number] && !has_instances[number] && has_statics(type))
            id_set_add(&within->matched_classes, id_index_find(&heap->index, type->object));
    }
    bulk_free(has_instances);
    return !within->matched_classes.failed || fail_memory(error);
}

static bool scope_open(scope *within, const dominator_tree *tree, const ranking_query *query,
                       hl_error *error) {
    const graph *heap = tree->heap;
    *within = (scope){.is_matched = source_match_classes(heap->recording, query->class_pattern, error)};
    if (!dominated_set_open(&within->under, tree, query->under, error)) return false;
    return !query->class_pattern || match_statics(within, heap, error);
}

static void scope_close(scope *within) {
    bulk_free(within->under.places);
    free(within->is_matched);
    id_set_free(&within->matched_classes);
}

static bool is_in_scope(scope *within, uint32_t node) {
    return (within->is_matched[within->under.tree->heap->types[node]] ||
            id_set_has(&within->matched_classes, node)) &&
           is_dominated(&within->under, node);
}

static int larger_object_first(const void *left, const void *right) {
    const ranked_object *a = left;
    const ranked_object *b = right;
    if (a->retained != b->retained) return a->retained > b->retained ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

/* Returns what a further row must beat. */
static uint64_t keep_top(object_ranking *rows, uint64_t top) {
    array_sort(rows, larger_object_first);
    if (rows->count < top) return 0;
    rows->count = top;
    return rows->items[top - 1].retained + 1;
}

static bool link_rows(object_ranking *rows, const dominator_tree *tree, hl_error *error) {
    uint32_t *listed = NULL; /* by node: the nearest at or above it, plus 1; filled in as they are passed */
    if (!BULK(listed, (size_t)tree->heap->node_count + 1, error)) return false;
    listed[0] = 1;
    for (size_t i = 0; i < rows->count; i++) listed[rows->items[i].node] = rows->items[i].node + 1;
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t first = tree->dominators[rows->items[i].node];
        uint32_t known = first;
        while (listed[known] == 0) known = tree->dominators[known];
        for (uint32_t at = first; at != known; at = tree->dominators[at]) listed[at] = listed[known];
        rows->items[i].parent = listed[known] - 1;
    }
    bulk_free(listed);
    return true;
}

/* Each dominator's edges are read once, and only until its rows are found, since an array may have millions.
 */
static bool find_edges(object_ranking *rows, const dominator_tree *tree) {
    id_map positions = {0};
    id_map unfound = {0}; /* a dominator -> how many of its rows have no edge yet */
    bool ok = true;
    for (size_t i = 0; ok && i < rows->count; i++) {
        uint32_t dominator = tree->dominators[rows->items[i].node];
        ok = id_map_put(&positions, rows->items[i].node, i + 1) &&
             (dominator == 0 || id_map_put(&unfound, dominator, id_map_get(&unfound, dominator) + 1));
    }
    for (size_t i = 0; ok && i < rows->count; i++) {
        uint32_t dominator = tree->dominators[rows->items[i].node];
        uint64_t left = dominator ? id_map_get(&unfound, dominator) : 0;
        if (left == 0 || !(ok = id_map_put(&unfound, dominator, 0))) continue;
        for (uint32_t edge = tree->heap->first_edges[dominator]; edge != 0 && left > 0;
             edge = graph_next_edge(tree->heap, edge)) {
            uint64_t position = id_map_get(&positions, graph_target(tree->heap, edge));
            ranked_object *row = position ? &rows->items[position - 1] : NULL;
            if (!row || row->edge != 0 || tree->dominators[row->node] != dominator) continue;
            row->edge = edge;
            left--;
        }
    }
    id_map_free(&positions);
    id_map_free(&unfound);
    return ok;
}

uint64_t count_children(const dominator_tree *tree, uint32_t node) {
    uint64_t count = 0;
    for (uint32_t each = 1; each <= tree->heap->node_count; each++) count += tree->dominators[each] == node;
    return count;
}

static bool continues_chain(const dominator_tree *tree, uint32_t under, uint32_t node) {
    uint32_t dominator = tree->dominators[node];
    return dominator != under && node != under && tree->heap->types[dominator] == tree->heap->types[node];
}

static uint64_t measure_of(const dominator_tree *tree, const ranking_query *query, uint32_t node,
                           const indirect_bytes *own) {
    if (query->measure == BY_RETAINED) return tree->retained[node];
    /* A soft referent is listed with the holder of its reference. */
    if (query->under == 0 && !query->class_pattern && has_bit(query->indirect->softly_held, node)) return 0;
    return (query->measure == BY_ALL ? tree->retained[node] : 0) +
           (query->measure != BY_NATIVE ? own->soft : 0) + (query->measure != BY_SOFT ? own->native : 0);
}

bool rank_objects(object_ranking *rows, const dominator_tree *tree, const ranking_query *query,
                  hl_error *error) {
    scope within;
    bool ok = scope_open(&within, tree, query, error);
    uint64_t least = 0;
    const indirect_bytes *next = query->indirect->items;
    const indirect_bytes *end = query->measure == BY_RETAINED || !next ? next : next + query->indirect->count;
    const uint64_t *retained = tree->retained;
    next += next != end && next->node == 0;
    for (uint32_t node = 1, last = tree->heap->node_count; ok && node <= last; node++) {
        const indirect_bytes *own = next != end && next->node == node ? next++ : NULL;
        if ((!own && retained[node] < least) || (query->is_direct && tree->dominators[node] != query->under))
            continue;
        uint64_t bytes = measure_of(tree, query, node, own ? own : &(indirect_bytes){0});
        if (bytes < least || (bytes == 0 && query->measure != BY_RETAINED) || !is_in_scope(&within, node) ||
            (query->folds_chains && continues_chain(tree, query->under, node)))
            continue;
        ok = array_push(rows, (ranked_object){node, 0, bytes, 0}) || fail_memory(error);
        if (rows->count / 2 > query->top) least = keep_top(rows, query->top);
    }
    scope_close(&within);
    keep_top(rows, query->top);
    return ok && link_rows(rows, tree, error) && (find_edges(rows, tree) || fail_memory(error));
}

/* A group is named by a class number: its own, or that of its loader's first class. */
typedef struct grouping {
    const graph *heap;
    uint32_t *of_class;
    id_map of_special_node; /* loaders and classes, by loader */
    ranked_group *totals;
    uint32_t *open_members; /* how many of the group dominate the current node */
} grouping;

static bool group_by_loader(grouping *groups) {
    const graph *heap = groups->heap;
    id_map first_class = {0};
    bool ok = true;
    for (uint32_t number = 1; ok && number <= source_class_count(heap->recording); number++) {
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
static uint32_t group_of(const grouping *groups, scope *within, uint32_t node) {
    if (!is_in_scope(within, node)) return 0;
    uint32_t special = (uint32_t)id_map_get(&groups->of_special_node, node);
    return special ? special : groups->of_class[groups->heap->types[node]];
}

static void add_up(grouping *groups, const dominator_tree *tree, scope *within, uint32_t *first_child,
                   uint32_t *next_sibling) {
    for (uint32_t node = tree->heap->node_count; node > 0; node--) {
        next_sibling[node] = first_child[tree->dominators[node]];
        first_child[tree->dominators[node]] = node;
    }
    for (uint32_t node = first_child[0]; node != 0;) {
        uint32_t group = group_of(groups, within, node);
        ranked_group *total = &groups->totals[group];
        total->objects++;
        total->bytes += graph_size(tree->heap, node);
        if (groups->open_members[group]++ == 0) total->retained += tree->retained[node];
        uint32_t next = first_child[node];
        for (; next == 0 && node != 0; node = tree->dominators[node]) {
            groups->open_members[group_of(groups, within, node)]--;
            next = next_sibling[node];
        }
        node = next;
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
    size_t classes = source_class_count(heap->recording);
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
    array_sort(rows, larger_group_first);
    bulk_free(groups.of_class);
    bulk_free(groups.totals);
    bulk_free(groups.open_members);
    id_map_free(&groups.of_special_node);
    bulk_free(first_child);
    bulk_free(next_sibling);
    scope_close(&within);
    return ok;
}
