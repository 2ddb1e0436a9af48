#include "agent/jvm/buffer_pools.h"

#include <string.h>

#define FIGURE(name) offsetof(hl_resources, name)
#define ATOMIC_LONG "Ljava/util/concurrent/atomic/AtomicLong;"

/* Where a figure has several rows, the first is for the older JDKs. */
static const struct {
    const char *owner;
    const char *name;
    const char *signature;
    size_t figure;
} sources[POOL_FIELDS] = {
    {"java.nio.Bits", "reservedMemory", ATOMIC_LONG, FIGURE(direct_bytes)},
    {"java.nio.Bits", "RESERVED_MEMORY", ATOMIC_LONG, FIGURE(direct_bytes)},
    {"sun.misc.VM", "directMemory", "J", FIGURE(direct_max)},
    {"jdk.internal.misc.VM", "directMemory", "J", FIGURE(direct_max)},
    {"sun.nio.ch.FileChannelImpl$Unmapper", "totalSize", "J", FIGURE(mapped_bytes)},
    {"sun.nio.ch.FileChannelImpl$DefaultUnmapper", "totalSize", "J", FIGURE(mapped_bytes)},
    {"sun.nio.ch.FileChannelImpl$SyncUnmapper", "totalSize", "J", FIGURE(mapped_bytes)}};

void buffer_pools_learn(buffer_pools *pools, const jvm *vm, jclass type, const char *name) {
    for (size_t i = 0; i < POOL_FIELDS; i++) {
        if (pools->fields[i].owner || strcmp(name, sources[i].owner) != 0) continue;
        jfieldID id = jvm_declared_field(vm, type, sources[i].name, sources[i].signature);
        jint modifiers = 0;
        if (id) JVMTI(vm, GetFieldModifiers, type, id, &modifiers);
        if (!(modifiers & MODIFIER_STATIC)) continue;
        pools->fields[i].id = id;
        pools->fields[i].owner = JNI(vm, NewWeakGlobalRef, type);
        jvm_threw(vm);
    }
}

void buffer_pools_free(buffer_pools *pools, const jvm *vm) {
    for (size_t i = 0; i < POOL_FIELDS; i++) {
        if (pools->fields[i].owner) JNI(vm, DeleteWeakGlobalRef, pools->fields[i].owner);
    }
    *pools = (buffer_pools){0};
}

static jlong read_atomic(const jvm *vm, jclass owner, jfieldID id) {
    jobject counter = JNI(vm, GetStaticObjectField, owner, id);
    if (!counter) return 0;
    jclass type = JNI(vm, GetObjectClass, counter);
    jfieldID field = jvm_declared_field(vm, type, "value", "J");
    jlong value = field ? JNI(vm, GetLongField, counter, field) : 0;
    jvm_release(vm, type);
    jvm_release(vm, counter);
    return value;
}

void buffer_pools_read(const buffer_pools *pools, const jvm *vm, hl_resources *figures) {
    for (size_t i = 0; i < POOL_FIELDS; i++) {
        jclass owner = pools->fields[i].owner ? JNI(vm, NewLocalRef, pools->fields[i].owner) : NULL;
        if (!owner) continue;
        jlong value = *sources[i].signature == 'J' ? JNI(vm, GetStaticLongField, owner, pools->fields[i].id)
                                                   : read_atomic(vm, owner, pools->fields[i].id);
        jvm_release(vm, owner);
        if (value > 0 && value < INT64_MAX)
            *(uint64_t *)((char *)figures + sources[i].figure) += (uint64_t)value;
    }
}
