/* Files that are known only by their descriptors. */
#ifndef BASE_OS_TEMPORARY_FILE_H
#define BASE_OS_TEMPORARY_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* $TMPDIR, or /var/tmp, which unlike /tmp is seldom in memory. */
const char *temporary_folder(void);

/* An empty file there that has no name, or -1 and errno. */
int temporary_file(void);

/* A name under which an open file can be opened again, with a position of its own, even once it is renamed or
 * removed. */
typedef struct fd_path {
    char text[32];
} fd_path;
fd_path path_of_fd(int fd);

/* False and errno. */
bool write_whole(int fd, const void *bytes, size_t size);

#endif
