#include "snapshot/columns/referrers.h"

#include "base/os/bulk.h"

enum { REFERRER_STARTS, REFERRER_ITEMS };
enum { LOOK_AHEAD = 32 };

/* A counting sort. Without `items` it counts. */
static inline void note(uint32_t *places, referrer *items, uint32_t to, referrer each) {
    uint32_t place = places[to]++;
    if (items) items[place] = each;
}

static inline void note_all(const graph *heap, uint32_t *places, referrer *items) {
    for (uint32_t node = 1; node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, node) {
            if (edge + LOOK_AHEAD <= heap->edge_count)
                __builtin_prefetch(&places[graph_target(heap, edge + LOOK_AHEAD)]);
            note(places, items, graph_target(heap, edge), (referrer){node, edge});
        }
        if (graph_class_link(heap, node) != 0)
            note(places, items, graph_class_link(heap, node), (referrer){node, 0});
    }
    for (uint32_t i = 0; i < heap->weak_pointers.count; i++) {
        const graph_pointer *weak = &heap->weak_pointers.items[i];
        note(places, items, weak->to, (referrer){weak->from, heap->edge_count + 1 + i});
    }
}

/* Each node's place lies one entry late while it moves from that node's start to its end. */
static bool build(column_set *set, const graph *heap, hl_error *error) {
    size_t count = (size_t)heap->node_count + 2;
    uint32_t *starts = NULL;
    referrer *items = NULL;
    set->columns[REFERRER_STARTS] = (column){BULK(starts, count + 1, error), count * sizeof *starts};
    if (!starts) return false;
    note_all(heap, starts + 2, NULL);
    for (size_t at = 1; at <= count; at++) starts[at] += starts[at - 1];
    set->columns[REFERRER_ITEMS] = (column){BULK(items, starts[count], error), starts[count] * sizeof *items};
    if (!items) return false;
    note_all(heap, starts + 1, items);
    column_set_store(set);
    return true;
}

bool referrers_open(referrer_table *table, const graph *heap, hl_error *error) {
    *table = (referrer_table){0};
    bool ok = graph_load_derived(heap, &table->set, "referrers", NO_HASH) || build(&table->set, heap, error);
    table->starts = table->set.columns[REFERRER_STARTS].items;
    table->items = table->set.columns[REFERRER_ITEMS].items;
    return ok;
}

void referrers_close(referrer_table *table) {
    column_set_free(&table->set);
}
