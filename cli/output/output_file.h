/* A file that a command makes. It has mode 0600, and gets its name only once it is whole. These say what is
 * wrong. */
#ifndef CLI_OUTPUT_OUTPUT_FILE_H
#define CLI_OUTPUT_OUTPUT_FILE_H

#include "base/os/temporary_file.h"
#include "cli/arguments/command.h"

#define FLAG_OVERWRITE \
    { "overwrite", NULL, "Replace the file if it exists" }

typedef struct output_file {
    char path[PATH_MAX];
    char draft[PATH_MAX]; /* "" for standard output, a pipe or a device */
    int fd;
    struct output_file *next;
} output_file;

/* Whether the path is free, or --overwrite was given and it is none of the command's operands. */
bool may_write(const invocation *call, const char *path);

/* The path may be -. It must not move until it is closed. */
bool output_open(output_file *file, const invocation *call, const char *path);

/* Removes the draft unless it is whole. Returns whether it was kept. */
bool output_close(output_file *file, bool is_whole);

/* Sets the error from errno, and returns false. */
bool say_write_failure(const output_file *file);

/* "The report is in PATH (SIZE)", unless that was a stream. */
void output_announce(const output_file *file, const char *what);

/* An hl_sink, whose context points to a descriptor. */
int write_to_fd(void *fd, const void *bytes, size_t size);

#endif
