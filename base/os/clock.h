#ifndef BASE_OS_CLOCK_H
#define BASE_OS_CLOCK_H

#include <pthread.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

static inline uint64_t clock_read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t monotonic_ns(void) {
    return clock_read_ns(CLOCK_MONOTONIC);
}

static inline uint64_t unix_ms(void) {
    return clock_read_ns(CLOCK_REALTIME) / MILLISECOND;
}

static inline struct timespec timespec_of(uint64_t ns) {
    return (struct timespec){(time_t)(ns / SECOND), (long)(ns % SECOND)};
}

static inline void sleep_ns(uint64_t ns) {
    struct timespec span = timespec_of(ns);
    nanosleep(&span, NULL);
}

/* A condition whose deadlines are in monotonic_ns(). */
static inline void condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static inline void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline) {
    struct timespec when = timespec_of(deadline);
    pthread_cond_timedwait(condition, lock, &when);
}

#endif
