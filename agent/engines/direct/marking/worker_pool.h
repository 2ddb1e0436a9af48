/* Threads that share the work of a pause with the one that has it, which is worker 0. */
#ifndef AGENT_ENGINES_DIRECT_MARKING_WORKER_POOL_H
#define AGENT_ENGINES_DIRECT_MARKING_WORKER_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_WORKERS = 16 };

typedef void worker_job(void *context, size_t worker);

typedef struct worker_pool {
    size_t size;
    pthread_t threads[MAX_WORKERS];
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t is_idle;
    worker_job *job; /* null once worker 0 is done with it */
    void *context;
    size_t joined; /* the job, worker 0 aside */
    size_t busy;
    uint64_t round;
    bool is_closing;
} worker_pool;

/* It is smaller than asked if threads cannot be had. */
void worker_pool_open(worker_pool *workers, size_t size);
void worker_pool_close(worker_pool *workers);

/* Workers that wake late stay out, so any one of them must be able to do it all. */
void worker_pool_run(worker_pool *workers, worker_job *job, void *context);

#endif
