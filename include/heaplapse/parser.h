/* The streaming parser. One parser reads one recording, on one thread at a time. */
#ifndef HEAPLAPSE_PARSER_H
#define HEAPLAPSE_PARSER_H

#include <heaplapse/listener.h>

typedef struct hl_parser hl_parser;

/* Null if memory is short. */
HL_API hl_parser *hl_parser_create(void);
HL_API void hl_parser_free(hl_parser *parser);

/* Copies the listener. Each event goes to the listeners in the order in which they were added.
 * Call it before the first byte. */
HL_API hl_status hl_parser_add_listener(hl_parser *parser, const hl_listener *listener);

/* Limits events to dumps first..last. The objects of other dumps are not decoded; their classes are.
 * With hl_parser_read_*, first == HL_LAST_DUMP means the last whole dump. Call it before the first byte. */
#define HL_LAST_DUMP UINT32_MAX
HL_API hl_status hl_parser_select(hl_parser *parser, uint32_t first, uint32_t last);

/* Takes the next bytes, in any split, and notifies as soon as it can: a dump that has begun may still be
 * abandoned or cut short. Any status but HL_OK is final, and later calls repeat it. */
HL_API hl_status hl_parser_feed(hl_parser *parser, const void *bytes, size_t size);

/* Says that no bytes follow. HL_TRUNCATED unless the recording was closed. */
HL_API hl_status hl_parser_finish(hl_parser *parser);

enum {
    HL_READ_FOLLOW = 1 /* at the end of a file, wait for more while an agent is writing it */
};

/* Read a file or pipe in place of feed and finish. They look ahead, so listeners hear only of whole dumps.
 * A pipe passes through an unnamed file in $TMPDIR. The descriptor is borrowed; a file is read from its
 * start. */
HL_API hl_status hl_parser_read_file(hl_parser *parser, const char *path, unsigned flags);
HL_API hl_status hl_parser_read_fd(hl_parser *parser, int fd, unsigned flags);

/* Borrowed, and never null. */
HL_API const hl_error *hl_parser_error(const hl_parser *parser);

/* Whole dumps passed so far, selected or not. */
HL_API uint32_t hl_parser_dump_count(const hl_parser *parser);

#endif
