#include "analysis/loaders/loaders.h"

#include "analysis/dominators/rankings.h"

#include <string.h>

/* Tomcat's loader knows its application through its resources, and Jetty's has the name itself. */
uint32_t loader_name_node(const graph *heap, uint32_t loader) {
    uint32_t context = graph_field_target(heap, graph_field_target(heap, loader, "resources"), "context");
    uint32_t name = graph_field_target(heap, context ? context : loader, "name");
    return name ? name : graph_field_target(heap, loader, "_name");
}

bool loader_is_stopped(const graph *heap, uint32_t loader) {
    uint32_t state = graph_field_target(heap, loader, "state");
    const char *name =
        state && class_descends_from(graph_type(heap, state), "org.apache.catalina.LifecycleState")
            ? graph_constant_name(heap, state)
            : NULL;
    return name &&
           (strcmp(name, "STOPPED") == 0 || strcmp(name, "DESTROYED") == 0 || strcmp(name, "FAILED") == 0);
}

uint32_t loader_pinned_node(const graph *heap, const path_tree *tree, uint32_t loader) {
    hl_id id = loader ? graph_id(heap, loader) : 0;
    uint32_t pinned = 0;
    for (uint32_t node = loader; node != AT_START && tree->parents[node] != 0; node = tree->parents[node]) {
        const hl_class *mirrored = graph_mirrored(heap, node);
        if (node == loader || (mirrored ? mirrored : graph_type(heap, node))->loader == id) pinned = node;
    }
    return pinned;
}

static loader_record *record_of(loader_census *census, id_map *positions, uint32_t node) {
    if (id_map_get(positions, (uint64_t)node + 1) == 0 &&
        !(array_push(&census->loaders, (loader_record){.node = node}) &&
          id_map_put(positions, (uint64_t)node + 1, census->loaders.count)))
        return NULL;
    return &census->loaders.items[id_map_get(positions, (uint64_t)node + 1) - 1];
}

static int by_name(const void *left, const void *right) {
    const hl_class *a = ((const defined_class *)left)->type;
    const hl_class *b = ((const defined_class *)right)->type;
    return strcmp(a->name, b->name) ? strcmp(a->name, b->name) : COMPARE(a->number, b->number);
}

static void keep_duplicates(loader_census *census) {
    array_sort(&census->duplicates, by_name);
    defined_class *all = census->duplicates.items;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < census->duplicates.count; first = end) {
        while (end < census->duplicates.count && strcmp(all[end].type->name, all[first].type->name) == 0)
            end++;
        all[first].copies = end - first;
        if (end - first == 1) continue;
        memmove(all + kept, all + first, (end - first) * sizeof *all);
        kept += end - first;
    }
    census->duplicates.count = kept;
}

/* Hidden classes share names by design. */
static bool count_classes(loader_census *census, id_map *positions, const graph *heap) {
    for (uint32_t number = 1; number <= source_classes_by(heap->recording, heap->dump); number++) {
        const hl_class *type = source_class(heap->recording, number);
        uint32_t loader = id_index_find(&heap->index, type->loader);
        if (type->flags & HL_CLASS_ARRAY || id_index_find(&heap->index, type->object) == 0 ||
            (type->loader && !loader))
            continue;
        loader_record *own = record_of(census, positions, loader);
        if (!own ||
            (!(type->flags & HL_CLASS_HIDDEN) && !array_push(&census->duplicates, (defined_class){type, 0})))
            return false;
        own->classes++;
    }
    keep_duplicates(census);
    return true;
}

static int larger_first(const void *left, const void *right) {
    const loader_record *a = left;
    const loader_record *b = right;
    if (a->is_leaked != b->is_leaked) return a->is_leaked ? -1 : 1;
    return a->retained_bytes != b->retained_bytes ? COMPARE(b->retained_bytes, a->retained_bytes)
                                                  : COMPARE(a->node, b->node);
}

bool loader_census_take(loader_census *census, const dominator_tree *tree, hl_error *error) {
    const graph *heap = tree->heap;
    *census = (loader_census){0};
    id_map positions = {0};
    group_ranking groups = {0};
    class_fact *facts = class_facts_learn(heap->recording, 0, error);
    bool ok = facts && rank_groups(&groups, tree, true, &(ranking_query){0}, error) &&
              count_classes(census, &positions, heap);
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        if (!(facts[heap->types[node]].traits & TRAIT_LOADER)) continue;
        loader_record *own = record_of(census, &positions, node);
        if ((ok = own))
            *own = (loader_record){node, own->classes, 1, tree->retained[node],
                                   loader_is_stopped(heap, node) && has_strong_path(tree, node)};
    }
    for (size_t i = 0; ok && i < groups.count; i++) {
        const ranked_group *group = &groups.items[i];
        uint32_t node = id_index_find(&heap->index, group->type->loader);
        loader_record *own = node || !group->type->loader ? record_of(census, &positions, node) : NULL;
        if (own) *own = (loader_record){node, own->classes, group->objects, group->retained, own->is_leaked};
    }
    array_sort(&census->loaders, larger_first);
    array_free(&groups);
    id_map_free(&positions);
    free(facts);
    return ok || fail_memory(error);
}

void loader_census_free(loader_census *census) {
    array_free(&census->loaders);
    array_free(&census->duplicates);
}
