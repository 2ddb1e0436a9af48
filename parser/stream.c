#include "parser/stream.h"

#include "base/os/clock.h"
#include "format/graph_decoder.h"
#include "format/record.h"
#include "format/sorted/chain_reader.h"
#include "format/values.h"
#include "parser/foreign.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

hl_parser *hl_parser_create(void) {
    hl_parser *parser = calloc(1, sizeof *parser);
    if (!parser) return NULL;
    parser->first_selected = 1;
    parser->last_selected = UINT32_MAX;
    parser->layers.fd = -1;
    parser->zstd = ZSTD_createDCtx();
    if (parser->zstd) return parser;
    free(parser);
    return NULL;
}

void hl_parser_free(hl_parser *parser) {
    if (!parser) return;
    hub_free(&parser->listeners);
    catalog_free(&parser->known);
    chain_clear(&parser->layers);
    ZSTD_freeDCtx(parser->zstd);
    buffer_free(&parser->stored);
    buffer_free(&parser->raw);
    free(parser);
}

hl_status hl_parser_add_listener(hl_parser *parser, const hl_listener *listener) {
    return parser->started ? HL_INVALID : hub_add(&parser->listeners, listener);
}

hl_status hl_parser_select(hl_parser *parser, uint32_t first, uint32_t last) {
    if (parser->started || first == 0 || (first > last && first != HL_LAST_DUMP)) return HL_INVALID;
    parser->first_selected = first;
    parser->last_selected = last;
    return HL_OK;
}

const hl_error *hl_parser_error(const hl_parser *parser) {
    return &parser->error;
}

uint32_t hl_parser_dump_count(const hl_parser *parser) {
    return parser->finished_dumps;
}

bool stream_take_file_header(hl_parser *parser, const uint8_t *bytes, size_t size) {
    if (size < FILE_HEADER_SIZE ? !file_header_may_match(bytes, size) : !file_header_resembles(bytes)) {
        return fail(&parser->error, HL_WRONG_KIND, "this is not a heaplapse recording%s",
                    foreign_file_hint(bytes, size));
    }
    if (size < FILE_HEADER_SIZE) {
        return fail(&parser->error, HL_TRUNCATED, "%s",
                    size == 0 ? "the file is empty" : "the file ends in its header");
    }
    if (!(parser->major = file_header_check(bytes, &parser->error))) return false;
    parser->offset = FILE_HEADER_SIZE;
    return true;
}

static bool is_in_place(const hl_parser *parser, const section_header *header) {
    bool in_dump = parser->open_dump != 0;
    bool is_later = parser->major == 1 ? header->dump == parser->last_dump + 1
                                       : header->dump > parser->last_dump && header->dump < UINT32_MAX;
    bool names_next_dump = in_dump ? header->dump == parser->open_dump : is_later;
    if (header->sequence != parser->sequence) return false;
    if (parser->offset == FILE_HEADER_SIZE && header->kind != SECTION_CATALOG) return false;
    switch (header->kind) {
    case SECTION_CATALOG: return header->dump == 0;
    case SECTION_DUMP_BEGIN: return !in_dump && names_next_dump;
    case SECTION_GRAPH:
    case SECTION_VALUES:
    case SECTION_DUMP_RECORDS:
    case SECTION_DUMP_END: return in_dump && names_next_dump;
    case SECTION_CALLS:
    case SECTION_DUMP_ABANDONED: return names_next_dump;
    case SECTION_END: return !in_dump && header->dump == 0;
    default: return !section_is_sorted(header) || (parser->major > 1 && in_dump && names_next_dump);
    }
}

static bool is_known_kind(const section_header *header) {
    return header->kind >= SECTION_CATALOG && header->kind <= SECTION_GRAPH_END;
}

bool stream_take_header(hl_parser *parser, const uint8_t *bytes, section_header *header) {
    if (parser->ended) {
        stream_take_end(parser, true, false);
        return false;
    }
    if (!section_header_read(bytes, header, &parser->error)) return false;
    if (!is_in_place(parser, header)) {
        return fail(&parser->error, HL_DAMAGED, "a section is missing, repeated or out of order");
    }
    return is_known_kind(header) || !(header->flags & SECTION_REQUIRED) ||
           fail(&parser->error, HL_UNSUPPORTED,
                "a section of kind %u needs a later reader; upgrade heaplapse", header->kind);
}

static bool holds_contents(const section_header *header) {
    return header->kind == SECTION_GRAPH || header->kind == SECTION_DUMP_RECORDS ||
           header->kind >= SECTION_CALLS;
}

bool stream_needs_contents(const hl_parser *parser, const section_header *header) {
    if (parser->index_section) return !holds_contents(header);
    return header->dump == 0 ||
           (header->dump >= parser->first_selected && header->dump <= parser->last_selected &&
            header->dump > parser->told_dumps &&
            (!parser->selects || parser->selects(parser->selects_context, header->dump)));
}

