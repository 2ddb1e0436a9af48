#include "analysis/leaks/explain/threads.h"

#include "analysis/threads/names.h"
#include "analysis/threads/threads.h"
#include "base/text/text.h"

#include <string.h>

void put_thread_names(buffer *out, const survey *taken, hl_id thread) {
    const graph *heap = taken->last.heap;
    const char *name = graph_thread_name(heap, thread);
    uint64_t differing = 0;
    for (size_t i = 0; i < heap->threads.count; i++)
        differing |= differing_numbers(name, heap->threads.items[i].name);
    put_with_stars(out, name, differing);
}

static bool only_parks(const hl_method *method) {
    const char *name = method->owner->name;
    return text_starts_with(name, "java.util.concurrent.locks.Abstract") ||
           text_starts_with(name, "java.util.concurrent.locks.LockSupport") ||
           text_ends_with(name, ".Unsafe") || strstr(method->name, "managedBlock") ||
           strcmp(name, "java.lang.Object") == 0 || strcmp(name, "java.lang.Thread") == 0 ||
           (is_jdk_name(name) && strstr(name, "Queue"));
}

static void put_method(buffer *out, const char *lead, const hl_method *method) {
    buffer_put_string(out, lead);
    buffer_put_string(out, method->owner->name);
    buffer_put_byte(out, '.');
    buffer_put_string(out, method->name);
}

void put_thread_method(buffer *out, const survey *taken, hl_id thread) {
    const graph *heap = taken->last.heap;
    const graph_root *innermost = NULL;
    const graph_root *own = NULL;
    for (const graph_root *each = heap->roots.items; each < heap->roots.items + heap->roots.count; each++) {
        if (each->thread != thread || !each->method) continue;
        bool is_own = !is_jdk_name(each->method->owner->name);
        if ((is_own || !only_parks(each->method)) && (!innermost || each->depth < innermost->depth))
            innermost = each;
        if (is_own && (!own || each->depth < own->depth)) own = each;
    }
    if (innermost) put_method(out, "", innermost->method);
    if (own && own->depth != innermost->depth) put_method(out, ", under ", own->method);
}

void put_virtual_thread_method(buffer *out, const survey *taken, hl_id thread) {
    thread_census census;
    out->failed |= !thread_census_take(&census, taken->last.heap, &(hl_error){0});
    uint64_t position =
        out->failed ? 0 : id_map_get(&census.positions, id_index_find(&taken->last.heap->index, thread));
    const thread_record *found = position ? &census.threads.items[position - 1] : NULL;
    for (size_t depth = 0; found && out->size == 0 && depth < found->frame_count; depth++) {
        const hl_method *method = census.frames.items[found->first_frame + depth].method;
        if (method && !is_jdk_name(method->owner->name)) put_method(out, "", method);
    }
    thread_census_free(&census);
}

/* It is at work on a reference of the same class. */
hl_id thread_that_runs(const survey *taken, uint32_t reference) {
    const graph *heap = taken->last.heap;
    for (const graph_root *each = heap->roots.items; each < heap->roots.items + heap->roots.count; each++) {
        bool only_queues_them = each->method &&
                                strcmp(each->method->owner->name, "java.lang.ref.Reference") == 0 &&
                                strcmp(graph_type(heap, reference)->name, "java.lang.ref.Finalizer") == 0;
        bool runs_them = each->method && !only_queues_them &&
                         (text_starts_with(each->method->owner->name, "java.lang.ref.") ||
                          text_starts_with(each->method->owner->name, "jdk.internal.ref.") ||
                          strcmp(each->method->owner->name, "sun.misc.Cleaner") == 0);
        if (runs_them && heap->types[each->node] == heap->types[reference]) return each->thread;
    }
    const char *usual =
        strcmp(graph_type(heap, reference)->name, "java.lang.ref.Finalizer") == 0 ? "Finalizer" : NULL;
    for (size_t i = 0; i < heap->threads.count; i++) {
        hl_id id = heap->threads.items[i].object;
        uint32_t task = graph_field_target(heap, id_index_find(&heap->index, id), "target");
        uint32_t holder = graph_field_target(heap, id_index_find(&heap->index, id), "holder");
        if (task == 0) task = graph_field_target(heap, holder, "task");
        uint32_t list = graph_field_target(heap, reference, "list");
        bool has_its_list = list != 0 && (graph_field_target(heap, task, "phantomCleanableList") == list ||
                                          graph_field_target(heap, task, "activeList") == list);
        if (usual ? strcmp(heap->threads.items[i].name, usual) == 0 : has_its_list) return id;
    }
    return 0;
}
