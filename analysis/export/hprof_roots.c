/* A thread's trace has those of its frames that hold an object. */
#include "analysis/export/hprof_parts.h"

enum { UNKNOWN_LINE = -1 };

static int by_frame(const void *left, const void *right) {
    const graph_root *a = left;
    const graph_root *b = right;
    if (a->thread != b->thread) return a->thread < b->thread ? -1 : 1;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth)
                                : (a->node > b->node) - (a->node < b->node);
}

/* Its trace has the next number. */
static uint32_t serial_of(hprof_exporter *self, hl_id thread) {
    if (id_map_get(&self->thread_serials, thread) == 0)
        require(self, array_push(&self->threads, thread) &&
                          id_map_put(&self->thread_serials, thread, self->threads.count));
    return (uint32_t)id_map_get(&self->thread_serials, thread);
}

static void put_frame(hprof_exporter *self, uint64_t id, const hl_method *method) {
    const uint64_t texts[] = {hprof_text_id(&self->out, method->name),
                              hprof_text_id(&self->out, method->descriptor),
                              hprof_text_id(&self->out, "Unknown Source")};
    hprof_begin(&self->out, HPROF_FRAME, 4 * HPROF_ID_BYTES + 2 * 4);
    put_id(self, id);
    for (size_t i = 0; i < COUNT_OF(texts); i++) put_id(self, texts[i]);
    hprof_put(&self->out, method->owner->number, 4);
    hprof_put(&self->out, (uint32_t)UNKNOWN_LINE, 4);
}

static void put_trace(hprof_exporter *self, uint32_t thread_serial, uint64_t first_frame,
                      uint32_t frame_count) {
    hprof_begin(&self->out, HPROF_TRACE, 3 * 4 + (uint64_t)frame_count * HPROF_ID_BYTES);
    hprof_put(&self->out, EMPTY_TRACE + thread_serial, 4);
    hprof_put(&self->out, thread_serial, 4);
    hprof_put(&self->out, frame_count, 4);
    for (uint32_t i = 0; i < frame_count; i++) put_id(self, first_frame + i);
}

/* Returns the position after the thread's roots. */
static size_t put_stack(hprof_exporter *self, size_t first) {
    const graph_root *roots = self->heap->roots.items;
    uint32_t count = 0;
    uint32_t last_depth = 0;
    size_t at = first;
    for (; at < self->heap->roots.count && roots[at].thread == roots[first].thread; at++) {
        bool has_frame = roots[at].thread != 0 && roots[at].method &&
                         self->classes[roots[at].method->owner->number].address != 0;
        if (has_frame && (count == 0 || roots[at].depth != last_depth))
            put_frame(self, first + ++count, roots[at].method);
        if (has_frame) last_depth = roots[at].depth;
        require(self, array_push(&self->frames, has_frame ? count - 1 : HPROF_NO_FRAME));
    }
    if (id_index_find(&self->heap->index, roots[first].thread))
        put_trace(self, serial_of(self, roots[first].thread), first + 1, count);
    return at;
}

void export_traces(hprof_exporter *self) {
    graph *heap = self->heap;

    if (heap->roots.count > 0) qsort(heap->roots.items, heap->roots.count, sizeof(graph_root), by_frame);
    put_trace(self, 0, 0, 0);
    for (size_t at = 0; at < heap->roots.count;) at = put_stack(self, at);
    for (size_t i = 0; i < heap->roots.count; i++) {
        hl_id id = graph_id(heap, heap->roots.items[i].node);
        if (heap->roots.items[i].kind == HL_ROOT_THREAD && id_map_get(&self->thread_serials, id) == 0)
            put_trace(self, serial_of(self, id), 0, 0);
    }
}

static void put_root(hprof_exporter *self, unsigned tag, hl_id id, uint64_t detail, size_t detail_bytes) {
    hprof_begin(&self->out, tag, HPROF_ID_BYTES + detail_bytes);
    put_id(self, id);
    if (detail_bytes > 0) hprof_put(&self->out, detail, detail_bytes);
}

void export_roots(hprof_exporter *self) {
    const graph *heap = self->heap;
    for (uint64_t serial = 1; serial <= self->threads.count; serial++)
        put_root(self, HPROF_ROOT_THREAD, self->threads.items[serial - 1],
                 serial << 32 | (EMPTY_TRACE + serial), 8);
    for (size_t i = 0; i < heap->roots.count; i++) {
        const graph_root *root = &heap->roots.items[i];
        hl_id id = graph_id(heap, root->node);
        uint64_t serial = id_map_get(&self->thread_serials, root->thread);
        if (serial != 0) {
            put_root(self, root->kind == HL_ROOT_JNI_LOCAL ? HPROF_ROOT_JNI_LOCAL : HPROF_ROOT_JAVA_FRAME, id,
                     serial << 32 | self->frames.items[i], 8);
        } else if (root->kind == HL_ROOT_JNI_GLOBAL) {
            put_root(self, HPROF_ROOT_JNI_GLOBAL, id, i + 1, HPROF_ID_BYTES);
        } else if (root->kind == HL_ROOT_SYSTEM_CLASS && source_mirrored(heap->recording, id)) {
            put_root(self, HPROF_ROOT_STICKY_CLASS, id, 0, 0);
        } else if (root->kind != HL_ROOT_THREAD) {
            put_root(self, root->kind == HL_ROOT_MONITOR ? HPROF_ROOT_MONITOR : HPROF_ROOT_UNKNOWN, id, 0, 0);
        }
    }
    for (size_t i = 0; i < self->orphans.count; i++)
        put_root(self, HPROF_ROOT_UNKNOWN, graph_id(heap, self->orphans.items[i]), 0, 0);
}
