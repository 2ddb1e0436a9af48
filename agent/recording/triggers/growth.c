#include "agent/recording/triggers/growth.h"

#include "base/text/quantity.h"
#include "control/options.h"

/* Collectors count a small heap's use no finer than this. */
enum { LEAST_RISE_OF_A_SHARE = 2 << 20, MOST_FALSE_ALARMS = 16 };

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t rise_from(const growth_marks *marks, uint64_t mark) {
    if (!(marks->rise & RISE_IS_SHARE)) return marks->rise;
    return larger(LEAST_RISE_OF_A_SHARE, mark / WHOLE_SHARE * (marks->rise & ~RISE_IS_SHARE));
}

growth_marks growth_marks_of(uint64_t rise, uint64_t heap_max, uint64_t used) {
    return (growth_marks){rise, heap_max, .peak_mark = used, .floor_mark = used, .live_mark = used};
}

/* A fall that gives back a quarter of the way down to the mark is the old generation's, and may take several
 * collections. */
static void follow_sawtooth(growth_marks *marks, uint64_t used) {
    if (marks->is_falling && used >= marks->latest) {
        marks->floor = marks->latest;
        marks->peak = 0;
    }
    marks->peak = larger(marks->peak, used);
    marks->is_falling = used < marks->latest && 4 * used <= 3 * marks->peak + marks->floor_mark;
    marks->latest = used;
}

bool growth_note_collection(growth_marks *marks, uint64_t used) {
    if (marks->latest == 0 && used < marks->peak_mark)
        *marks = growth_marks_of(marks->rise, marks->heap_max, used);
    follow_sawtooth(marks, used);
    uint64_t above_peak = used > marks->peak_mark ? used - marks->peak_mark : 0;
    uint64_t rise = rise_from(marks, marks->peak_mark);
    return above_peak >> marks->false_alarms >= rise ||
           (above_peak >= rise && used + above_peak >= marks->heap_max) ||
           marks->floor >= marks->floor_mark + rise_from(marks, marks->floor_mark);
}

void growth_note_dump(growth_marks *marks, uint64_t live_bytes, bool was_due) {
    bool has_grown = live_bytes >= marks->live_mark + rise_from(marks, marks->live_mark) / 2;
    if (was_due)
        marks->false_alarms = has_grown ? 0 : marks->false_alarms + (marks->false_alarms < MOST_FALSE_ALARMS);
    if (!was_due) marks->peak_mark = marks->floor_mark = marks->live_mark = 0;
    marks->peak_mark = larger(marks->peak_mark, larger(marks->latest, live_bytes));
    marks->floor_mark = larger(marks->floor_mark, larger(marks->floor, live_bytes));
    if (has_grown || !was_due) marks->live_mark = live_bytes;
}
