#include "agent/calls/counting/threads.h"

#include "agent/calls/names.h"

#include <pthread.h>
#include <string.h>

enum {
    SHARDS = 64,
    CACHE_LINE = 64,
    MOST_ACTIVE_CALLS = 1 << 16,
    MOST_ACTIVE_DEPTH = 256,
    LEAST_CROWD = 256
};

/* The hook's two frames, and the method that is being entered. */
enum { OWN_FRAMES = 3, FIRST_FRAMES = 8 };

static struct shard {
    _Alignas(CACHE_LINE) pthread_mutex_t lock; /* never held across a call to the JVM */
    bool is_open;
    bool lacks_memory;
    chains stacks;
    size_t crowded_at;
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

static void end_stack(struct shard *home, call_stack *stack) {
    chains_remove(&home->stacks, &stack->node);
    call_stack_free(home->spare);
    home->spare = stack;
}

/* A thread may end with frames left behind. Nothing tells of that, so those that stay so are given up. */
static void end_dormant_stacks(struct shard *home, bool ends_all) {
    for (size_t i = 0; i < home->stacks.capacity; i++) {
        for (chain_node *node = home->stacks.buckets[i], *next = NULL; node; node = next) {
            call_stack *stack = (call_stack *)node;
            next = node->next;
            bool is_over = ends_all || stack->is_dormant;
            stack->is_dormant = call_stack_may_be_over(stack);
            while (is_over && stack->frames.count > 0) call_stack_drop_top(stack);
            if (is_over) end_stack(home, stack);
        }
    }
    home->crowded_at = LEAST_CROWD + 2 * home->stacks.count;
}

static call_stack *begin_stack(struct shard *home, uint64_t thread) {
    if (home->stacks.count > home->crowded_at) end_dormant_stacks(home, false);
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

/* The JVM walks from the top for each batch, so they grow fast. */
static bool is_in_constructors(const jvm *vm, uint32_t type, size_t wanted) {
    for (jint depth = OWN_FRAMES, batch = FIRST_FRAMES; wanted > 0; depth += batch, batch *= 8) {
        jvmtiFrameInfo *frames = malloc((size_t)batch * sizeof *frames);
        jint count = 0;
        if (frames && JVMTI(vm, GetStackTrace, NULL, depth, batch, frames, &count) != JVMTI_ERROR_NONE)
            count = 0;
        bool matches = false;
        for (jint i = 0; wanted > 0 && i < count; i++) {
            if (i == 0 || frames[i].method != frames[i - 1].method)
                matches = constructs(vm, frames[i].method, type);
            wanted -= matches;
        }
        free(frames);
        if (count < batch) break;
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
            stack->is_dormant = false;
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
    if (stack->is_dormant || cut->active.count + count > MOST_ACTIVE_CALLS ||
        !array_reserve(&cut->active, cut->active.count + count))
        return;
    for (uint32_t depth = 0; depth < count; depth++)
        cut->active.items[cut->active.count++] =
            (active_call){stack->node.key, depth, stack->frames.items[stack->frames.count - 1 - depth].side};
}

void threads_cut(call_cut *cut, bool is_last) {
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        each->is_open &= !is_last;
        end_dormant_stacks(each, is_last);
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
        end_dormant_stacks(each, true);
        chains_free(&each->stacks);
        tally_free(&each->counts);
        call_stack_free(each->spare);
        each->spare = NULL;
        each->is_open = each->lacks_memory = false;
        pthread_mutex_unlock(&each->lock);
    }
}
