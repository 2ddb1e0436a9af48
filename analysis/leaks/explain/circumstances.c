#include "analysis/leaks/explain/circumstances.h"

#include "analysis/leaks/explain/loaders.h"
#include "analysis/leaks/explain/threads.h"
#include "analysis/leaks/measure/waiting.h"
#include "base/text/text.h"

/* What lies on the example's own path. */
typedef struct trail {
    const graph_root *root; /* null for a class */
    uint32_t reference;     /* the nearest to the example that was born in the range */
    uint32_t local_entry;   /* of a thread's map */
    uint32_t local_thread;
} trail;

static bool is_local_entry(const survey *taken, uint32_t node) {
    return taken->facts[taken->last.heap->types[node]].traits & TRAIT_REFERENCE &&
           strcmp(graph_type(taken->last.heap, node)->name, "java.lang.ThreadLocal$ThreadLocalMap$Entry") ==
               0;
}

static trail trail_of(const survey *taken, uint32_t node) {
    const routed_dump *last = &taken->last;
    trail found = {0};
    for (; node != 0 && node != AT_START; node = last->tree->parents[node]) {
        bool is_reference = taken->facts[last->heap->types[node]].traits & TRAIT_REFERENCE;
        if (is_reference && found.reference == 0 && taken->births[node] != 0) found.reference = node;
        if (is_local_entry(taken, node)) found.local_entry = node;
        if (found.local_entry != 0 && found.local_thread == 0 &&
            class_descends_from(graph_type(last->heap, node), "java.lang.Thread"))
            found.local_thread = node;
        if (last->tree->parents[node] == AT_START && last->tree->edges[node] != AT_CLASS)
            found.root = &last->heap->roots.items[last->tree->edges[node]];
    }
    return found;
}

static bool holds_its_referent(const survey *taken, uint32_t reference) {
    enum { MOST_STEPS = 64 };
    uint32_t node = graph_referent(taken->last.heap, reference);
    for (int steps = 0; steps < MOST_STEPS && node != 0 && node != AT_START && node != reference; steps++)
        node = taken->last.tree->parents[node];
    return node == reference;
}

static bool is_cleaner(const hl_class *type) {
    return class_descends_from(type, "jdk.internal.ref.PhantomCleanable") ||
           class_descends_from(type, "jdk.internal.ref.Cleaner") ||
           class_descends_from(type, "sun.misc.Cleaner") ||
           class_descends_from(type, "java.nio.BufferCleaner$PhantomCleaner");
}

static bool is_finalizer(const hl_class *type) {
    return strcmp(type->name, "java.lang.ref.Finalizer") == 0;
}

static leak_kind kind_of_spent_reference(const hl_class *type) {
    if (is_finalizer(type)) return KIND_FINALIZERS;
    return is_cleaner(type) ? KIND_CLEANERS : KIND_CLEARED_REFERENCES;
}

static leak_kind kind_of(const suspect *leak, const survey *taken, const trail *way) {
    const graph *heap = taken->last.heap;
    const hop *end = &leak->path.items[leak->path.count - 1];
    const hop *top = &survey_route(taken, leak->top)->step;
    if (end->mirrored && leak->form != BY_REPEATS) return KIND_CLASSES;
    if (taken->facts[end->target->number].traits & TRAIT_LOADER) return KIND_LOADERS;
    if ((top->start == FROM_ROOT && top->root_kind == HL_ROOT_THREAD) || is_virtual_thread_class(end->target))
        return KIND_THREADS;
    if (way->local_entry != 0) return KIND_THREAD_LOCAL;
    if (way->reference != 0) {
        if (holds_its_referent(taken, way->reference)) return KIND_SELF_HELD_REFERENTS;
        uint32_t referent = graph_referent(heap, way->reference);
        if (referent == 0 || !survey_holds(taken, referent))
            return kind_of_spent_reference(graph_type(heap, way->reference));
    }
    if (leak->holder.start == FROM_ROOT && !leak->holder.field)
        return leak->holder.root_kind == HL_ROOT_JNI_GLOBAL ? KIND_JNI_REFERENCES : KIND_LOCAL;
    if (leak->native_grown_bytes > leak->grown_bytes) return KIND_NATIVE_BUFFERS;
    if (leak->form == BY_SIZE) return KIND_ARRAY;
    if (leak->form == BY_REPEATS) return KIND_REPEATS;
    if (leak->form == BY_BACKLOG) return KIND_BACKLOG;
    return end->is_repeated && leak->route == leak->top ? KIND_CHAIN : KIND_COLLECTION;
}

