/* Reads a file that may be compressed. */
#ifndef CLI_UNPACKED_FILE_H
#define CLI_UNPACKED_FILE_H

#include "base/text/error.h"

#include <stdio.h>

/* The contents of a plain file, a gzip file, or the first entry of a zip file, whatever it is called. Null on
 * failure. A damaged file gives a read error, and one that is cut short just ends. It takes over `file`. */
FILE *open_unpacked(FILE *file);

#endif
