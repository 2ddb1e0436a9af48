/* Turns an HPROF file, plain or packed, into a recording. */
#ifndef CLI_HPROF_FILE_H
#define CLI_HPROF_FILE_H

#include "base/text/error.h"

/* By its first byte: that of the text, of gzip or of zip. */
static inline bool may_begin_hprof(char first) {
    return first == 'J' || first == 0x1f || first == 'P';
}

/* For a regular file. */
bool is_hprof(int fd);

/* As hprof_import, to a descriptor. A file that is cut short is a warning, which it says. */
bool convert_hprof(int fd, const char *name, uint32_t max_array, int out, hl_error *error);

#endif
