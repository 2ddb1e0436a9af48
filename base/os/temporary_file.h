#ifndef BASE_OS_TEMPORARY_FILE_H
#define BASE_OS_TEMPORARY_FILE_H

/* $TMPDIR, or /var/tmp, which unlike /tmp is seldom in memory. */
const char *temporary_folder(void);

/* An empty file there that has no name, or -1 and errno. */
int temporary_file(void);

#endif
