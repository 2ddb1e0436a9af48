#include "analysis/leaks/examples.h"

#include "analysis/values/portraits.h"
#include "snapshot/classes/field_roll.h"

/* From a value through a wrapper or two to its collection, and within that to a key. */
enum { MOST_STEPS_TO_COLLECTION = 3, MOST_STEPS_TO_KEY = 64 };

static uint32_t key_in(const graph *heap, uint32_t entry) {
    uint32_t key = graph_field_target(heap, entry, "key");
    for (size_t i = graph_first_weak(heap, entry); key == 0 && i < graph_first_weak(heap, entry + 1); i++) {
        const graph_pointer *weak = &heap->weak_pointers.items[i];
        if (weak->strength != HL_STRONG) key = weak->to;
    }
    return key;
}

static bool is_map_entry(const survey *seen, const hl_class *type) {
    bool has_key = seen->facts[type->number].traits & TRAIT_REFERENCE;
    for (field_roll roll = fields_of(type); !has_key && next_field(&roll);)
        has_key = strcmp(roll.field->name, "key") == 0;
    return has_key;
}

static uint32_t key_of(const survey *seen, uint32_t node) {
    const routed_dump *dump = seen->last;
    bool is_inside = false;
    for (int steps = 0; steps < MOST_STEPS_TO_KEY && node != 0 && node != AT_START;
         steps++, node = dump->tree->parents[node]) {
        bool is_container = seen->facts[dump->heap->types[node]].traits & TRAIT_CONTAINER;
        if (is_container && is_map_entry(seen, graph_type(dump->heap, node))) return key_in(dump->heap, node);
        if (!is_container && (is_inside || steps == MOST_STEPS_TO_COLLECTION)) break;
        is_inside = is_container;
    }
    return 0;
}

static void choose_among(suspect *result, const survey *seen, uint32_t route_number, uint32_t first,
                         uint32_t last) {
    const routed_dump *dump = seen->last;
    uint64_t count = 0;
    for (uint32_t node = first; node <= last; node++)
        count += dump->routes[node] == route_number && !seen->is_stale[node];
    uint64_t passed = 0;
    for (uint32_t node = first; node <= last; node++) {
        if (dump->routes[node] != route_number || seen->is_stale[node]) continue;
        if (passed++ * MOST_EXAMPLES < result->example_count * count) continue;
        result->examples[result->example_count++] =
            (leak_example){.id = graph_id(dump->heap, node), .node = node, .key_node = key_of(seen, node)};
    }
}

/* Those born since the dump before may be about to leave. */
void examples_choose(suspect *result, const survey *seen, uint32_t route_number) {
    const graph *heap = seen->last->heap;
    uint32_t first = survey_first_young_node(seen);
    uint32_t last = heap->node_count;
    while (last >= first && birth_of(&seen->births, graph_id(heap, last)) >= heap->dump) last--;
    choose_among(result, seen, route_number, first, last);
    if (result->example_count == 0) choose_among(result, seen, route_number, first, heap->node_count);
}

static bool describe(leak_report *report, portraits *set, uint32_t node, const char **text, bool *says_more) {
    *text = portrait_of(set, node, BRIEF_PORTRAIT);
    *says_more |= **text != 0;
    if (!**text && node != 0) *text = short_class_name(graph_type(set->heap, node)->name);
    return string_store_keep(&report->texts, text);
}

/* It keeps those that say more than the class, and more than an earlier one. */
static bool describe_suspect(leak_report *report, portraits *set, suspect *result) {
    size_t kept = 0;
    for (size_t i = 0; i < result->example_count; i++) {
        leak_example each = result->examples[i];
        bool is_news = false;
        if (!describe(report, set, each.node, &each.value, &is_news) ||
            !describe(report, set, each.key_node, &each.key, &is_news))
            return false;
        for (const leak_example *earlier = result->examples; earlier < result->examples + kept; earlier++)
            is_news &= strcmp(earlier->value, each.value) != 0 || strcmp(earlier->key, each.key) != 0;
        if (is_news) result->examples[kept++] = each;
    }
    result->example_count = kept;
    return true;
}

bool examples_describe(leak_report *report, hl_error *error) {
    const value_table *values = snapshot_values(&report->seen.last->columns, error);
    if (!values) return false;
    portraits set = portraits_of(values);
    bool ok = true;
    for (size_t i = 0; ok && i < report->suspects.count; i++)
        ok = describe_suspect(report, &set, &report->suspects.items[i]) || fail_memory(error);
    portraits_free(&set);
    return ok;
}