/* Appends it unless the list has it. Frees it. */
static void list_once(buffer *list, size_t *count, buffer *text) {
    enum { MOST_LISTED = 4 };
    list->failed |= text->failed;
    if (text->size > 0 && *count < MOST_LISTED && !strstr(buffer_string(list), buffer_string(text))) {
        buffer_put_string(list, (*count)++ > 0 ? " and " : "");
        buffer_put(list, text->bytes, text->size);
    }
    buffer_free(text);
}

/* The nearest entry of a thread's map above a node, or 0. */
static uint32_t local_entry_above(const survey *taken, uint32_t node) {
    enum { MOST_STEPS = 1 << 16 };
    for (int steps = 0; steps < MOST_STEPS && node != AT_START;
         steps++, node = taken->last.tree->parents[node]) {
        if (is_local_entry(taken, node)) return node;
    }
    return 0;
}

static void list_key(circumstances *around, const survey *taken, uint32_t entry) {
    const routed_dump *last = &taken->last;
    uint32_t key = graph_referent(last->heap, entry);
    if (!survey_holds(taken, key)) return;
    hop step = hop_holding(last->heap, last->tree, taken->facts, key);
    around->is_key_static |= step.kind == HL_POINTER_STATIC;
    buffer text = {0};
    hop_put(&text, &step, HOP_FULL);
    list_once(&around->key, &around->subjects, &text);
}

static void put_thread_local(circumstances *around, const suspect *leak, const survey *taken,
                             const trail *way) {
    hl_id thread = way->local_thread ? graph_id(taken->last.heap, way->local_thread) : 0;
    put_thread_names(&around->thread, taken, thread);
    put_thread_method(&around->method, taken, thread);
    around->holds_its_referent = holds_its_referent(taken, way->local_entry);
    list_key(around, taken, way->local_entry);
    for (size_t i = 0; i < leak->specimen_count; i++)
        list_key(around, taken, local_entry_above(taken, leak->specimens[i]));
}

static void put_threads(circumstances *around, const suspect *leak, const survey *taken) {
    for (size_t i = 0; i < leak->specimen_count; i++) {
        buffer text = {0};
        put_thread_names(&text, taken, graph_id(taken->last.heap, leak->specimens[i]));
        list_once(&around->thread, &around->subjects, &text);
    }
    around->are_virtual = is_virtual_thread_class(leak->path.items[leak->path.count - 1].target);
    if (around->subjects <= 1)
        (around->are_virtual ? put_virtual_thread_method : put_thread_method)(&around->method, taken,
                                                                              leak->example_id);
}

/* The same local may be in many frames of one thread, or on many threads. */
static void put_local(circumstances *around, const survey *taken, const graph_root *root) {
    const graph *heap = taken->last.heap;
    for (const graph_root *each = heap->roots.items; each < heap->roots.items + heap->roots.count; each++)
        around->is_on_many_threads |= each->method == root->method && each->thread != root->thread &&
                                      taken->last.routes[each->node] == taken->last.routes[root->node];
    if (around->is_on_many_threads) {
        put_thread_names(&around->thread, taken, root->thread);
    } else {
        buffer_put_string(&around->thread, graph_thread_name(heap, root->thread));
    }
}

bool circumstances_find(circumstances *around, const suspect *leak, const survey *taken,
                        const value_table *values) {
    const graph *heap = taken->last.heap;
    trail way = trail_of(taken, leak->example);
    around->kind = kind_of(leak, taken, &way);
    around->is_emptied =
        survey_traits(taken, leak->route) & TRAIT_ENTRY &&
        taken->facts[leak->path.items[leak->path.count - 1].target->number].traits & TRAIT_CONTAINER;
    hl_id thread = 0;
    switch (around->kind) {
    case KIND_THREADS: put_threads(around, leak, taken); break;
    case KIND_THREAD_LOCAL: put_thread_local(around, leak, taken, &way); break;
    case KIND_LOCAL:
        if (way.root) put_local(around, taken, way.root);
        break;
    case KIND_FINALIZERS:
    case KIND_CLEANERS:
        thread = thread_that_runs(taken, way.reference);
        buffer_put_string(&around->thread, graph_thread_name(heap, thread));
        put_thread_method(&around->method, taken, thread);
        break;
    case KIND_CLASSES:
    case KIND_LOADERS:
        put_loader(&around->loader, leak, taken, values);
        put_pin(&around->pin, leak, taken);
        break;
    case KIND_SELF_HELD_REFERENTS: around->is_of_cleaner = is_cleaner(graph_type(heap, way.reference)); break;
    default: break;
    }
    return !(around->thread.failed || around->method.failed || around->key.failed || around->loader.failed ||
             around->pin.failed);
}

void circumstances_free(circumstances *around) {
    buffer_free(&around->thread);
    buffer_free(&around->method);
    buffer_free(&around->key);
    buffer_free(&around->loader);
    buffer_free(&around->pin);
    buffer_free(&around->amount);
    buffer_free(&around->owners);
}
