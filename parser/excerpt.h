/* Copies some of a recording's dumps, with their numbers, ids and births. What is new, and what has died, is
 * told afresh from one copied dump to the next. */
#ifndef PARSER_EXCERPT_H
#define PARSER_EXCERPT_H

#include "format/writer.h"
#include "parser/birth_log.h"

typedef struct listed_dump {
    uint64_t time_ms;
    uint32_t number;
    bool is_labelled;
    bool is_copied; /* the caller's choice */
} listed_dump;

/* Set the first group and zero the rest. */
typedef struct excerpt {
    int fd;
    uint32_t last_dump;             /* none after it is read */
    bool (*goes_on)(void *context); /* asked after each dump; or null */
    void *context;

    ARRAY(listed_dump) dumps;
    birth_log births;
} excerpt;

/* Lists the dumps and learns the births. The file may end early. */
bool excerpt_survey(excerpt *self, hl_error *error);

/* The writer is a new, sorted one, and gets no recording_end. With `has_interludes`, it also gets the
 * collections and the calls around the copied dumps. If the writer's store refuses a dump, that is the error.
 */
bool excerpt_copy(const excerpt *self, hl_writer *to, bool has_interludes, hl_error *error);

void excerpt_free(excerpt *self);

#endif
