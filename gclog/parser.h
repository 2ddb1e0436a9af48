/* Reads HotSpot's GC logs, in constant memory. It does no I/O, and no input makes it fail. */
#ifndef GCLOG_PARSER_H
#define GCLOG_PARSER_H

#include "gclog/event.h"

#include <stddef.h>

typedef struct gc_parser gc_parser;

/* Null if memory is short. */
gc_parser *gc_parser_create(gc_listener listener);
void gc_parser_free(gc_parser *self);

void gc_parser_feed(gc_parser *self, const void *bytes, size_t size);

/* After each file of a log, in the order of time, and then once. */
void gc_parser_end_file(gc_parser *self);
void gc_parser_finish(gc_parser *self);

/* Whether a JVM has named itself or its collector. */
bool gc_parser_has_seen_start(const gc_parser *self);

#endif