bool section_is_wanted(const section_header *header, const hub *listeners) {
    switch (header->kind) {
    case SECTION_OBJECTS:
    case SECTION_POINTERS:
    case SECTION_EDITS: return false;
    case SECTION_GRAPH_END:
    case SECTION_GRAPH: return hub_wants_graph(listeners);
    case SECTION_CALLS: return hub_wants_calls(listeners);
    case SECTION_VALUES: return hub_wants_values(listeners);
    default: return is_known_kind(header);
    }
}

static bool is_muted(const hl_parser *parser, const section_header *header) {
    return parser->muted && header->kind != SECTION_CATALOG && header->kind != SECTION_DUMP_ABANDONED;
}

bool section_decode(const section_header *header, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *raw,
                    catalog *known, const hub *listeners, hl_error *error) {
    if (!section_check(header, stored, error) || !section_unpack(header, stored, zstd, raw, error))
        return false;
    cursor contents = cursor_over(raw->bytes, raw->size);
    if (header->kind == SECTION_GRAPH) return graph_decode(contents, known, listeners, error);
    if (header->kind == SECTION_VALUES) return values_decode(contents, known, listeners, error);
    return records_decode(header, contents, known, listeners, error);
}

static bool decode(hl_parser *parser, const section_header *header, const uint8_t *stored) {
    if (is_muted(parser, header) || !section_is_wanted(header, &parser->listeners))
        return section_check(header, stored, &parser->error);
    if (header->kind == SECTION_GRAPH_END)
        return section_check(header, stored, &parser->error) &&
               chain_play(&parser->layers, &parser->known, &parser->listeners, &parser->error);
    return section_decode(header, stored, parser->zstd, &parser->raw, &parser->known, &parser->listeners,
                          &parser->error);
}

bool stream_take_section(hl_parser *parser, const section_header *header, const uint8_t *stored) {
    bool is_needed = stream_needs_contents(parser, header);
    if (hub_wants_graph(&parser->listeners) &&
        !chain_note(&parser->layers, header, parser->offset, stored, &parser->error))
        return false;
    if (is_needed && !decode(parser, header, stored)) return false;
    if (parser->index_section && !is_muted(parser, header) &&
        !parser->index_section(parser->index_context, header, parser->offset, is_needed ? stored : NULL))
        return fail_memory(&parser->error);
    parser->offset += SECTION_HEADER_SIZE + header->stored_size;
    parser->sequence++;
    parser->ended = header->kind == SECTION_END;
    if (header->kind == SECTION_DUMP_BEGIN) parser->open_dump = header->dump;
    if (header->kind == SECTION_DUMP_END) {
        parser->last_dump = header->dump;
        parser->finished_dumps += header->dump > parser->told_dumps;
    }
    if (header->kind == SECTION_DUMP_END || header->kind == SECTION_DUMP_ABANDONED) {
        parser->open_dump = 0;
        parser->muted = false;
    }
    return true;
}

bool stream_resume(hl_parser *parser, int fd) {
    hl_dump_abandoned cut = {parser->open_dump, unix_ms(), 0, "the file was replaced while it was read"};
    bool was_told = cut.number != 0 && !parser->muted &&
                    stream_needs_contents(parser, &(section_header){.dump = cut.number});
    parser->error = (hl_error){0};
    if (parser->last_dump > parser->told_dumps) parser->told_dumps = parser->last_dump;
    parser->known.is_reread |= parser->sequence > 0;
    parser->offset = parser->sequence = parser->last_dump = parser->open_dump = 0;
    parser->muted = parser->has_fed_header = false;
    parser->stored.size = 0;
    chain_clear(&parser->layers);
    parser->layers.fd = fd;
    return !was_told || hub_dump_abandoned(&parser->listeners, &cut) ||
           fail(&parser->error, HL_STOPPED, "a listener stopped");
}

void stream_take_end(hl_parser *parser, bool has_leftover, bool is_being_written) {
    if (parser->ended) {
        if (has_leftover)
            error_set(&parser->error, HL_DAMAGED, "other data follows the end of the recording");
        return;
    }
    error_set(
        &parser->error, HL_TRUNCATED, "%s, with %u whole dump%s%s",
        is_being_written ? "the file is still being recorded" : "the file ends early", parser->finished_dumps,
        parser->finished_dumps == 1 ? "" : "s",
        is_being_written
            ? " so far"
            : ": its JVM was killed or ran out of memory, its disk was full, or this copy is cut short");
}

void error_place(hl_error *error, uint64_t offset) {
    error->offset = offset;
    if (error->status == HL_DAMAGED || error->status == HL_OVER_LIMIT || error->status == HL_UNSUPPORTED) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length, " (at byte %" PRIu64 ")", offset);
    }
}

hl_status stream_result(hl_parser *parser) {
    if (parser->error.status != HL_OK) error_place(&parser->error, parser->offset);
    return parser->error.status;
}
