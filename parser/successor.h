/* An agent replaces its file when it thins it, or finds it truncated or removed. The new one begins with the
 * same bytes. */
#ifndef PARSER_SUCCESSOR_H
#define PARSER_SUCCESSOR_H

#include "format/section.h"

#include <limits.h>

/* Its second half has the checksum of the recording's own record. */
typedef struct file_start {
    uint8_t bytes[FILE_HEADER_SIZE + SECTION_HEADER_SIZE];
} file_start;

/* Zeroes if it is not all there. */
file_start file_start_of(int fd);

/* The file that is now at this path, if it has replaced the one that is open and began so; otherwise -1. Any
 * will do in place of one that had not begun. */
int open_successor(const char *path, int fd, const file_start *start);

/* The name that an open file has, or last had. "" if it cannot be told. */
void path_of_open_file(char path[PATH_MAX], int fd);

#endif
