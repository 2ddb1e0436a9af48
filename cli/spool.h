/* Copies what can be read only once to an unnamed temporary file. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include <stdio.h>

/* Each closes what it is given, and returns the copy, or -1 and errno. */
int spool(int fd);
int spool_stream(FILE *file);

#endif
