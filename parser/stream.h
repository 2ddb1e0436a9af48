/* The parser's core: takes a file's sections in order, however they were obtained. */
#ifndef PARSER_STREAM_H
#define PARSER_STREAM_H

#include "format/catalog.h"
#include "format/events/hub.h"
#include "format/sorted/chain.h"
#include "parser/input_file.h"

#include <heaplapse/parser.h>

/* Enough of a file's start to tell what else it is. */
enum { FILE_PROBE_SIZE = FILE_HEADER_SIZE };

struct hl_parser {
    hub listeners;
    hl_error error;
    uint32_t first_selected;
    uint32_t last_selected;
    bool started;

    /* With this set, only the dumps that it accepts are selected. */
    bool (*selects)(const void *context, uint32_t dump);
    const void *selects_context;

    /* With this set, the sections that hold a dump's contents are passed over. It hears of each section once
     * that has been taken, unless its dump never finishes. `stored` is null for one that was passed over.
     * False if memory is short. */
    bool (*index_section)(void *context, const section_header *header, uint64_t offset,
                          const uint8_t *stored);
    void *index_context;
    wait_check while_waiting;

    uint64_t offset; /* of the header that is next, or whose section is being taken */
    uint32_t sequence;
    unsigned major;
    uint32_t finished_dumps;
    uint32_t last_dump;  /* that this file has finished */
    uint32_t told_dumps; /* the last number that a file before this one had */
    uint32_t open_dump;  /* or 0 */
    bool muted;          /* the dump under way is known never to finish */
    bool ended;

    catalog known;
    chain layers;
    ZSTD_DCtx *zstd;
    buffer stored;
    buffer raw;

    section_header fed_header;
    bool has_fed_header;
};

/* Takes up to FILE_PROBE_SIZE bytes; fewer means that the file has no more. */
bool stream_take_file_header(hl_parser *parser, const uint8_t *bytes, size_t size);
bool stream_take_header(hl_parser *parser, const uint8_t *bytes, section_header *header);

/* If not, stream_take_section may be given null. */
bool stream_needs_contents(const hl_parser *parser, const section_header *header);
bool stream_take_section(hl_parser *parser, const section_header *header, const uint8_t *stored);

/* The bytes that follow are of a file that has replaced this one, from its start. Listeners hear of nothing
 * twice. It clears the error. `fd` is as for a chain. */
bool stream_resume(hl_parser *parser, int fd);

/* Checks a section that is not sorted, and notifies the listeners of what it holds. Only a catalog section
 * changes the catalog.
 */
bool section_decode(const section_header *header, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *raw,
                    catalog *known, const hub *listeners, hl_error *error);

/* Whether any of them asks for what such a section holds. */
bool section_is_wanted(const section_header *header, const hub *listeners);

/* Adds the place in the file to an error that has one. */
void error_place(hl_error *error, uint64_t offset);

/* Sets the error for input that stops here, unless the recording was closed and nothing is left over. */
void stream_take_end(hl_parser *parser, bool has_leftover, bool is_being_written);

/* Completes the error with its place, once, and returns its status. */
hl_status stream_result(hl_parser *parser);

#endif
