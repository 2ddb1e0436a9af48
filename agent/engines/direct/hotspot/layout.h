/* How this HotSpot lays out objects. Whatever is read through it holds only while the program is paused.
 * The files named in this folder are under src/hotspot/share in OpenJDK. */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_LAYOUT_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_LAYOUT_H

#include "agent/jvm/jvm.h"
#include "agent/jvm/vm_structs.h"
#include "control/direct_verdict.h"

/* Offsets of the members of HotSpot's structures, and its constants. */
typedef struct metadata_layout {
    uint32_t layout_helper, name, super, java_mirror;
    uint32_t constants, init_state, linked_state, local_interfaces, transitive_interfaces;
    uint32_t fields, java_fields_count;
    uint32_t pool_size, pool_length, pool_tags, pool_cache, pool_resolved_klasses;
    uint32_t resolved_references, reference_map;
    uint32_t symbol_length, symbol_body;
    uint32_t mirrored_klass, mirror_words;
    address vm_symbols;
} metadata_layout;

typedef enum collector_kind {
    MOVES_IN_PAUSES, /* Serial, Parallel and G1 */
    SHENANDOAH,
    ZGC /* its pointers need barriers, so only headers are read, at addresses that the JVM reports */
} collector_kind;

typedef struct shenandoah_layout {
    address regions;
    uint64_t region_count;
    uint32_t state_at;
    uint32_t collected_states[2];
    address thread_list; /* a variable */
    uint32_t threads_at;
    uint32_t gc_state_at; /* in a thread */
} shenandoah_layout;

typedef struct hotspot {
    int version;
    collector_kind collector;
    shenandoah_layout shenandoah;
    address heap_start;
    uint64_t heap_bytes; /* all that is reserved */
    uint32_t alignment;

    uint32_t reference_bytes;
    uint32_t reference_shift;
    address reference_base;

    /* An object's class is (some bits of a word of it >> down) << up, plus a base. */
    uint32_t klass_at;
    uint64_t klass_mask;
    uint32_t klass_down;
    uint32_t klass_up;
    address klass_base;
    uint32_t length_at;

    uint32_t hash_shift;
    uint64_t stamped_bit;
    uint64_t in_table_bit;
    bool stack_locks_displace;
    bool monitors_displace;
    uint32_t monitor_header;

    metadata_layout meta;
} hotspot;

/* By its version and flags alone, which are known even while it loads. */
direct_verdict hotspot_judge(const jvm *vm);

/* It reads only flags and exported tables. */
direct_verdict hotspot_learn(hotspot *spot, const jvm *vm);

static inline bool is_in_heap(const hotspot *spot, address object) {
    return object - spot->heap_start < spot->heap_bytes;
}

/* 0 for null (oops/compressedOops.inline.hpp). */
static inline address read_reference(const hotspot *spot, address place) {
    if (spot->reference_bytes == WORD_BYTES) return read_word(place);
    address narrow = read_u32(place);
    return narrow ? spot->reference_base + (narrow << spot->reference_shift) : 0;
}

/* In one store, since a collector's thread may be reading the field. */
static inline void write_reference(const hotspot *spot, address place, address object) {
    if (spot->reference_bytes == WORD_BYTES) {
        __atomic_store_n((address *)memory_at(place), object, __ATOMIC_RELAXED);
        return;
    }
    uint32_t narrow = object ? (uint32_t)((object - spot->reference_base) >> spot->reference_shift) : 0;
    __atomic_store_n((uint32_t *)memory_at(place), narrow, __ATOMIC_RELAXED);
}

/* A compact header keeps its class bits whatever its lock state, since monitors are then found through a
 * table (oops/oop.inline.hpp). */
static inline uint64_t klass_bits(const hotspot *spot, address object) {
    return read_word(object + spot->klass_at) & spot->klass_mask;
}

static inline address klass_of(const hotspot *spot, address object) {
    return spot->klass_base + (klass_bits(spot, object) >> spot->klass_down << spot->klass_up);
}

static inline uint32_t array_length(const hotspot *spot, address array) {
    return read_u32(array + spot->length_at);
}

/* A JNI reference is the address of a full pointer, with its kind in the two lowest bits
 * (runtime/jniHandles.hpp). Every collection visits all weak ones, so a pause may set one with no barrier
 * (gc/shared/weakProcessor.cpp). */
static inline address *handle_slot(jobject handle) {
    return memory_at((address)handle & ~(address)3);
}

/* From JDK 21 it does so after the callback, to look for a tag to remove (prims/jvmtiTagMapTable.cpp). */
static inline bool hashes_what_it_reports(const hotspot *spot) {
    return spot->version >= 21;
}

#endif
