#include "agent/recording/triggers/gc_events.h"

#include "agent/recording/agenda.h"
#include "base/os/clock.h"

/* Past this, whole collections go unrecorded until the recorder catches up. */
enum { CAPACITY = 8192 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    bool are_urgent;
    bool awaits_finish;
    uint64_t added; /* starts have even positions */
    uint64_t taken;
    uint64_t last_finish;
    hl_gc events[CAPACITY];
} queue;

void gc_events_reset(bool are_urgent) {
    pthread_mutex_lock(&lock);
    queue.are_urgent = are_urgent;
    queue.awaits_finish = false;
    queue.added = queue.taken = queue.last_finish = 0;
    pthread_mutex_unlock(&lock);
}

static void note(bool is_start) {
    pthread_mutex_lock(&lock);
    uint64_t waiting = queue.added - queue.taken;
    if (is_start ? !queue.awaits_finish && waiting + 2 <= CAPACITY : queue.awaits_finish) {
        queue.events[queue.added++ % CAPACITY] = (hl_gc){clock_read_ns(CLOCK_REALTIME) / 1000};
        queue.awaits_finish = is_start;
    }
    if (!is_start) queue.last_finish = monotonic_ns();
    bool wakes = queue.are_urgent || waiting >= CAPACITY / 8;
    pthread_mutex_unlock(&lock);
    if (wakes) agenda_nudge();
}

void JNICALL gc_events_on_start(jvmtiEnv *ti) {
    (void)ti;
    note(true);
}

void JNICALL gc_events_on_finish(jvmtiEnv *ti) {
    (void)ti;
    note(false);
}

size_t gc_events_waiting(void) {
    pthread_mutex_lock(&lock);
    size_t waiting = queue.added - queue.taken;
    pthread_mutex_unlock(&lock);
    return waiting;
}

uint64_t gc_events_last_finish(void) {
    pthread_mutex_lock(&lock);
    uint64_t when = queue.last_finish;
    pthread_mutex_unlock(&lock);
    return when;
}

bool gc_events_deliver_one(const hub *listeners) {
    pthread_mutex_lock(&lock);
    bool is_start = queue.taken % 2 == 0;
    hl_gc event = queue.events[queue.taken++ % CAPACITY];
    pthread_mutex_unlock(&lock);
    return is_start ? hub_gc_begin(listeners, &event) : hub_gc_end(listeners, &event);
}
