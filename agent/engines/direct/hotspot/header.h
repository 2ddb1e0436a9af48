/* An object's identity hash, and the two spare bits beside it that say what the hash is to us.
 * Every collector carries a header that has a hash along whole (markWord::must_be_preserved), and a clone
 * gets a fresh one (oops/accessBackend.inline.hpp). */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_HEADER_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_HEADER_H

#include "agent/engines/direct/hotspot/layout.h"

typedef enum header_state {
    HEADER_BLANK,    /* no hash */
    HEADER_STAMPED,  /* we chose the hash */
    HEADER_IN_TABLE, /* the JVM chose it, and it is this object's key in the side table */
    HEADER_FOREIGN   /* the JVM chose it */
} header_state;

enum { LOCK_BITS = 3, STACK_LOCKED = 0, UNLOCKED = 1, HAS_MONITOR = 2 };

/* A lock may move the header to a stack or to a monitor, whence it is copied back whole. No safepoint falls
 * within such a move, and collectors change a moved header in just this way, to age it
 * (runtime/synchronizer.cpp, runtime/objectMonitor.cpp, oops/markWord.cpp). */
static inline address displaced_header(const hotspot *spot, uint64_t first_word) {
    if (__builtin_expect((first_word & LOCK_BITS) == UNLOCKED, 1)) return 0;
    if ((first_word & LOCK_BITS) == STACK_LOCKED && spot->stack_locks_displace) return first_word;
    if ((first_word & LOCK_BITS) == HAS_MONITOR && spot->monitors_displace)
        return first_word - HAS_MONITOR + spot->monitor_header;
    return 0;
}

static inline uint64_t *header_of(const hotspot *spot, address object) {
    address displaced = displaced_header(spot, read_word(object));
    return memory_at(displaced ? displaced : object);
}

static inline uint32_t header_hash(const hotspot *spot, uint64_t header) {
    return (uint32_t)(header >> spot->hash_shift) & INT32_MAX;
}

static inline header_state header_state_of(const hotspot *spot, uint64_t header) {
    uint64_t bits = header & (spot->stamped_bit | spot->in_table_bit);
    if (bits == spot->stamped_bit) return HEADER_STAMPED;
    if (header_hash(spot, header) == 0) return HEADER_BLANK;
    return bits == spot->in_table_bit ? HEADER_IN_TABLE : HEADER_FOREIGN;
}

/* Quick tests of an object's first word for the two usual cases, in both of which it is the header. */
static inline bool is_unlocked_and_stamped(const hotspot *spot, uint64_t word) {
    return (word & (spot->stamped_bit | spot->in_table_bit | LOCK_BITS)) == (spot->stamped_bit | UNLOCKED);
}

static inline bool is_unlocked_and_blank(const hotspot *spot, uint64_t word) {
    return (word & ((uint64_t)INT32_MAX << spot->hash_shift | LOCK_BITS)) == UNLOCKED;
}

static inline uint64_t header_stamped(const hotspot *spot, uint64_t blank, uint32_t hash) {
    return blank | (uint64_t)hash << spot->hash_shift | spot->stamped_bit;
}

static inline uint64_t header_in_table(const hotspot *spot, uint64_t foreign) {
    return foreign | spot->in_table_bit;
}

static inline uint64_t header_foreign(const hotspot *spot, uint64_t in_table) {
    return in_table & ~spot->in_table_bit;
}

#endif
