#include "analysis/dominators/indirect.h"

#include "analysis/dominators/referents.h"
#include "analysis/values/native_buffers.h"
#include "base/os/bulk.h"

enum { OWNERS, SOFTLY_HELD };

typedef struct owner {
    indirect_bytes bytes;
    uint32_t waiting; /* children that have not been added to it */
} owner;

typedef struct adder {
    const dominator_tree *tree;
    ARRAY(owner) owners;
    id_map positions;  /* node + 1 -> position + 1 */
    id_map references; /* a buffer that is held softly -> the reference that leads to it, or 1 until that is
                          found */
} adder;

/* Plus 1, or 0 if it is no owner yet. */
static uint64_t position_of(const adder *self, uint32_t node) {
    return id_map_get(&self->positions, (uint64_t)node + 1);
}

static owner *owner_at(const adder *self, uint32_t node) {
    uint64_t position = position_of(self, node);
    return position ? &self->owners.items[position - 1] : NULL;
}

/* It enters the node's dominators too. */
static bool add(adder *self, uint32_t node, uint64_t soft, uint64_t native) {
    bool is_new = position_of(self, node) == 0;
    for (uint32_t at = node; is_new; at = self->tree->dominators[at]) {
        is_new = position_of(self, at) == 0;
        if (is_new && !(array_push(&self->owners, (owner){.bytes.node = at}) &&
                        id_map_put(&self->positions, (uint64_t)at + 1, self->owners.count)))
            return false;
        owner_at(self, at)->waiting += at != node;
        is_new &= at != 0;
    }
    owner_at(self, node)->bytes.soft += soft;
    owner_at(self, node)->bytes.native += native;
    return true;
}

static bool add_soft(void *context, graph_pointer into, uint32_t reference) {
    adder *self = context;
    return add(self, reference, graph_size(self->tree->heap, into.to), 0) &&
           (id_map_get(&self->references, into.to) == 0 ||
            id_map_put(&self->references, into.to, (uint64_t)reference + 1));
}

static void add_upwards(const adder *self) {
    for (size_t i = 0; i < self->owners.count; i++) {
        for (owner *each = &self->owners.items[i]; each->waiting == 0 && each->bytes.node != 0;) {
            owner *above = owner_at(self, self->tree->dominators[each->bytes.node]);
            above->bytes.soft += each->bytes.soft;
            above->bytes.native += each->bytes.native;
            above->waiting--;
            each->waiting = UINT32_MAX;
            each = above;
        }
    }
}

static int by_node(const void *left, const void *right) {
    return COMPARE(((const indirect_bytes *)left)->node, ((const indirect_bytes *)right)->node);
}

static bool find_owners(adder *self, column *softly_held, hl_error *error) {
    const dominator_tree *tree = self->tree;
    referent_search search = {tree->heap, tree->strong, add_soft, self, NULL};
    native_buffer_list buffers;
    bool ok = native_buffers_find(&buffers, tree->heap, error);
    for (size_t i = 0; ok && i < buffers.count; i++)
        ok = has_strong_path(tree, buffers.items[i].node) ||
             id_map_put(&self->references, buffers.items[i].node, 1);
    ok = ok && add(self, 0, 0, 0) && referents_visit(&search, HL_SOFT, error);
    for (size_t i = 0; ok && i < buffers.count; i++) {
        uint64_t reference = id_map_get(&self->references, buffers.items[i].node);
        ok = add(self, reference > 1 ? (uint32_t)reference - 1 : buffers.items[i].node, 0,
                 buffers.items[i].bytes);
    }
    array_free(&buffers);
    *softly_held = COLUMN(search.visited, search.visited ? tree->heap->node_count / 64 + 1 : 0);
    return ok || fail_memory(error);
}

static bool build(column_set *set, const dominator_tree *tree, hl_error *error) {
    adder self = {.tree = tree};
    indirect_bytes *items = NULL;
    if (find_owners(&self, &set->columns[SOFTLY_HELD], error) && BULK(items, self.owners.count, error)) {
        add_upwards(&self);
        for (size_t i = 0; i < self.owners.count; i++) items[i] = self.owners.items[i].bytes;
        qsort(items, self.owners.count, sizeof *items, by_node);
        set->columns[OWNERS] = COLUMN(items, self.owners.count);
        column_set_store(set);
    }
    array_free(&self.owners);
    id_map_free(&self.positions);
    id_map_free(&self.references);
    return items;
}

bool indirect_open(indirect_table *table, const dominator_tree *tree, hl_error *error) {
    *table = (indirect_table){0};
    bool ok =
        graph_load_derived(tree->heap, &table->set, "indirect", NO_HASH) || build(&table->set, tree, error);
    table->softly_held = table->set.columns[SOFTLY_HELD].items;
    table->items = table->set.columns[OWNERS].items;
    table->count = table->set.columns[OWNERS].bytes / sizeof *table->items;
    return ok;
}

void indirect_close(indirect_table *table) {
    column_set_free(&table->set);
}

indirect_bytes indirect_of(const indirect_table *table, uint32_t node) {
    indirect_bytes none = {.node = node};
    const indirect_bytes *found =
        table->count ? bsearch(&none, table->items, table->count, sizeof none, by_node) : NULL;
    return found ? *found : none;
}
