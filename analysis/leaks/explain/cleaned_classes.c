#include "analysis/leaks/explain/cleaned_classes.h"

bool find_cleaned_classes(cleaned_class commonest[MOST_CLEANED_CLASSES], const survey *taken) {
    enum { LEAST_OBJECTS = 20 };
    const graph *heap = taken->last.heap;
    uint32_t classes = source_class_count(taken->recording);
    uint64_t *counts = calloc((size_t)classes + 1, sizeof *counts);
    for (size_t i = 0; counts && i < heap->weak_pointers.count; i++) {
        const graph_pointer *each = &heap->weak_pointers.items[i];
        counts[heap->types[each->to]] +=
            (each->strength == HL_PHANTOM || each->strength == HL_FINAL) && taken->births[each->from] != 0;
    }
    for (size_t rank = 0; counts && rank < MOST_CLEANED_CLASSES; rank++) {
        uint32_t best = 0;
        for (uint32_t number = 1; number <= classes; number++) {
            if (counts[number] >= LEAST_OBJECTS && counts[number] > counts[best] &&
                !class_descends_from(source_class(taken->recording, number), "java.nio.Buffer"))
                best = number;
        }
        if (best != 0) commonest[rank] = (cleaned_class){source_class(taken->recording, best), counts[best]};
        counts[best] = 0;
    }
    bool ok = counts;
    free(counts);
    return ok;
}
