/* The dump file. While it is open it is locked, which tells readers that more may come. */
#ifndef AGENT_RECORDING_FILE_FILE_SINK_H
#define AGENT_RECORDING_FILE_FILE_SINK_H

#include "control/options.h"

#include <stdatomic.h>

typedef struct file_sink {
    int fd;
    bool is_new;
    bool is_stream;                  /* a pipe or a device */
    int problem;                     /* the errno value of a failed write */
    char path[PATH_MAX];             /* absolute */
    atomic_uint_fast64_t written;    /* to this file */
    atomic_uint_fast64_t progress;   /* it rises while a dump gets on */
    uint64_t allocated;              /* on the disk, if that is more */
    atomic_uint_fast64_t give_up_at; /* when to stop waiting for a pipe's reader; UNLIMITED at first */
} file_sink;

/* 0, or an errno value. It sets the path either way. */
int file_sink_open(file_sink *sink, const recording_options *options, uint64_t start_ms);

/* An hl_sink. */
int file_sink_write(void *context, const void *bytes, size_t size);

/* What its disk has free; UINT64_MAX if that is not known. */
uint64_t file_sink_disk_room(const file_sink *sink);

/* Has the disk set aside so much beyond the end. 0, or the errno value if it has no room. */
int file_sink_allocate(file_sink *sink, uint64_t bytes);
void file_sink_trim(file_sink *sink);

typedef enum file_state {
    FILE_IN_PLACE, /* or it is sound, and its name is taken by another that is not ours to replace */
    FILE_MOVED,
    FILE_LOST /* truncated or removed */
} file_state;
file_state file_sink_check(const file_sink *sink);

/* Creates FILE.part, locked. 0, or an errno value. */
int file_sink_open_successor(file_sink *next, const file_sink *sink);

/* Gives that file this one's name, and goes on in it. 0, or an errno value. */
int file_sink_take_over(file_sink *sink, file_sink *next);

/* Removes a successor that has not taken over. */
void file_sink_discard(file_sink *next);

/* For want of a successor. False if the file has no name any more. */
bool file_sink_empty(file_sink *sink);

/* Removes a file that it created, if nothing was written to it. */
void file_sink_close(file_sink *sink);

#endif
