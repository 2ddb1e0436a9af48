/* A file or a pipe that can be read at any offset not yet released. */
#ifndef PARSER_INPUT_FILE_H
#define PARSER_INPUT_FILE_H

#include "base/text/error.h"

#include <stddef.h>

/* It is asked again and again while a reader waits for a writer, and ends the reading by returning false. */
typedef struct wait_check {
    bool (*goes_on)(void *context); /* or null */
    void *context;
} wait_check;

typedef struct input_file {
    int fd;
    int spool; /* for a pipe, the file that holds what it gave; otherwise -1 */
    uint64_t spooled;
    bool follow;
    hl_error *error;
    wait_check check;
} input_file;

bool input_file_open(input_file *input, int fd, bool follow, hl_error *error);
void input_file_close(input_file *input);

/* The number of bytes read: fewer than `size` at the end, or after setting the error. */
size_t input_file_read(input_file *input, uint64_t offset, void *bytes, size_t size);

/* Sleeps a moment. False, with HL_STOPPED, if its check says so. */
bool input_file_wait(input_file *input);

/* Says that nothing before this offset will be read again. */
void input_file_release(const input_file *input, uint64_t offset);

/* Whether an agent has the file open. */
bool file_is_being_written(int fd);

#endif
