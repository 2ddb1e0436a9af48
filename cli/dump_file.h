/* Opens the file that a command is to read: a recording, or HPROF, which becomes one in a temporary file. */
#ifndef CLI_DUMP_FILE_H
#define CLI_DUMP_FILE_H

#include "base/text/error.h"

enum {
    OPEN_REREADABLE = 1,  /* a pipe is saved first */
    OPEN_WITH_VALUES = 2, /* those of HPROF; they take time */
    OPEN_UNCONVERTED = 4
};

typedef struct dump_file {
    int fd;
    bool is_converted; /* then it has been said if the file is cut short */
} dump_file;

/* The path may be -. */
bool dump_file_open(dump_file *file, const char *path, unsigned ways, hl_error *error);

/* For messages. */
const char *dump_file_name(const char *path);

#endif
