/* The messages of unified logging, from JDK 9. */
#ifndef GCLOG_UNIFIED_H
#define GCLOG_UNIFIED_H

#include "gclog/sequence.h"

typedef enum message_meaning {
    NOT_GC,    /* nothing in it says that it is the collector's */
    GC_DETAIL, /* of no use here */
    GC_TAKEN,
    GC_BROKEN /* an event that cannot be read, such as a cut one */
} message_meaning;

typedef struct unified_reader {
    sequence *out;
    char causes[2][GC_NAME_BYTES]; /* of the cycle under way, and of a minor one of ZGC's beside it */
    gc_stamp cycle_start;          /* ZGC without generations does not say how long a cycle took */
    double committed;              /* from ZGC's tables, for the end of the cycle */
    double reclaimed;
    bool lacks_duration; /* the latest message names a pause, as at its start or when it is cut */
    const char *end;     /* of what was of use in the latest message that had any */
} unified_reader;

void unified_open(unified_reader *self, sequence *out);
message_meaning unified_read(unified_reader *self, const char *message, gc_stamp stamp);

/* Where the part that is of use ends, without reading it into any log. Null if it has none that is whole. */
const char *unified_end_of(const char *message);

/* Where the message begins in a line that has no decorators, but may have a prefix. Null if it has none. */
const char *unified_find_message(const char *line);

#endif
