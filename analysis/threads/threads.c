#include "analysis/threads/threads.h"

#include <string.h>

/* A local that claims to be deeper is given no frame of its own. */
enum { MOST_DEPTH = 1 << 16 };

/* Null if memory is short. It lasts until the next call. */
static thread_record *thread_at(thread_census *census, uint32_t node) {
    if (id_map_get(&census->positions, node) == 0) {
        thread_record found = {node, .is_virtual = is_virtual_thread_class(graph_type(census->heap, node))};
        if (!array_push(&census->threads, found) ||
            !id_map_put(&census->positions, node, census->threads.count))
            return NULL;
    }
    return &census->threads.items[id_map_get(&census->positions, node) - 1];
}

static bool keep_frame(thread_census *census, hl_stack_frame frame) {
    uint64_t key = text_key(0, frame.file);
    if (id_map_get(&census->file_positions, key) == 0 &&
        !(string_store_keep(&census->files, &frame.file) &&
          id_map_put(&census->file_positions, key, census->files.copies.count)))
        return false;
    frame.file = census->files.copies.items[id_map_get(&census->file_positions, key) - 1];
    if (frame.method)
        frame.line = name_mapping_line(census->heap->recording->file->mapping, frame.method, frame.line);
    return array_push(&census->frames, frame);
}

static hl_flow on_stack(void *context, const hl_stack *event) {
    thread_census *census = context;
    uint32_t node = id_index_find(&census->heap->index, event->thread);
    thread_record *thread = node ? thread_at(census, node) : NULL;
    if (!thread) return flow_of(node == 0);
    thread->state = event->state;
    thread->ran_out_of_memory = event->ran_out_of_memory;
    thread->first_frame = census->frames.count;
    thread->frame_count = event->count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < event->count; i++) ok = keep_frame(census, event->frames[i]);
    return flow_of(ok);
}

static bool add_local(thread_census *census, local_variable found) {
    if (found.depth > MOST_DEPTH) found.depth = MOST_DEPTH;
    return found.thread == 0 || (thread_at(census, found.thread) && array_push(&census->locals, found));
}

static bool find_virtual_locals(thread_census *census) {
    const graph *heap = census->heap;
    bool *is_virtual = calloc((size_t)source_class_count(heap->recording) + 1, sizeof *is_virtual);
    bool has_any = false;
    for (uint32_t number = 1; is_virtual && number <= source_class_count(heap->recording); number++)
        has_any |= is_virtual[number] = is_virtual_thread_class(source_class(heap->recording, number));
    bool ok = is_virtual;
    for (uint32_t node = 1; ok && has_any && node <= heap->node_count; node++) {
        EACH_EDGE(edge, heap, is_virtual[heap->types[node]] ? node : 0) {
            if (heap->kinds[edge] == HL_POINTER_LOCAL)
                ok = ok && add_local(census, (local_variable){node, graph_target(heap, edge),
                                                              heap->indexes[edge], NULL});
        }
    }
    free(is_virtual);
    return ok;
}

static int by_place(const void *left, const void *right) {
    const local_variable *a = left;
    const local_variable *b = right;
    if (a->thread != b->thread) return COMPARE(a->thread, b->thread);
    return a->depth != b->depth ? COMPARE(a->depth, b->depth) : COMPARE(a->node, b->node);
}

static bool find_locals(thread_census *census) {
    const graph *heap = census->heap;
    bool ok = find_virtual_locals(census);
    for (size_t i = 0; ok && i < heap->roots.count; i++) {
        const graph_root *root = &heap->roots.items[i];
        ok = root->kind == HL_ROOT_THREAD
                 ? thread_at(census, root->node) != NULL
                 : add_local(census, (local_variable){id_index_find(&heap->index, root->thread), root->node,
                                                      root->depth, root->method});
    }
    array_sort(&census->locals, by_place);
    size_t kept = 0;
    for (size_t i = 0; ok && i < census->locals.count; i++) {
        local_variable each = census->locals.items[i];
        if (kept > 0 && by_place(&census->locals.items[kept - 1], &each) == 0) continue;
        thread_record *thread = thread_at(census, each.thread);
        if (thread->local_count++ == 0) thread->first_local = kept;
        census->locals.items[kept++] = each;
    }
    return ok;
}

