#include "analysis/values/native_buffers.h"

#include "base/os/bulk.h"
#include "snapshot/columns/value_table.h"

typedef struct finder {
    native_buffer_list *found;
    const graph *heap;
} finder;

static hl_flow on_native_buffer(void *context, const hl_native_buffer *event) {
    const finder *self = context;
    native_buffer each = {id_index_find(&self->heap->index, event->object), event->bytes};
    return flow_of(event->is_mapped || each.node == 0 || array_push(self->found, each));
}

/* A slice has its origin as an attachment, and a cleaner that has run points to itself. */
static bool owns_memory(const graph *heap, uint32_t node) {
    uint32_t cleaner = graph_field_target(heap, node, "cleaner");
    return !graph_field_target(heap, node, "att") && !graph_field_target(heap, node, "fd") &&
           !graph_field_target(heap, node, "segment") &&
           (cleaner == 0 || graph_field_target(heap, cleaner, "prev") != cleaner);
}

/* The JVM maps its modules by itself, so their buffer names no file. */
static bool list_owners(native_buffer_list *found, const graph *heap, uint64_t *chosen, hl_error *error) {
    bool *is_buffer = source_match_classes(heap->recording, "java.nio.DirectByteBuffer", error);
    bool *is_reader = source_match_classes(heap->recording, "jdk.internal.jimage.*ImageReader", error);
    id_set modules = {0};
    bool ok = is_buffer && is_reader;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        uint32_t view = is_reader[heap->types[node]] ? graph_field_target(heap, node, "memoryMap") : 0;
        if (view != 0)
            id_set_add(&modules,
                       graph_field_target(heap, view, "att") ? graph_field_target(heap, view, "att") : view);
        if (is_buffer[heap->types[node]] && owns_memory(heap, node))
            ok = array_push(found, (native_buffer){node, 0});
    }
    for (size_t i = 0; ok && i < found->count; i++) {
        if (!id_set_has(&modules, found->items[i].node)) set_bit(chosen, found->items[i].node);
    }
    id_set_free(&modules);
    free(is_buffer);
    free(is_reader);
    return ok || fail_memory(error);
}

bool native_buffers_find(native_buffer_list *found, const graph *heap, hl_error *error) {
    *found = (native_buffer_list){0};
    hl_listener listener = {sizeof listener, &(finder){found, heap}, .native_buffer = on_native_buffer};
    if (summary_has_identity(&heap->recording->summary))
        return source_play(heap->recording, heap->dump, heap->dump, &listener, error);
    uint64_t *chosen = NULL;
    value_table values = {0};
    bool ok = BULK(chosen, heap->node_count / 64 + 1, error) && list_owners(found, heap, chosen, error) &&
              (found->count == 0 || value_table_open_chosen(&values, heap, chosen, error));
    for (size_t i = 0; ok && i < found->count; i++)
        found->items[i].bytes = (uint32_t)value_table_field(&values, found->items[i].node, "capacity");
    value_table_close(&values);
    bulk_free(chosen);
    return ok;
}
