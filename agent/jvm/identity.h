/* Ids for life, and what each object's next event must be.
 *
 * An *id word* holds an object's id, the last attempt at a dump that reached it, and what was known of it
 * before that attempt. So an abandoned attempt needs no undoing: it is just never listed as finished. An
 * ordinary object's tag is its id word. The tag of a java.lang.Class is a slot, which holds the id word. */
#ifndef AGENT_JVM_IDENTITY_H
#define AGENT_JVM_IDENTITY_H

#include "base/containers/array.h"

#include <heaplapse/events.h>

enum { ID_WORD_ID_BITS = 41, ID_WORD_ATTEMPT_BITS = 20, MAX_ATTEMPTS = (1 << ID_WORD_ATTEMPT_BITS) - 1 };
#define ID_WORD_MAX_ID ((UINT64_C(1) << ID_WORD_ID_BITS) - 1)
#define ID_WORD_IN_PREVIOUS (UINT64_C(1) << 61)
#define ID_WORD_ANNOUNCED (UINT64_C(1) << 62)
#define TAG_IS_SLOT (UINT64_C(1) << 63)

/* On the agent's own java.lang.Thread, which no dump shows. */
#define TAG_OWN_THREAD UINT64_MAX

typedef enum sighting { SEEN_ALREADY, SEEN_NEW, SEEN_SURVIVOR, SEEN_RETURNED } sighting;

typedef struct mirror {
    uint64_t id_word;
    struct class_record *record; /* null until it is named, and once it is unloaded */
} mirror;

/* Zeroed to begin with. */
typedef struct identities {
    _Atomic hl_id last_id; /* the program's threads may take ids too, but never during a pause */
    uint32_t attempt;
    uint32_t last_finished;
    ARRAY(mirror) mirrors; /* by slot - 1 */
    uint8_t finished[(MAX_ATTEMPTS + 1) / 8];
} identities;

/* A tag with a fresh id, which no attempt has reached. 0 if ids or memory have run out. */
uint64_t identity_new_tag(identities *ids, bool is_mirror);

/* False once the attempts have run out. */
bool identity_begin_attempt(identities *ids);
void identity_finish_attempt(identities *ids);

static inline hl_id id_word_id(uint64_t id_word) {
    return id_word & ID_WORD_MAX_ID;
}

static inline uint32_t id_word_attempt(uint64_t id_word) {
    return (uint32_t)(id_word >> ID_WORD_ID_BITS) & MAX_ATTEMPTS;
}

/* Null unless it is the tag of a java.lang.Class. Valid until the next new tag. */
static inline mirror *identity_mirror(const identities *ids, uint64_t tag) {
    return tag & TAG_IS_SLOT && tag != TAG_OWN_THREAD ? &ids->mirrors.items[(uint32_t)tag - 1] : NULL;
}

static inline uint64_t identity_word(const identities *ids, uint64_t tag) {
    const mirror *slot = identity_mirror(ids, tag);
    if (slot) return slot->id_word;
    return tag == TAG_OWN_THREAD ? 0 : tag;
}

static inline hl_id identity_id(const identities *ids, uint64_t tag) {
    return id_word_id(identity_word(ids, tag));
}

static inline bool identity_is_reached(const identities *ids, uint64_t tag) {
    return id_word_attempt(identity_word(ids, tag)) == ids->attempt;
}

/* The id word of an object that the current attempt has yet to reach, and will then find so. */
static inline uint64_t identity_word_for(const identities *ids, hl_id id, sighting seen) {
    if (seen == SEEN_SURVIVOR) return id | (uint64_t)ids->last_finished << ID_WORD_ID_BITS;
    return seen == SEEN_RETURNED ? id | ID_WORD_ANNOUNCED : id;
}

/* Notes that the current attempt has reached the object. */
static inline sighting identity_see(const identities *ids, uint64_t *id_word) {
    uint32_t last = id_word_attempt(*id_word);
    if (last == ids->attempt) return SEEN_ALREADY;
    bool finished = ids->finished[last / 8] >> (last % 8) & 1;
    bool announced = finished || *id_word & ID_WORD_ANNOUNCED;
    bool in_previous =
        finished ? last == ids->last_finished : last > ids->last_finished && *id_word & ID_WORD_IN_PREVIOUS;
    *id_word = id_word_id(*id_word) | (uint64_t)ids->attempt << ID_WORD_ID_BITS |
               (announced ? ID_WORD_ANNOUNCED : 0) | (in_previous ? ID_WORD_IN_PREVIOUS : 0);
    if (!announced) return SEEN_NEW;
    return in_previous ? SEEN_SURVIVOR : SEEN_RETURNED;
}

#endif
