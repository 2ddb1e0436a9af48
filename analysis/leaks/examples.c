#include "analysis/leaks/examples.h"

#include "analysis/values/portraits.h"

/* As from a value through a wrapper or two to its entry. */
enum { MOST_STEPS_TO_ENTRY = 3 };

static uint32_t key_in(const graph *heap, uint32_t entry) {
    uint32_t key = graph_field_target(heap, entry, "key");
    for (size_t i = 0; key == 0 && i < heap->weak_pointers.count; i++) {
        const graph_pointer *weak = &heap->weak_pointers.items[i];
        if (weak->from == entry && weak->strength != HL_STRONG) key = weak->to;
    }
    return key;
}

static uint32_t key_of(const survey *seen, uint32_t node) {
    const routed_dump *dump = &seen->last;
    for (int steps = 0; steps <= MOST_STEPS_TO_ENTRY && node != 0 && node != AT_START; steps++) {
        if (seen->facts[dump->heap.types[node]].traits & TRAIT_CONTAINER) {
            uint32_t key = key_in(&dump->heap, node);
            if (key != 0 || graph_type(&dump->heap, node)->flags & HL_CLASS_ARRAY) return key;
        }
        node = dump->tree.parents[node];
    }
    return 0;
}

void examples_choose(suspect *result, const survey *seen, uint32_t route_number) {
    const routed_dump *dump = &seen->last;
    uint32_t first = survey_first_young_node(seen);
    uint64_t count = 0;
    for (uint32_t node = first; node <= dump->heap.node_count; node++)
        count += dump->routes[node] == route_number && !seen->is_stale[node];
    uint64_t passed = 0;
    for (uint32_t node = first; node <= dump->heap.node_count; node++) {
        if (dump->routes[node] != route_number || seen->is_stale[node]) continue;
        if (passed++ * MOST_EXAMPLES < result->example_count * count) continue;
        result->examples[result->example_count++] =
            (leak_example){.id = graph_id(&dump->heap, node), .node = node, .key_node = key_of(seen, node)};
    }
}

static bool describe(leak_report *report, portraits *set, uint32_t node, const char **text) {
    *text = portrait_of(set, node, BRIEF_PORTRAIT);
    if (!**text && node != 0) *text = short_class_name(graph_type(set->heap, node)->name);
    return string_store_keep(&report->texts, text);
}

bool examples_describe(leak_report *report, hl_error *error) {
    portraits set;
    bool ok = portraits_open(&set, &report->seen.last.heap, error);
    size_t places = report->suspects.count * MOST_EXAMPLES;
    for (size_t i = 0; ok && i < places; i++) {
        const leak_example *each = &report->suspects.items[i / MOST_EXAMPLES].examples[i % MOST_EXAMPLES];
        portraits_want(&set, each->node);
        portraits_want(&set, each->key_node);
    }
    ok = ok && portraits_load(&set, error);
    for (size_t i = 0; ok && i < places; i++) {
        leak_example *each = &report->suspects.items[i / MOST_EXAMPLES].examples[i % MOST_EXAMPLES];
        ok = (describe(report, &set, each->node, &each->value) &&
              describe(report, &set, each->key_node, &each->key)) ||
             fail_memory(error);
    }
    portraits_free(&set);
    return ok;
}
