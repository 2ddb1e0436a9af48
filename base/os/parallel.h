/* Work in numbered pieces, on the processors that other such work leaves free. */
#ifndef BASE_OS_PARALLEL_H
#define BASE_OS_PARALLEL_H

#include "base/text/error.h"

#include <stddef.h>

enum { MOST_WORKERS = 8 };

/* For state that each worker has to itself, so that no two share a cache line. */
#define WORKER_STATE _Alignas(128)

typedef bool parallel_step(void *context, size_t piece, size_t worker, hl_error *error);

typedef struct parallel_job {
    void *context;
    size_t pieces;
    size_t most_workers;    /* 0 for no limit of its own */
    parallel_step *prepare; /* several run at once */
    parallel_step *commit; /* null, or one at a time in order of piece, each on the worker that prepared it */
} parallel_job;

/* The error is that of the first piece that failed, so it does not depend on timing. False at once if the
 * error is already set. */
bool parallel_run(parallel_job job, hl_error *error);

#endif
