/* The dump file. While it is open it is locked, which tells readers that more may come. */
#ifndef AGENT_RECORDING_FILE_SINK_H
#define AGENT_RECORDING_FILE_SINK_H

#include "control/options.h"

#include <stdatomic.h>

typedef struct file_sink {
    int fd;
    bool is_new;
    int problem;         /* the errno value of a failed write */
    char path[PATH_MAX]; /* absolute */
    atomic_uint_fast64_t written;
    atomic_uint_fast64_t give_up_at; /* when to stop waiting for a pipe's reader; UNLIMITED at first */
} file_sink;

/* 0, or an errno value. It sets the path either way. */
int file_sink_open(file_sink *sink, const recording_options *options, uint64_t start_ms);

/* An hl_sink. */
int file_sink_write(void *context, const void *bytes, size_t size);

/* Removes a file that it created, if nothing was written to it. */
void file_sink_close(file_sink *sink);

#endif