static const hl_method *method_at(const thread_census *census, const thread_record *thread, int64_t depth) {
    return depth >= 0 && (size_t)depth < thread->frame_count
               ? census->frames.items[thread->first_frame + (size_t)depth].method
               : NULL;
}

/* How far the stack agrees with the locals: from which depth on, and how much deeper it has each frame. */
typedef struct agreement {
    int64_t from_depth;
    int64_t shift;
} agreement;

static agreement agreement_at(const thread_census *census, const thread_record *thread, int64_t shift) {
    agreement found = {0, shift};
    for (size_t i = 0; i < thread->local_count; i++) {
        const local_variable *each = &census->locals.items[thread->first_local + i];
        bool is_past_stack = each->depth + shift >= HL_MAX_STACK_FRAMES;
        if (each->method && !is_past_stack && each->method != method_at(census, thread, each->depth + shift))
            found.from_depth = each->depth + 1;
    }
    return found;
}

/* A thread may have run on between the pause and the reading of its stack. Its outer frames are the same. */
static agreement find_agreement(const thread_census *census, const thread_record *thread) {
    agreement best = agreement_at(census, thread, 0);
    const local_variable *deepest =
        best.from_depth > 0 ? &census->locals.items[thread->first_local + thread->local_count - 1] : NULL;
    for (int64_t depth = (int64_t)thread->frame_count - 1; deepest && depth >= 0; depth--) {
        if (method_at(census, thread, depth) != deepest->method) continue;
        agreement other = agreement_at(census, thread, depth - deepest->depth);
        return other.from_depth < best.from_depth ? other : best;
    }
    return best;
}

static bool settle_frames(thread_census *census, thread_record *thread) {
    const local_variable *locals = thread->local_count ? &census->locals.items[thread->first_local] : NULL;
    agreement agreed = find_agreement(census, thread);
    int64_t count = (int64_t)thread->frame_count - agreed.shift;
    if (locals && locals[thread->local_count - 1].depth >= count)
        count = locals[thread->local_count - 1].depth + 1;
    size_t first = census->frames.count;
    if (!array_reserve(&census->frames, first + (size_t)count + 1)) return false;
    hl_stack_frame *frames = census->frames.items;
    for (int64_t depth = 0; depth < count; depth++) {
        bool is_known = depth >= agreed.from_depth && method_at(census, thread, depth + agreed.shift);
        frames[census->frames.count++] = is_known
                                             ? frames[thread->first_frame + (size_t)(depth + agreed.shift)]
                                             : (hl_stack_frame){.file = ""};
    }
    for (size_t i = 0; i < thread->local_count; i++) {
        if (locals[i].method) frames[first + locals[i].depth].method = locals[i].method;
    }
    thread->lacks_frames = thread->state == HL_THREAD_UNKNOWN && thread->is_virtual;
    for (size_t at = first; at < census->frames.count; at++)
        thread->lacks_frames |= !frames[at].method && count > 1;
    thread->first_frame = first;
    thread->frame_count = (size_t)count;
    return true;
}

bool thread_census_take(thread_census *census, const graph *heap, hl_error *error) {
    *census = (thread_census){.heap = heap};
    hl_listener listener = {sizeof listener, census, .stack = on_stack};
    bool ok = source_play(heap->recording, heap->dump, heap->dump, &listener, error) && find_locals(census);
    for (size_t i = 0; ok && i < census->threads.count; i++)
        ok = settle_frames(census, &census->threads.items[i]);
    return ok || fail_memory(error);
}

void thread_census_free(thread_census *census) {
    array_free(&census->threads);
    array_free(&census->frames);
    array_free(&census->locals);
    id_map_free(&census->positions);
    id_map_free(&census->file_positions);
    string_store_free(&census->files);
}
