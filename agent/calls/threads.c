#include "agent/calls/threads.h"

#include "agent/calls/names.h"
#include "agent/calls/receiver_types.h"

#include <pthread.h>
#include <string.h>

enum { SHARDS = 64, CACHE_LINE = 64, MOST_ACTIVE_CALLS = 1 << 16, MOST_ACTIVE_DEPTH = 256 };

/* The hook's two frames, and the method that is being entered. */
enum { OWN_FRAMES = 3, FRAMES_AT_ONCE = 8 };

static struct shard {
    _Alignas(CACHE_LINE) pthread_mutex_t lock; /* never held across a call to the JVM */
    bool is_open;
    bool lacks_memory;
    chains stacks;
    call_stack *spare;
    tally counts;
} shards[SHARDS];

static atomic_int_fast64_t room;
static int64_t room_in_each_cut;

void threads_open(uint64_t limit) {
    room = room_in_each_cut = limit < INT64_MAX ? (int64_t)limit : INT64_MAX;
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        each->is_open = true;
        pthread_mutex_unlock(&each->lock);
    }
}

static call_stack *stack_of(const struct shard *home, uint64_t thread) {
    chain_node *node = chain_for(&home->stacks, thread);
    while (node && node->key != thread) node = node->next;
    return (call_stack *)node;
}

static call_stack *begin_stack(struct shard *home, uint64_t thread) {
    if (!home->spare) home->spare = calloc(1, sizeof *home->spare);
    call_stack *stack = home->spare;
    if (stack) stack->node.key = thread;
    if (!stack || !chains_add(&home->stacks, &stack->node)) {
        home->lacks_memory = true;
        return NULL;
    }
    home->spare = NULL;
    stack->counts = &home->counts;
    stack->room = &room;
    return stack;
}

static void end_stack(struct shard *home, call_stack *stack) {
    chains_remove(&home->stacks, &stack->node);
    call_stack_free(home->spare);
    home->spare = stack;
}

static bool constructs(const jvm *vm, jmethodID method, uint32_t type) {
    char *name = NULL;
    jclass owner = NULL;
    bool matches = JVMTI(vm, GetMethodName, method, &name, NULL, NULL) == JVMTI_ERROR_NONE &&
                   strcmp(name, "<init>") == 0 &&
                   JVMTI(vm, GetMethodDeclaringClass, method, &owner) == JVMTI_ERROR_NONE &&
                   type_number(vm, owner) == type;
    jvm_deallocate(vm, name);
    jvm_release(vm, owner);
    return matches;
}

static bool is_in_constructors(const jvm *vm, uint32_t type, size_t wanted) {
    jvmtiFrameInfo frames[FRAMES_AT_ONCE];
    jint count = FRAMES_AT_ONCE;
    for (jint depth = OWN_FRAMES; wanted > 0 && count == FRAMES_AT_ONCE; depth += count) {
        if (JVMTI(vm, GetStackTrace, NULL, depth, FRAMES_AT_ONCE, frames, &count) != JVMTI_ERROR_NONE) break;
        for (jint i = 0; wanted > 0 && i < count; i++) wanted -= constructs(vm, frames[i].method, type);
    }
    return wanted == 0;
}

void threads_note(const jvm *vm, uint64_t thread, hook_event event, call_side side) {
    struct shard *home = &shards[thread % SHARDS];
    enum { UNCHECKED, IS_REAL, IS_LEFT_BEHIND } top = UNCHECKED;
    for (;;) {
        pthread_mutex_lock(&home->lock);
        bool counts = home->is_open && number_is_current(side.method) &&
                      (side.type == 0 || number_is_current(side.type));
        call_stack *stack = counts ? stack_of(home, thread) : NULL;
        if (counts && !stack && event == HOOK_ENTER) stack = begin_stack(home, thread);
        if (stack && top == IS_LEFT_BEHIND) call_stack_drop_top(stack);
        size_t constructors = 0;
        uint32_t doubted = stack && event == HOOK_ENTER && top != IS_REAL
                               ? call_stack_doubt(stack, side.method, &constructors)
                               : 0;
        if (stack && doubted == 0) {
            call_stack_note(stack, event, side);
            home->lacks_memory |= stack->lacks_memory;
            if (stack->frames.count == 0) end_stack(home, stack);
        }
        pthread_mutex_unlock(&home->lock);
        if (doubted == 0) return;
        top = is_in_constructors(vm, doubted, constructors) ? IS_REAL : IS_LEFT_BEHIND;
    }
}

static void note_active(call_cut *cut, const call_stack *stack) {
    size_t count = stack->frames.count < MOST_ACTIVE_DEPTH ? stack->frames.count : MOST_ACTIVE_DEPTH;
    if (cut->active.count + count > MOST_ACTIVE_CALLS ||
        !array_reserve(&cut->active, cut->active.count + count))
        return;
    for (uint32_t depth = 0; depth < count; depth++)
        cut->active.items[cut->active.count++] =
            (active_call){stack->node.key, depth, stack->frames.items[stack->frames.count - 1 - depth].side};
}

void threads_cut(call_cut *cut) {
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        tally counts = each->counts;
        each->counts = (tally){0};
        cut->lacks_memory |= each->lacks_memory;
        for (size_t i = 0; i < each->stacks.capacity; i++) {
            for (const chain_node *node = each->stacks.buckets[i]; node; node = node->next)
                note_active(cut, (const call_stack *)node);
        }
        pthread_mutex_unlock(&each->lock);
        for (size_t i = 0; i < counts.capacity; i++) {
            if (counts.slots[i].count != 0) cut->lacks_memory |= !array_push(&cut->rows, counts.slots[i]);
        }
        tally_free(&counts);
    }
    room = room_in_each_cut;
}

void threads_close(void) {
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        for (size_t i = 0; i < each->stacks.capacity; i++) {
            while (each->stacks.buckets[i]) end_stack(each, (call_stack *)each->stacks.buckets[i]);
        }
        chains_free(&each->stacks);
        tally_free(&each->counts);
        call_stack_free(each->spare);
        each->spare = NULL;
        each->is_open = each->lacks_memory = false;
        pthread_mutex_unlock(&each->lock);
    }
}
