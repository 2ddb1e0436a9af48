/* The questions that browsers have asked: waiting, running or remembered. One that nobody asks about any more
 * is cancelled. */
#ifndef CLI_VIEW_JOBS_H
#define CLI_VIEW_JOBS_H

#include "base/containers/array.h"
#include "cli/view/subject.h"

#include <pthread.h>

typedef struct job_board {
    const subject *file;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    ARRAY(struct job *) jobs;
    size_t heavy_running;
    size_t threads;
    bool is_closing;
    bool has_totals; /* a light question about the dumps has been answered */
} job_board;

typedef enum job_stage { JOB_WAITING, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED } job_stage;

typedef struct job_news {
    job_stage stage;
    uint32_t dump;
    uint32_t dump_count;
    buffer text; /* the answer as JSON; the caller frees it */
    hl_error error;
} job_news;

void jobs_open(job_board *board, const subject *file);
void jobs_close(job_board *board);

/* Starts it if need be, and waits a short while for it to end. An answer for another version of the file is
 * not used. */
job_news jobs_ask(job_board *board, const query *wanted, const char *version);

#endif
