/* Reads a file that may be compressed, or an archive of one file. */
#ifndef SNAPSHOT_INPUT_UNPACKED_FILE_H
#define SNAPSHOT_INPUT_UNPACKED_FILE_H

#include "base/text/error.h"

#include <stdio.h>

/* The contents of a plain, gzip, zstd or xz file, or of the first file in a zip archive, from the
 * descriptor's position on. Null and errno on failure. A damaged file gives a read error with EILSEQ, and one
 * that is cut short just ends. It borrows the descriptor. */
FILE *open_unpacked(int fd);

/* Whether the contents of a regular file begin so. */
bool unpacked_starts_with(int fd, const char *start, size_t size);

/* It is asked often, on any thread, and sets the error to end the reading. It may be zeroed. */
typedef struct read_watch {
    bool (*goes_on)(const void *context, hl_error *error);
    const void *context;
} read_watch;

/* Each copies the rest to an unnamed temporary file, and gives that or -1. */
int copy_to_temporary(int fd, hl_error *error);
int unpack_to_temporary(int fd, read_watch watch, hl_error *error);

/* Likewise to the end of a temporary file that there is. */
bool append_unpacked(int copy, int fd, hl_error *error);

#endif
