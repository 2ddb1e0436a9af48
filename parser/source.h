/* A file or a pipe that can be read at any offset not yet released. */
#ifndef PARSER_SOURCE_H
#define PARSER_SOURCE_H

#include "base/error.h"

#include <stddef.h>

typedef struct source {
    int fd;
    int spool; /* for a pipe, the file that holds what it gave; otherwise -1 */
    uint64_t spooled;
    bool follow;
    hl_error *error;
} source;

bool source_open(source *input, int fd, bool follow, hl_error *error);
void source_close(source *input);

/* The number of bytes read: fewer than `size` at the end, or after setting the error. */
size_t source_read(source *input, uint64_t offset, void *bytes, size_t size);

/* Says that nothing before this offset will be read again. */
void source_release(const source *input, uint64_t offset);

/* Whether an agent has the file open. */
bool source_is_being_written(const source *input);

#endif
