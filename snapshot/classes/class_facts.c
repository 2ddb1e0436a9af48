#include "snapshot/classes/class_facts.h"

#include <string.h>

static int by_name(const void *left, const void *right) {
    const hl_class *a = *(const hl_class *const *)left;
    const hl_class *b = *(const hl_class *const *)right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

class_fact *class_facts_learn(const source *recording, uint32_t settled_by_dump, hl_error *error) {
    size_t count = source_class_count(recording);
    size_t early_count = settled_by_dump ? source_classes_by(recording, settled_by_dump) : 0;
    class_fact *facts = calloc(count + 1, sizeof *facts);
    const hl_class **sorted = calloc(count + 1, sizeof *sorted);
    bool ok = facts && sorted;
    for (size_t i = 0; ok && i < count; i++) {
        const hl_class *type = sorted[i] = recording->known->classes.items[i];
        uint16_t traits = class_traits(type);
        facts[i + 1] = (class_fact){type->number, traits, traits & TRAIT_NEVER_UNLOADED || i < early_count};
    }
    if (ok) qsort(sorted, count, sizeof *sorted, by_name);
    for (size_t i = 1; ok && i < count; i++) {
        if (strcmp(sorted[i]->name, sorted[i - 1]->name) == 0)
            facts[sorted[i]->number].namesake = facts[sorted[i - 1]->number].namesake;
    }
    free(sorted);
    if (ok) return facts;
    free(facts);
    (void)fail_memory(error);
    return NULL;
}
