/* The bracketed records of JDK 8's -XX:+PrintGC and -XX:+PrintGCDetails. A record may run over several lines,
 * with other threads' records in its middle. */
#ifndef GCLOG_LEGACY_H
#define GCLOG_LEGACY_H

#include "gclog/sequence.h"

typedef enum bracket_role {
    BRACKET_OTHER,      /* it ends with its line, closed or not */
    BRACKET_GENERATION, /* it ends with a duration, on whichever line */
    BRACKET_EVENT
} bracket_role;

typedef struct bracket {
    bracket_role role;
    bool may_enclose; /* a remark of CMS, which can run a young collection */
    bool stamps_end;
    gc_stamp stamp;
    gc_event event;
} bracket;

enum { MOST_BRACKETS = 12 };

typedef struct legacy_reader {
    sequence *out;
    bracket open[MOST_BRACKETS];
    size_t depth;
    bool is_rotated;      /* the header that follows is not a start */
    bool has_start_lines; /* Shenandoah's records are then stamped at their end */
    bool has_lost_record; /* one was never closed; the caller clears this */
} legacy_reader;

/* Whether the line was of use, or part of a record. */
bool legacy_read(legacy_reader *self, const char *line);

/* Whether a record or a JVM's header begins in the line. */
bool legacy_has_opening(const char *line);

/* Whether the line stops in the midst of a record or a header. */
bool legacy_is_cut(const char *line);

/* Drops a record that is still open. */
void legacy_end(legacy_reader *self);

#endif
