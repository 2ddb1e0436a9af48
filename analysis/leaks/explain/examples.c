#include "analysis/leaks/explain/examples.h"

#include "analysis/values/portraits.h"
#include "snapshot/classes/field_iterator.h"

/* From a value through a wrapper or two to its collection, and within that to a key. */
enum { MOST_STEPS_TO_COLLECTION = 3, MOST_STEPS_TO_KEY = 64 };

static uint32_t key_in(const graph *heap, uint32_t entry) {
    uint32_t key = graph_field_target(heap, entry, "key");
    return key ? key : graph_referent(heap, entry);
}

static bool is_map_entry(const survey *taken, const hl_class *type) {
    bool has_key = taken->facts[type->number].traits & TRAIT_REFERENCE;
    for (field_iterator iterator = fields_of(type); !has_key && next_field(&iterator);)
        has_key = strcmp(iterator.field->name, "key") == 0;
    return has_key;
}

uint32_t example_key_of(const survey *taken, uint32_t node) {
    const routed_dump *dump = &taken->last;
    bool is_inside = false;
    for (int steps = 0; steps < MOST_STEPS_TO_KEY && node != 0 && node != AT_START;
         steps++, node = dump->tree->parents[node]) {
        bool is_container = taken->facts[dump->heap->types[node]].traits & TRAIT_CONTAINER;
        if (is_container && is_map_entry(taken, graph_type(dump->heap, node)))
            return key_in(dump->heap, node);
        if (!is_container && (is_inside || steps == MOST_STEPS_TO_COLLECTION)) break;
        is_inside = is_container;
    }
    return 0;
}

static bool is_candidate(const suspect *leak, const survey *taken, uint32_t node, size_t last_birth) {
    return taken->last.routes[node] == leak->route && taken->births[node] != 0 &&
           taken->births[node] <= last_birth;
}

static void choose_born_by(suspect *leak, const survey *taken, size_t last_birth) {
    const graph *heap = taken->last.heap;
    uint64_t count = 0;
    for (uint32_t node = 1; node <= heap->node_count; node++)
        count += is_candidate(leak, taken, node, last_birth);
    uint64_t passed = 0;
    for (uint32_t node = 1; passed < count; node++) {
        if (!is_candidate(leak, taken, node, last_birth) ||
            passed++ * MOST_EXAMPLES < leak->example_count * count)
            continue;
        leak->examples[leak->example_count++] =
            (leak_example){.id = graph_id(heap, node), .node = node, .key_node = example_key_of(taken, node)};
    }
}

static bool describe(string_store *texts, portraits *set, uint32_t node, const char **text, bool *says_more) {
    *text = portrait_of(set, node, BRIEF_PORTRAIT);
    *says_more |= **text != 0;
    if (!**text && node != 0) *text = short_class_name(graph_type(set->heap, node)->name);
    return string_store_keep(texts, text);
}

static bool describe_suspect(string_store *texts, portraits *set, suspect *result) {
    size_t kept = 0;
    for (size_t i = 0; i < result->example_count; i++) {
        leak_example each = result->examples[i];
        bool is_news = false;
        if (!describe(texts, set, each.node, &each.value, &is_news) ||
            !describe(texts, set, each.key_node, &each.key, &is_news))
            return false;
        for (const leak_example *earlier = result->examples; earlier < result->examples + kept; earlier++)
            is_news &= strcmp(earlier->value, each.value) != 0 || strcmp(earlier->key, each.key) != 0;
        if (is_news) result->examples[kept++] = each;
    }
    result->example_count = kept;
    return true;
}

bool examples_describe(suspect *leak, const value_table *values, string_store *texts) {
    portraits set = portraits_of(values);
    bool ok = describe_suspect(texts, &set, leak);
    portraits_free(&set);
    return ok;
}

/* Those born since the point before may be about to leave. */
bool examples_find(suspect *leak, const survey *taken, const value_table *values, string_store *texts) {
    if (leak->form == BY_REPEATS) return true;
    choose_born_by(leak, taken, taken->points.count - 2);
    if (leak->example_count == 0) choose_born_by(leak, taken, taken->points.count - 1);
    return examples_describe(leak, values, texts);
}
