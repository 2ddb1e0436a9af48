/* Finds the recording to watch, and the next one when its JVM has been restarted. */
#ifndef CLI_WATCH_LOOKOUT_H
#define CLI_WATCH_LOOKOUT_H

#include "base/text/error.h"

#include <limits.h>
#include <sys/stat.h>

/* Zeroed to begin with. */
typedef struct lookout {
    char folder[PATH_MAX];
    char named[PATH_MAX]; /* the file that was asked for, or "" */
    char path[PATH_MAX];  /* "" until a folder has a recording */
    bool takes_any;       /* of the folder's recordings; otherwise only one of the same program */
    char program[256];    /* the caller keeps it up to date */

    struct stat seen; /* zeroed while there is no such file */
    bool is_being_written;
    time_t last_written;
} lookout;

/* A file or a folder. Neither need exist yet. */
void lookout_open(lookout *self, const char *path);

/* Whether the file is another, or has changed, since the last look. */
bool lookout_has_news(lookout *self);

#endif
