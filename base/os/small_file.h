/* Files that are read whole, such as those in /proc and /sys. */
#ifndef BASE_OS_SMALL_FILE_H
#define BASE_OS_SMALL_FILE_H

#include "base/containers/buffer.h"

/* Replaces the buffer's contents and returns them with a NUL after. Null and errno on failure. */
char *small_file_read(buffer *contents, const char *folder, const char *name);

/* What follows `key` and blanks on the first line that starts with it, or null. */
const char *line_value(const char *text, const char *key);

/* The number there, or `otherwise`. */
uint64_t line_number(const char *text, const char *key, uint64_t otherwise);

#endif
