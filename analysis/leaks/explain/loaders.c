#include "analysis/leaks/explain/loaders.h"

#include "analysis/loaders/loaders.h"
#include "analysis/values/portraits.h"

#include <string.h>

static hl_id loader_of(const suspect *leak) {
    const hl_class *mirrored = leak->path.items[leak->path.count - 1].mirrored;
    return mirrored ? mirrored->loader : leak->example_id;
}

static size_t package_length(const char *name) {
    return (size_t)(short_class_name(name) - name);
}

/* A majority vote among its classes. Null if it has none. */
static const hl_class *typical_class(const source *recording, hl_id loader) {
    const hl_class *typical = NULL;
    size_t lead = 0;
    for (uint32_t number = 1; number <= source_class_count(recording); number++) {
        const hl_class *type = source_class(recording, number);
        if (type->loader != loader || type->flags & HL_CLASS_ARRAY) continue;
        if (lead == 0) typical = type;
        size_t length = package_length(type->name);
        length == package_length(typical->name) && strncmp(type->name, typical->name, length) == 0 ? lead++
                                                                                                   : lead--;
    }
    return typical;
}

void put_loader(buffer *out, const suspect *leak, const survey *taken, const value_table *values) {
    const graph *heap = taken->last.heap;
    uint32_t node = id_index_find(&heap->index, loader_of(leak));
    buffer_put_string(out, node ? graph_type(heap, node)->name : "the boot loader");
    if (node != 0 && values && loader_name_node(heap, node) != 0) {
        portraits set = portraits_of(values);
        buffer_put_byte(out, ' ');
        buffer_put_string(out, portrait_of(&set, loader_name_node(heap, node), BRIEF_PORTRAIT));
        portraits_free(&set);
    }
    const hl_class *typical = typical_class(taken->recording, loader_of(leak));
    if (!typical || leak->path.items[leak->path.count - 1].mirrored) return;
    buffer_put_string(out, ", with classes such as ");
    buffer_put_string(out, typical->name);
}

void put_pin(buffer *out, const suspect *leak, const survey *taken) {
    const routed_dump *last = &taken->last;
    uint32_t pinned =
        loader_pinned_node(last->heap, last->tree, id_index_find(&last->heap->index, loader_of(leak)));
    if (pinned == 0 || last->tree->parents[pinned] == AT_START) return;
    hop step = hop_holding(last->heap, last->tree, taken->facts, pinned);
    hop_put(out, &step, HOP_FULL);
}
