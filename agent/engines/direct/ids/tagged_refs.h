/* Weak references to the few objects that have tags under the direct engine: classes, loaders, and objects
 * whose hash another has in the side table. A pause finds their addresses through these, and hands further
 * objects over to JNI by pointing spare ones at them. */
#ifndef AGENT_ENGINES_DIRECT_IDS_TAGGED_REFS_H
#define AGENT_ENGINES_DIRECT_IDS_TAGGED_REFS_H

#include "agent/engines/direct/hotspot/layout.h"
#include "agent/jvm/identity.h"
#include "base/containers/id_map.h"

#include <stdatomic.h>

enum { ADDRESS_FILTER_WORDS = 1 << 15 };

typedef struct tagged_ref {
    jweak handle;
    uint64_t tag;
} tagged_ref;

/* Zeroed to begin with. */
typedef struct tagged_refs {
    ARRAY(tagged_ref) all;
    ARRAY(jweak) spares;
    atomic_size_t spares_wanted; /* in the latest pause; it may be more than there were */
    id_map by_address;           /* position + 1, as of the latest pause */
    uint64_t *filter; /* a bit for the low part of each of those addresses, which spares most lookups */
} tagged_refs;

/* A tag_observer's function, whose context is the tagged refs. */
bool tagged_refs_add(void *context, const jvm *vm, jobject object, uint64_t tag);
void tagged_refs_free(tagged_refs *set, const jvm *vm);

/* Before a pause: forgets those that have died, and makes spares. False if memory is short. */
bool tagged_refs_prepare(tagged_refs *set, const jvm *vm, size_t spare_count);

/* After it, once the spares have been read. A caller that keeps one leaves null in its place. */
void tagged_refs_drop_spares(tagged_refs *set, const jvm *vm);

/* As a pause begins. False if memory is short. */
bool tagged_refs_locate(tagged_refs *set);

/* During a pause, on any thread. Returns the spare's position, which is past the end if none was left. */
size_t tagged_refs_use_spare(tagged_refs *set, address object);

static inline uint64_t *filter_word(const tagged_refs *set, address object) {
    return &set->filter[object / WORD_BYTES / 64 % ADDRESS_FILTER_WORDS];
}

static inline uint64_t filter_bit(address object) {
    return UINT64_C(1) << (object / WORD_BYTES % 64);
}

/* Null if it has none. */
static inline const tagged_ref *tagged_ref_at(const tagged_refs *set, address object) {
    if (!set->filter || !(*filter_word(set, object) & filter_bit(object))) return NULL;
    uint64_t position = id_map_get(&set->by_address, object);
    return position ? &set->all.items[position - 1] : NULL;
}

#endif
