#include "agent/calls/counting/instances.h"

#include "agent/calls/counting/chains.h"
#include "agent/calls/counting/gate.h"
#include "agent/calls/names.h"
#include "base/os/clock.h"

enum { SHARDS = 64, CACHE_LINE = 64, MOST_WAITS = 500 };

typedef struct instance {
    chain_node node;
    jweak object;
    hl_id id;
    uint64_t order; /* in its shard */
    uint32_t type;
    atomic_uint readers; /* who are comparing its object with theirs */
    bool needs_tag;
} instance;

typedef ARRAY(instance *) instance_list;

static struct shard {
    _Alignas(CACHE_LINE) pthread_mutex_t lock; /* zero is unlocked, under glibc and musl */
    chains by_hash;
    uint64_t added;
    instance_list fresh;
} shards[SHARDS];

static atomic_int_fast64_t room;

/* Read inside the gate. */
static knowledge *recording;
static uint32_t class_class;

static instance_list followed; /* the recorder's own */

void instances_open(knowledge *known, uint64_t limit) {
    recording = known;
    class_class = names_class("java.lang.Class", "java.lang.Object");
    room = limit < INT64_MAX ? (int64_t)limit : INT64_MAX;
    gate_open();
}

/* Of those with the hash that are newer than `tried`, the oldest. */
static instance *next_candidate(const struct shard *home, uint32_t hash, uint64_t tried) {
    instance *best = NULL;
    for (chain_node *node = chain_for(&home->by_hash, hash); node; node = node->next) {
        instance *each = (instance *)node;
        if (node->key == hash && each->order > tried && (!best || each->order < best->order)) best = each;
    }
    return best;
}

/* If it is not there, `fresh` is added, unless that is null or memory is short. Then the type is 0. */
static call_side find(const jvm *vm, jobject object, uint32_t hash, instance *fresh) {
    struct shard *home = &shards[hash % SHARDS];
    for (uint64_t tried = 0;;) {
        pthread_mutex_lock(&home->lock);
        instance *candidate = next_candidate(home, hash, tried);
        if (candidate) candidate->readers++;
        bool adds = !candidate && fresh && array_reserve(&home->fresh, home->fresh.count + 1) &&
                    chains_add(&home->by_hash, &fresh->node);
        call_side found = adds ? (call_side){fresh->id, fresh->type, 0} : (call_side){0};
        if (adds) {
            fresh->order = ++home->added;
            home->fresh.items[home->fresh.count++] = fresh;
        }
        pthread_mutex_unlock(&home->lock);
        if (!candidate) return found;
        if (JNI(vm, IsSameObject, candidate->object, object))
            found = (call_side){candidate->id, candidate->type, 0};
        tried = candidate->order;
        candidate->readers--;
        if (found.type != 0) return found;
    }
}

static hl_id id_in_dumps(const jvm *vm, jobject object) {
    jlong tag = 0;
    JVMTI(recording->vm, GetTag, object, &tag);
    if (tag != 0) return (uint64_t)tag & TAG_IS_SLOT ? HL_FOLDED : id_word_id((uint64_t)tag);
    const id_reader *reader = recording->reader;
    return reader ? reader->read(reader->context, vm, object) : 0;
}

static void release(const jvm *vm, instance *gone) {
    if (gone->object) JNI(vm, DeleteWeakGlobalRef, gone->object);
    free(gone);
}

/* Inside the gate, which also keeps the recorder from freeing what it adds. */
static call_side follow(const jvm *vm, jobject object, uint32_t hash, uint32_t type) {
    instance *fresh = type != class_class ? calloc(1, sizeof *fresh) : NULL;
    if (!fresh) return (call_side){0};
    fresh->node.key = hash;
    fresh->type = type;
    fresh->readers = 1;
    fresh->id = id_in_dumps(vm, object);
    fresh->needs_tag = fresh->id == 0;
    if (fresh->needs_tag) fresh->id = identity_new_tag(&recording->ids, false);
    if (fresh->id != 0 && fresh->id != HL_FOLDED) {
        fresh->object = JNI(vm, NewWeakGlobalRef, object);
        jvm_threw(vm);
    }
    call_side found = fresh->object ? find(vm, object, hash, fresh) : (call_side){0};
    if (fresh->order == 0) {
        release(vm, fresh);
    } else {
        room--;
        fresh->readers--;
    }
    return found;
}

call_side instance_of(const jvm *vm, jobject object, uint32_t hash) {
    call_side found = find(vm, object, hash, NULL);
    if (found.type != 0) return found;
    uint32_t type = type_number(vm, JNI(vm, GetObjectClass, object));
    if (type != 0 && atomic_load_explicit(&room, memory_order_relaxed) > 0 && gate_enter()) {
        if (number_is_current(type)) found = follow(vm, object, hash, type);
        gate_leave();
    }
    return found.type != 0 ? found : (call_side){HL_FOLDED, type, 0};
}

size_t instances_adopt_new(void) {
    size_t first = followed.count;
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        while (each->fresh.count > 0 && array_push(&followed, each->fresh.items[each->fresh.count - 1]))
            each->fresh.count--;
        if (each->fresh.count == 0) array_free(&each->fresh);
        pthread_mutex_unlock(&each->lock);
    }
    return first;
}

void instances_tag_new(void) {
    const jvm *vm = recording->vm;
    for (size_t i = instances_adopt_new(); i < followed.count; i++) {
        const instance *each = followed.items[i];
        jobject object = each->needs_tag ? JNI(vm, NewLocalRef, each->object) : NULL;
        if (object) classes_tag_as(&recording->classes, object, each->id);
        jvm_release(vm, object);
    }
}

static bool try_to_forget(instance *gone) {
    struct shard *home = &shards[gone->node.key % SHARDS];
    pthread_mutex_lock(&home->lock);
    bool is_idle = gone->readers == 0;
    if (is_idle) chains_remove(&home->by_hash, &gone->node);
    pthread_mutex_unlock(&home->lock);
    if (is_idle) release(recording->vm, gone);
    return is_idle;
}

void instances_sweep(departure_list *collected) {
    size_t kept = 0;
    for (size_t i = 0; i < followed.count; i++) {
        instance *each = followed.items[i];
        departure last = {each->id, each->type};
        if (JNI(recording->vm, IsSameObject, each->object, NULL) &&
            array_reserve(collected, collected->count + 1) && try_to_forget(each)) {
            collected->items[collected->count++] = last;
        } else {
            followed.items[kept++] = each;
        }
    }
    room += (int64_t)(followed.count - kept);
    followed.count = kept;
}

void instances_close(void) {
    instances_adopt_new();
    /* One that a suspended thread is reading is never freed. */
    for (size_t i = 0, waits = 0; i < followed.count; i++) {
        while (!try_to_forget(followed.items[i]) && waits++ < MOST_WAITS) sleep_ns(MILLISECOND);
    }
    array_free(&followed);
    for (struct shard *each = shards; each < shards + SHARDS; each++) {
        pthread_mutex_lock(&each->lock);
        chains_free(&each->by_hash);
        array_free(&each->fresh);
        pthread_mutex_unlock(&each->lock);
    }
}
