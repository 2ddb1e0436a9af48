/* From JDK 21 a JVM writes a heap's objects to files named NAME.p0, NAME.p1 and so on, and appends those to
 * NAME at the end. One that is killed leaves them apart, each cut anywhere. */
#ifndef SNAPSHOT_INPUT_SEGMENT_FILES_H
#define SNAPSHOT_INPUT_SEGMENT_FILES_H

#include "base/text/error.h"

#include <limits.h>

/* The path itself, unless it is such a file's and the one that it belongs to is there. */
void main_file_of(const char *path, char main_path[PATH_MAX]);

/* An unnamed file that has the main one and all that belong to it, unpacked. It is -1 if there are none, and
 * with the error set on failure. */
int join_segment_files(const char *main_path, hl_error *error);

#endif
