#include "agent/engines/direct/marking/worker_pool.h"

#include "base/os/quiet_thread.h"

static void *serve(void *argument) {
    worker_pool *workers = argument;
    pthread_mutex_lock(&workers->lock);
    for (uint64_t done = 0; !workers->is_closing;) {
        if (!workers->job || workers->round == done) {
            pthread_cond_wait(&workers->has_work, &workers->lock);
            continue;
        }
        done = workers->round;
        worker_job *job = workers->job;
        size_t worker = ++workers->joined;
        workers->busy++;
        pthread_mutex_unlock(&workers->lock);
        job(workers->context, worker);
        pthread_mutex_lock(&workers->lock);
        if (--workers->busy == 0) pthread_cond_signal(&workers->is_idle);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

void worker_pool_open(worker_pool *workers, size_t size) {
    *workers = (worker_pool){.size = 1};
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->is_idle, NULL);
    while (workers->size < size && workers->size < MAX_WORKERS &&
           quiet_thread_start(&workers->threads[workers->size], "heaplapse-trace", serve, workers,
                              &(hl_error){0}))
        workers->size++;
}

void worker_pool_close(worker_pool *workers) {
    pthread_mutex_lock(&workers->lock);
    workers->is_closing = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 1; i < workers->size; i++) pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->has_work);
    pthread_cond_destroy(&workers->is_idle);
    pthread_mutex_destroy(&workers->lock);
}

void worker_pool_run(worker_pool *workers, worker_job *job, void *context) {
    pthread_mutex_lock(&workers->lock);
    workers->job = job;
    workers->context = context;
    workers->joined = 0;
    workers->round++;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->has_work);
    job(context, 0);
    pthread_mutex_lock(&workers->lock);
    workers->job = NULL;
    while (workers->busy > 0) pthread_cond_wait(&workers->is_idle, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}
