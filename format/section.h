/* The file's header and its checksummed sections. README.md has the byte tables. */
#ifndef FORMAT_SECTION_H
#define FORMAT_SECTION_H

#include "base/containers/buffer.h"
#include "base/text/error.h"

#include <zstd.h>

enum {
    FORMAT_MAJOR = 2,
    FILE_HEADER_SIZE = 28,
    SECTION_HEADER_SIZE = 36,
    SECTION_MAX_RAW = 16 << 20,
    SECTION_MAX_STORED = 17 << 20
};

typedef enum section_kind {
    SECTION_CATALOG = 1,
    SECTION_DUMP_BEGIN = 2,
    SECTION_GRAPH = 3,
    SECTION_DUMP_RECORDS = 4,
    SECTION_DUMP_END = 5,
    SECTION_DUMP_ABANDONED = 6,
    SECTION_END = 7,
    SECTION_CALLS = 8,
    SECTION_VALUES = 9,
    SECTION_OBJECTS = 10,
    SECTION_POINTERS = 11,
    SECTION_EDITS = 12,
    SECTION_GRAPH_END = 13
} section_kind;

enum { SECTION_REQUIRED = 1, SECTION_OF_CHANGES = 2 };

typedef struct section_header {
    uint16_t kind;
    uint16_t flags;
    uint32_t sequence;
    uint32_t dump;
    uint32_t stored_size;
    uint32_t raw_size;
    uint32_t stored_crc;
} section_header;

static inline bool section_is_sorted(const section_header *header) {
    return header->kind >= SECTION_OBJECTS && header->kind <= SECTION_GRAPH_END;
}

void file_header_put(buffer *out, unsigned major);

/* Whether a file that starts with these bytes, however few, may be a recording. */
bool file_header_may_match(const uint8_t *bytes, size_t size);

/* True also if damage has changed a few of its FILE_HEADER_SIZE bytes. */
bool file_header_resembles(const uint8_t *bytes);
/* The major version, or 0 with the error set. */
unsigned file_header_check(const uint8_t *bytes, hl_error *error);

bool section_header_read(const uint8_t *bytes, section_header *header, hl_error *error);

/* Changes the sequence number of a header that section_put has made, and returns that header. */
section_header section_renumber(uint8_t *bytes, uint32_t sequence);

/* Appends the header, with its sizes and checksums filled in, and the parts as one zstd frame.
 * Each part gets entropy tables of its own. */
bool section_put(buffer *out, ZSTD_CCtx *zstd, section_header header, const buffer *parts, size_t part_count,
                 hl_error *error);

bool section_check(const section_header *header, const uint8_t *stored, hl_error *error);
bool section_unpack(const section_header *header, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *raw,
                    hl_error *error);

#endif
