#ifndef FORMAT_EVENTS_THREAD_STATE_H
#define FORMAT_EVENTS_THREAD_STATE_H

#include <heaplapse/events.h>

#define NATIVE_METHOD_FILE "Native Method"

/* From JVMTI's bits, which Thread.threadStatus has too. */
static inline hl_thread_state thread_state_of(uint64_t bits) {
    enum { ALIVE = 1, TERMINATED = 2, WAITS = 0x10, WAITS_FOR_A_TIME = 0x20, BLOCKED = 0x400 };
    if (bits & BLOCKED) return HL_THREAD_BLOCKED;
    if (bits & WAITS) return HL_THREAD_WAITING;
    if (bits & WAITS_FOR_A_TIME) return HL_THREAD_TIMED_WAITING;
    if (bits & TERMINATED) return HL_THREAD_TERMINATED;
    return bits & ALIVE ? HL_THREAD_RUNNABLE : HL_THREAD_NEW;
}

#endif
