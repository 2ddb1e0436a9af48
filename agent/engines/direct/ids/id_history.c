#include "agent/engines/direct/ids/id_history.h"

sighting id_history_of_absent(id_history *history, hl_id id) {
    bool was_on_time = id > history->inherited && !id_set_has(&history->missed, id);
    return was_on_time || id_set_has(&history->announced_late, id) ? SEEN_RETURNED : SEEN_NEW;
}

void id_history_adopt(id_history *history, hl_id id, sighting seen) {
    if (seen == SEEN_SURVIVOR) id_set_add(&history->previous, id);
    if (seen != SEEN_NEW) id_set_add(&history->announced_late, id);
}

bool id_history_conclude(id_history *history, bool is_finished, hl_id last_id) {
    bool ok = !history->current.failed && !history->previous.failed && !history->announced_now.failed;
    if (is_finished) {
        for (hl_id id = history->settled + 1; id <= last_id; id++) {
            if (!id_set_has(&history->current, id)) id_set_add(&history->missed, id);
        }
        history->settled = last_id;
        id_set_add_all(&history->announced_late, &history->announced_now);
        id_set_free(&history->previous);
        history->previous = history->current;
        history->current = (id_set){0};
    }
    id_set_free(&history->current);
    id_set_free(&history->announced_now);
    return ok && !history->missed.failed && !history->announced_late.failed;
}

void id_history_free(id_history *history) {
    id_history_conclude(history, false, 0);
    id_set_free(&history->missed);
    id_set_free(&history->announced_late);
    id_set_free(&history->previous);
}
