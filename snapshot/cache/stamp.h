/* Tells that a file is unchanged without reading it. A stamp is of its inode, its size and its two times, one
 * of which no program can set. It is of this boot too, since a crash may lose what was written and keep the
 * times. */
#ifndef SNAPSHOT_CACHE_STAMP_H
#define SNAPSHOT_CACHE_STAMP_H

#include "snapshot/cache/hash.h"

/* Smaller files are read each time, which is as quick as keeping a stamp. */
enum { LEAST_STAMPED_BYTES = 4 << 20 };

typedef struct file_stamp {
    hash128 value;
    bool is_settled; /* the clock has moved on since its last change, so the next will show */
} file_stamp;

file_stamp stamp_of(int fd);

#endif
