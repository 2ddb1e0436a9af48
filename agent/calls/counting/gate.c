#include "agent/calls/counting/gate.h"

#include "base/os/clock.h"

#define PATIENCE_NS (100 * MILLISECOND)
enum { MOST_TRIES = 25 };

typedef enum gate_state { OFF, OPEN, CLOSED } gate_state;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static gate_state state;
static unsigned inside;

bool gate_enter(void) {
    pthread_mutex_lock(&lock);
    while (state == CLOSED) pthread_cond_wait(&changed, &lock);
    bool is_open = state == OPEN;
    inside += is_open;
    pthread_mutex_unlock(&lock);
    return is_open;
}

void gate_leave(void) {
    pthread_mutex_lock(&lock);
    inside--;
    pthread_mutex_unlock(&lock);
}

/* Returns how many are inside. */
static unsigned become(gate_state next) {
    pthread_mutex_lock(&lock);
    state = next;
    unsigned count = inside;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return count;
}

void gate_open(void) {
    become(OPEN);
}

bool gate_close(void) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        for (uint64_t deadline = monotonic_ns() + PATIENCE_NS; monotonic_ns() < deadline;
             sleep_ns(MILLISECOND / 20)) {
            if (become(CLOSED) == 0) return true;
        }
        become(OPEN);
        sleep_ns(PATIENCE_NS);
    }
    return false;
}

void gate_turn_off(void) {
    while (become(OFF) > 0) sleep_ns(MILLISECOND);
}
