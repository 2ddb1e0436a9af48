#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

/* Copies a pipe to an unnamed file, so that it can be read again, and closes it. Returns that file, or -1 and
 * errno. */
int spool(int fd);

#endif
