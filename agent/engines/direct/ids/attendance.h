/* Which ids the listeners have heard of, and which were in the previous dump. It takes about a bit for each
 * object of that dump: an id is taken to be announced by the first dump that finishes after it was given, and
 * only the others are listed. */
#ifndef AGENT_ENGINES_DIRECT_IDS_ATTENDANCE_H
#define AGENT_ENGINES_DIRECT_IDS_ATTENDANCE_H

#include "agent/jvm/identity.h"
#include "base/containers/id_set.h"

/* Set both bounds to the last id of earlier recordings, and zero the rest. */
typedef struct attendance {
    hl_id inherited; /* no id up to here was announced on time */
    hl_id settled;   /* the last id as the previous dump finished */
    id_set missed;   /* the other ids up to there that were not */
    id_set announced_late;
    id_set previous;

    /* Of the current attempt. */
    id_set current;
    id_set latecomers;
} attendance;

sighting attendance_of_newcomer(attendance *roll, hl_id id);

/* What the object's event in the current attempt is. */
static inline sighting attendance_of(attendance *roll, hl_id id) {
    if (id > roll->settled) return SEEN_NEW;
    return id_set_has(&roll->previous, id) ? SEEN_SURVIVOR : attendance_of_newcomer(roll, id);
}

/* The same, and notes that the attempt has reached it. */
static inline sighting attendance_note(attendance *roll, hl_id id) {
    if (!id_set_add(&roll->current, id)) return SEEN_ALREADY;
    sighting seen = attendance_of(roll, id);
    if (seen == SEEN_NEW && id <= roll->settled) id_set_add(&roll->latecomers, id);
    return seen;
}

/* False if memory was short at any time. */
bool attendance_conclude(attendance *roll, bool is_finished, hl_id last_id);
void attendance_free(attendance *roll);

#endif
