/* Decides from the heap's use after each collection whether it has grown.
 *
 * That use has old garbage in it until a collection of the old generation, so in a healthy JVM it is a
 * sawtooth. Both its peaks and its floors are held against marks that only rise, so such a JVM gets a few
 * dumps and then none. A leak lifts the peaks until they meet the heap's limit, and the floors to the end. */
#ifndef AGENT_RECORDING_TRIGGERS_GROWTH_H
#define AGENT_RECORDING_TRIGGERS_GROWTH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct growth_marks {
    uint64_t rise; /* as the option has it */
    uint64_t heap_max;
    uint64_t peak_mark;
    uint64_t floor_mark;
    uint64_t live_mark;
    unsigned false_alarms; /* in a row; each doubles the rise that a peak needs, up to half of the room that
                              is left */

    uint64_t latest; /* 0 until the first collection */
    uint64_t peak;   /* since the last floor */
    uint64_t floor;
    bool is_falling;
} growth_marks;

growth_marks growth_marks_of(uint64_t rise, uint64_t heap_max, uint64_t used);

/* Whether a dump is due. */
bool growth_note_collection(growth_marks *marks, uint64_t used);

/* `was_due` says that it was taken for growth. Any other dump sets the marks afresh. */
void growth_note_dump(growth_marks *marks, uint64_t live_bytes, bool was_due);

#endif
