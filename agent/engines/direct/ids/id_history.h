/* Which ids the listeners have heard of, and which were in the previous dump. It takes about a bit for each
 * object of that dump: an id is taken to be announced by the first dump that finishes after it was given, and
 * only the others are listed. */
#ifndef AGENT_ENGINES_DIRECT_IDS_ID_HISTORY_H
#define AGENT_ENGINES_DIRECT_IDS_ID_HISTORY_H

#include "agent/jvm/identity.h"
#include "base/containers/id_set.h"

/* Set both bounds to the last id of earlier recordings, and zero the rest. */
typedef struct id_history {
    hl_id inherited; /* no id up to here was announced on time */
    hl_id settled;   /* the last id as the previous dump finished */
    id_set missed;   /* the other ids up to there that were not */
    id_set announced_late;
    id_set previous;

    /* Of the current attempt. */
    id_set current;
    id_set announced_now;
} id_history;

sighting id_history_of_absent(id_history *history, hl_id id);

/* What the object's event in the current attempt is. */
static inline sighting id_history_of(id_history *history, hl_id id) {
    if (id > history->settled) return SEEN_NEW;
    return id_set_has(&history->previous, id) ? SEEN_SURVIVOR : id_history_of_absent(history, id);
}

/* The same, and notes that the attempt has reached it. */
static inline sighting id_history_note(id_history *history, hl_id id) {
    if (!id_set_add(&history->current, id)) return SEEN_ALREADY;
    sighting seen = id_history_of(history, id);
    if (seen == SEEN_NEW && id <= history->settled) id_set_add(&history->announced_now, id);
    return seen;
}

/* For an id that comes from a tag: the current attempt has yet to reach it, and is to find it so. */
void id_history_adopt(id_history *history, hl_id id, sighting seen);

/* False if memory was short at any time. */
bool id_history_conclude(id_history *history, bool is_finished, hl_id last_id);
void id_history_free(id_history *history);

#endif
