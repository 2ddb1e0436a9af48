/* Cuts bytes that arrive in any split into headers and sections. */
#include "parser/stream.h"

static size_t size_of_next_piece(const hl_parser *parser) {
    if (parser->offset == 0) return FILE_PROBE_SIZE;
    return parser->has_fed_header ? parser->fed_header.stored_size : SECTION_HEADER_SIZE;
}

static bool take_piece(hl_parser *parser, const uint8_t *piece) {
    if (parser->offset == 0) return stream_take_file_header(parser, piece, FILE_PROBE_SIZE);
    parser->has_fed_header = !parser->has_fed_header;
    return parser->has_fed_header ? stream_take_header(parser, piece, &parser->fed_header)
                                  : stream_take_section(parser, &parser->fed_header, piece);
}

static bool take_bytes(hl_parser *parser, const uint8_t *bytes, size_t size) {
    buffer *partial = &parser->stored;
    for (;;) {
        size_t missing = size_of_next_piece(parser) - partial->size;
        size_t taken = missing < size ? missing : size;
        bool is_split = partial->size > 0 || taken < missing;
        if (is_split) buffer_put(partial, bytes, taken);
        if (partial->failed) return fail_memory(&parser->error);
        if (taken < missing) return true;
        if (!take_piece(parser, is_split ? partial->bytes : bytes)) return false;
        partial->size = 0;
        bytes += taken;
        size -= taken;
    }
}

hl_status hl_parser_feed(hl_parser *parser, const void *bytes, size_t size) {
    if (parser->error.status != HL_OK || size == 0) return parser->error.status;
    parser->started = true;
    if (parser->first_selected == HL_LAST_DUMP) {
        error_set(&parser->error, HL_INVALID, "HL_LAST_DUMP needs hl_parser_read_file or hl_parser_read_fd");
    } else {
        take_bytes(parser, bytes, size);
    }
    return stream_result(parser);
}

hl_status hl_parser_finish(hl_parser *parser) {
    if (parser->error.status != HL_OK) return parser->error.status;
    if (parser->offset == 0) {
        stream_take_file_header(parser, parser->stored.bytes, parser->stored.size);
    } else {
        stream_take_end(parser, parser->stored.size > 0, false);
    }
    return stream_result(parser);
}
