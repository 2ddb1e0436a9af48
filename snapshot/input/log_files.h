/* The files of one GC log: plain or compressed, and put in the order of time. */
#ifndef SNAPSHOT_INPUT_LOG_FILES_H
#define SNAPSHOT_INPUT_LOG_FILES_H

#include "base/containers/array.h"
#include "base/text/error.h"
#include "gclog/event.h"

#include <sys/stat.h>

/* What the start of a file says. */
typedef struct log_head {
    gc_event first;
    uint64_t event_count; /* as far as it was read */
    uint64_t fingerprint; /* of its first events */
    bool has_start;
} log_head;

typedef struct log_file {
    const char *name;
    int fd;
    struct stat status;
    log_head head;
    double rank;
} log_file;

/* Zeroed to begin with. */
typedef struct log_files {
    ARRAY(log_file) all;
    const char *current; /* the name of the one being read */
    bool has_seen_start;

    /* Optional. It is asked often while they are read, and sets the error to end that. */
    bool (*goes_on)(const void *context, hl_error *error);
    const void *context;
} log_files;

/* The paths end with a null, and "-" is standard input. Each error names its file. Close it either way. */
bool log_files_open(log_files *self, char *const *paths, hl_error *error);

/* The same files for another reading, on any thread. */
bool log_files_reopen(log_files *self, const log_files *open_files, hl_error *error);
bool log_files_read(log_files *self, gc_listener listener, hl_error *error);
void log_files_close(log_files *self);

/* Whether it has an event, or the start of a JVM. */
bool is_gc_log(const char *path);

#endif
