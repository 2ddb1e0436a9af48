/* Takes a line of the JVM's out of a log shipper's record: JSON, logfmt or quoted CSV. Each shipper has its
 * own name for the field, so it is known by what it holds. Zeroed to begin with. */
#ifndef GCLOG_ENVELOPE_H
#define GCLOG_ENVELOPE_H

#include "gclog/lines.h"

/* A shipper may wrap what a container's runtime has wrapped already. */
enum { MOST_ENVELOPES = 3 };

typedef struct envelope {
    uint64_t field; /* a hash of the name or column that has held the JVM's lines */
    char text[MOST_LINE_BYTES + 1];
} envelope;

/* The text inside, which may be several lines and lasts until the next call. Null if there is none. */
char *envelope_open(envelope *self, const char *line);

#endif
