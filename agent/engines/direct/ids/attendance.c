#include "agent/engines/direct/ids/attendance.h"

sighting attendance_of_newcomer(attendance *roll, hl_id id) {
    bool was_on_time = id > roll->inherited && !id_set_has(&roll->missed, id);
    return was_on_time || id_set_has(&roll->announced_late, id) ? SEEN_RETURNED : SEEN_NEW;
}

bool attendance_conclude(attendance *roll, bool is_finished, hl_id last_id) {
    bool ok = !roll->current.failed && !roll->latecomers.failed;
    if (is_finished) {
        for (hl_id id = roll->settled + 1; id <= last_id; id++) {
            if (!id_set_has(&roll->current, id)) id_set_add(&roll->missed, id);
        }
        roll->settled = last_id;
        id_set_add_all(&roll->announced_late, &roll->latecomers);
        id_set_free(&roll->previous);
        roll->previous = roll->current;
        roll->current = (id_set){0};
    }
    id_set_free(&roll->current);
    id_set_free(&roll->latecomers);
    return ok && !roll->missed.failed && !roll->announced_late.failed;
}

void attendance_free(attendance *roll) {
    attendance_conclude(roll, false, 0);
    id_set_free(&roll->missed);
    id_set_free(&roll->announced_late);
    id_set_free(&roll->previous);
}
