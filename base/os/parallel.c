#include "base/os/parallel.h"

#include "base/os/quiet_thread.h"

#include <sched.h>
#include <stdatomic.h>

typedef struct progress {
    parallel_job job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_size_t extras;
    size_t taken;
    size_t committed;
    size_t end; /* the first piece that failed, or the count of pieces */
    hl_error *error;
} progress;

/* In the whole process, beside the threads that called. */
static atomic_size_t extra_threads;

/* With the lock held. */
static bool commit_in_turn(progress *state, size_t piece, size_t worker, hl_error *error) {
    while (state->committed < piece && piece < state->end) pthread_cond_wait(&state->changed, &state->lock);
    if (piece >= state->end) return true;
    pthread_mutex_unlock(&state->lock);
    bool ok = state->job.commit(state->job.context, piece, worker, error);
    pthread_mutex_lock(&state->lock);
    state->committed++;
    return ok;
}

/* False if none is left. */
static bool do_piece(progress *state, size_t worker) {
    pthread_mutex_lock(&state->lock);
    size_t piece = state->taken++;
    bool is_due = piece < state->end;
    pthread_mutex_unlock(&state->lock);
    if (!is_due) return false;
    hl_error error = {0};
    bool ok = state->job.prepare(state->job.context, piece, worker, &error);
    pthread_mutex_lock(&state->lock);
    ok = ok && (!state->job.commit || commit_in_turn(state, piece, worker, &error));
    if (!ok && piece < state->end) {
        (void)fail_memory(&error);
        state->end = piece;
        *state->error = error;
    }
    pthread_cond_broadcast(&state->changed);
    pthread_mutex_unlock(&state->lock);
    return true;
}

static void *work_as_extra(void *argument) {
    progress *state = argument;
    for (size_t worker = ++state->extras; do_piece(state, worker);) continue;
    atomic_fetch_sub(&extra_threads, 1);
    return NULL;
}

static bool start_extra(pthread_t *thread, progress *state) {
    cpu_set_t allowed;
    size_t processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : MOST_WORKERS;
    if (atomic_fetch_add(&extra_threads, 1) + 1 < processors &&
        quiet_thread_start(thread, "worker", work_as_extra, state, &(hl_error){0}))
        return true;
    atomic_fetch_sub(&extra_threads, 1);
    return false;
}

bool parallel_run(parallel_job job, hl_error *error) {
    if (error->status != HL_OK) return false;
    progress state = {job, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .end = job.pieces,
                      .error = error};
    size_t most = job.most_workers > 0 && job.most_workers < MOST_WORKERS ? job.most_workers : MOST_WORKERS;
    pthread_t threads[MOST_WORKERS];
    size_t started = 0;
    /* A processor that other work has now may come free between two pieces. */
    do {
        while (started + 1 < most && started + 1 < job.pieces && start_extra(&threads[started], &state))
            started++;
    } while (do_piece(&state, 0));
    while (started > 0) pthread_join(threads[--started], NULL);
    return error->status == HL_OK;
}
