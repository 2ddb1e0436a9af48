#include "analysis/suspects/field_use.h"

#include "base/os/bulk.h"

/* The keys of so many of each class's fields are worked out only once. */
enum { REMEMBERED_FIELDS = 64 };

uint64_t field_key(const hop *step) {
    return step->field && step->declarer ? text_key(text_key(0, step->declarer->name), step->field->name) : 0;
}

static uint64_t *room_for_keys(const graph *heap, hl_error *error) {
    uint64_t *keys = NULL;
    BULK(keys, ((size_t)source_class_count(heap->recording) + 1) * REMEMBERED_FIELDS, error);
    return keys;
}

/* Null if it is not to be remembered. */
static uint64_t *place_of_key(uint64_t *keys, const graph *heap, uint32_t node, uint32_t edge) {
    return heap->kinds[edge] == HL_POINTER_FIELD && heap->indexes[edge] < REMEMBERED_FIELDS
               ? &keys[(size_t)heap->types[node] * REMEMBERED_FIELDS + heap->indexes[edge]]
               : NULL;
}

static uint64_t key_of_edge(uint64_t *place, const graph *heap, uint32_t node, uint32_t edge) {
    if (place && *place != 0) return *place;
    if (heap->kinds[edge] != HL_POINTER_FIELD && heap->kinds[edge] != HL_POINTER_STATIC) return 0;
    hop step = hop_along(heap, graph_edge(heap, node, edge));
    uint64_t key = field_key(&step);
    if (place) *place = key;
    return key;
}

bool field_use_add(field_use *use, const graph *heap, size_t file, hl_error *error) {
    uint64_t *keys = room_for_keys(heap, error);
    bool ok = keys;
    use->all_files |= UINT64_C(1) << file;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, node) {
            uint64_t *place = place_of_key(keys, heap, node, edge);
            uint64_t key = place && *place != 0 ? 0 : key_of_edge(place, heap, node, edge);
            if (key != 0)
                ok &= id_map_put(&use->files, key, id_map_get(&use->files, key) | UINT64_C(1) << file);
        }
    }
    bulk_free(keys);
    return ok || fail_memory(error);
}

uint64_t *field_use_intermittent_edges(const field_use *use, const graph *heap, hl_error *error) {
    uint64_t *keys = room_for_keys(heap, error);
    uint64_t *edges = NULL;
    bool ok = keys && BULK(edges, heap->edge_count / 64 + 1, error);
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, node) {
            uint64_t key = key_of_edge(place_of_key(keys, heap, node, edge), heap, node, edge);
            if (field_is_intermittent(use, key)) set_bit(edges, edge);
        }
    }
    bulk_free(keys);
    return edges;
}

void field_use_free(field_use *use) {
    id_map_free(&use->files);
}
