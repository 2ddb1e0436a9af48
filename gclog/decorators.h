/* The brackets before a message of unified logging. */
#ifndef GCLOG_DECORATORS_H
#define GCLOG_DECORATORS_H

#include "gclog/event.h"

typedef struct decorators {
    const char *start;
    const char *message;
    gc_stamp stamp;
    bool is_detail; /* its level is debug or trace, at which no event is logged */
} decorators;

/* The first in the text, after whatever a container or the program has put before them. */
bool decorators_find(const char *text, decorators *found);

static inline bool stamp_is_known(gc_stamp stamp) {
    return !isnan(stamp.uptime) || !isnan(stamp.wall);
}

#endif
