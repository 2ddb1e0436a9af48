/* The analyses that browsers have asked for: waiting, running or remembered. One that nobody asks about any
 * more is ended. */
#ifndef CLI_VIEW_JOBS_H
#define CLI_VIEW_JOBS_H

#include "base/containers/array.h"
#include "cli/view/subcommand.h"

#include <pthread.h>

typedef struct job_board {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    ARRAY(struct job *) jobs;
    size_t heavy_running;
    size_t threads;
    bool is_closing;
} job_board;

typedef struct job_order {
    buffer words;        /* the child's arguments, each ending with NUL */
    const char *version; /* of the file; an answer for another is not used */
    bool is_heavy;       /* it takes its turn with the others that decode objects */
} job_order;

typedef enum job_stage { JOB_WAITING, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED } job_stage;

typedef struct job_news {
    job_stage stage;
    uint32_t dump;
    uint32_t dump_count;
    buffer text; /* the output or the complaint; the caller frees it */
} job_news;

void jobs_open(job_board *board);
void jobs_close(job_board *board);

/* Starts it if need be, and waits a short while for it to end. */
job_news jobs_ask(job_board *board, const job_order *order);

#endif
