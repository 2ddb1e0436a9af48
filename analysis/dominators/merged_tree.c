#include "analysis/dominators/merged_tree.h"

#include "base/os/bulk.h"

/* Past these, an object shares the branch of its dominator. */
enum { MOST_BRANCHES = 1 << 20, MOST_DEPTH = 64 };
enum { WITHOUT_STRONG_PATH = 1, RECENT_STEPS = 1024 };

typedef struct merger {
    merged_tree *merged;
    const graph *heap;
    class_fact *facts;
    uint32_t *edges; /* by node: one from its dominator, or 0 */
    id_map steps;    /* a branch and a form -> a branch */
    id_map_slot recent[RECENT_STEPS];
} merger;

static const hl_field *field_into(const merger *self, uint32_t node) {
    const graph *heap = self->heap;
    if (self->edges[node] == 0) return NULL;
    hop step = hop_along(heap, graph_edge(heap, self->merged->tree->dominators[node], self->edges[node]));
    return hop_is_internal(&step, self->facts) ? NULL : step.field;
}

/* 0 if memory is short. */
static uint32_t find_or_add(merger *self, uint32_t parent, uint32_t node, uint32_t type) {
    const branch *all = self->merged->branches.items;
    branch made = {parent, all[parent].depth + 1, .field = field_into(self, node), .largest = node};
    made.form = pair_key(made.field ? text_key(0, made.field->name) : 0, type);
    uint32_t above = all[parent].largest;
    if (above != 0 && self->heap->types[above] == self->heap->types[node] && type % 2 == 0) return parent;
    for (uint32_t at = parent; made.field && at != 0; at = all[at].parent) {
        if (all[at].form == made.form && all[at].field == made.field) return at;
    }
    uint64_t key = pair_key(~(uint64_t)parent, made.form);
    uint32_t known = (uint32_t)id_map_get(&self->steps, key);
    if (known != 0) return known;
    if (parent != 0 && (made.depth > MOST_DEPTH || self->merged->branches.count >= MOST_BRANCHES))
        return parent;
    return array_push(&self->merged->branches, made) &&
                   id_map_put(&self->steps, key, self->merged->branches.count - 1)
               ? (uint32_t)self->merged->branches.count - 1
               : 0;
}

/* Its dominator has a branch already. */
static bool place(merger *self, uint32_t node) {
    const graph *heap = self->heap;
    merged_tree *merged = self->merged;
    uint32_t dominator = merged->tree->dominators[node];
    uint32_t parent =
        dominator || has_strong_path(merged->tree, node) ? merged->of_node[dominator] : WITHOUT_STRONG_PATH;
    const hl_class *mirrored =
        self->facts[heap->types[node]].traits & TRAIT_MIRROR ? graph_mirrored(heap, node) : NULL;
    uint32_t type = mirrored ? 2 * self->facts[mirrored->number].namesake + 1
                             : 2 * self->facts[heap->types[node]].namesake;
    uint32_t edge = self->edges[node];
    uint64_t label = edge == 0 || heap->kinds[edge] == HL_POINTER_ELEMENT
                         ? 0
                         : (uint64_t)heap->indexes[edge] << 8 | heap->kinds[edge];
    uint64_t key = pair_key(pair_key((uint64_t)parent << 32 | type, label), heap->types[dominator]);
    id_map_slot *recent = &self->recent[hash_mix(key) % RECENT_STEPS];
    if (recent->key != key) *recent = (id_map_slot){key, find_or_add(self, parent, node, type)};
    branch *own = &merged->branches.items[merged->of_node[node] = (uint32_t)recent->value];
    own->objects++;
    own->bytes += graph_size(heap, node);
    if (merged->tree->retained[node] > merged->tree->retained[own->largest]) own->largest = node;
    return recent->value != 0;
}

static bool place_all(merger *self) {
    const uint32_t *dominators = self->merged->tree->dominators;
    ARRAY(uint32_t) waiting = {0};
    bool ok = true;
    for (uint32_t node = 1; ok && node <= self->heap->node_count; node++) {
        for (uint32_t at = node; ok && at != 0 && self->merged->of_node[at] == 0; at = dominators[at])
            ok = array_push(&waiting, at);
        while (ok && waiting.count > 0) ok = place(self, waiting.items[--waiting.count]);
    }
    array_free(&waiting);
    return ok;
}

bool merged_tree_build(merged_tree *merged, const dominator_tree *tree, hl_error *error) {
    const graph *heap = tree->heap;
    *merged = (merged_tree){.tree = tree};
    merger self = {merged, heap, .facts = class_facts_learn(heap->recording, 0, error)};
    BULK(self.edges, (size_t)heap->node_count + 1, error);
    bool ok = BULK(merged->of_node, (size_t)heap->node_count + 1, error);
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, node) {
            uint32_t target = graph_target(heap, edge);
            if (tree->dominators[target] == node && self.edges[target] == 0) self.edges[target] = edge;
        }
    }
    ok = ok && array_push(&merged->branches, (branch){0}) &&
         array_push(&merged->branches, (branch){.depth = 1}) && place_all(&self);
    for (size_t number = merged->branches.count; ok && number-- > 0;) {
        branch *each = &merged->branches.items[number];
        each->retained += each->bytes;
        if (number != 0) merged->branches.items[each->parent].retained += each->retained;
    }
    free(self.facts);
    bulk_free(self.edges);
    id_map_free(&self.steps);
    return ok || fail_memory(error);
}

void merged_tree_free(merged_tree *merged) {
    array_free(&merged->branches);
    bulk_free(merged->of_node);
}

void branch_put_name(buffer *out, const merged_tree *merged, uint32_t number) {
    const graph *heap = merged->tree->heap;
    const branch *named = &merged->branches.items[number];
    if (named->field) buffer_put_string(out, named->field->name);
    if (named->field) buffer_put_string(out, ": ");
    if (named->largest == 0) {
        buffer_put_string(out, "(no strong path)");
    } else {
        hop_put_target(out,
                       &(hop){.target = graph_type(heap, named->largest),
                              .mirrored = graph_mirrored(heap, named->largest)},
                       HOP_FULL);
    }
}
