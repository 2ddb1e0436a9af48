/* Reads a whole file, looking ahead over its headers so that listeners hear only of whole dumps. */
#include "parser/read.h"

#include "base/os/clock.h"
#include "parser/input_file.h"
#include "parser/stream.h"
#include "parser/successor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Moves past a section that is all there. Faults are left for the reading itself to report. */
static bool pass_section(input_file *input, uint64_t *offset, section_header *header) {
    uint8_t bytes[SECTION_HEADER_SIZE];
    hl_error ignored = {0};
    if (input_file_read(input, *offset, bytes, sizeof bytes) < sizeof bytes) return false;
    if (!section_header_read(bytes, header, &ignored)) return false;
    *offset += SECTION_HEADER_SIZE + header->stored_size;
    return input_file_read(input, *offset - 1, bytes, 1) == 1;
}

static bool dump_finishes(input_file *input, uint64_t offset) {
    section_header header;
    for (bool is_first = true; pass_section(input, &offset, &header); is_first = false) {
        if (header.kind == SECTION_DUMP_END) return true;
        if (header.kind == SECTION_DUMP_ABANDONED || (header.kind == SECTION_DUMP_BEGIN && !is_first)) break;
    }
    return false;
}

static uint32_t last_finished_dump(input_file *input) {
    uint32_t last = 0;
    section_header header;
    for (uint64_t offset = FILE_HEADER_SIZE; pass_section(input, &offset, &header);) {
        if (header.kind == SECTION_DUMP_END) last = header.dump;
    }
    return last;
}

static bool read_section(hl_parser *parser, input_file *input) {
    uint8_t bytes[SECTION_HEADER_SIZE];
    size_t got = input_file_read(input, parser->offset, bytes, sizeof bytes);
    if (got < sizeof bytes) {
        stream_take_end(parser, got > 0, file_is_being_written(input->fd));
        return false;
    }
    section_header header;
    if (!stream_take_header(parser, bytes, &header)) return false;

    bool is_needed = stream_needs_contents(parser, &header);
    if (is_needed && header.kind == SECTION_DUMP_BEGIN) {
        uint64_t needed = chain_first_offset(&parser->layers);
        input_file_release(input, needed < parser->offset ? needed : parser->offset);
        parser->muted = !dump_finishes(input, parser->offset);
    }
    /* Of a section that is not needed, the last byte shows that it is all there. */
    size_t size = is_needed ? header.stored_size : 1;
    if (!buffer_reserve(&parser->stored, size + 1)) return fail_memory(&parser->error);
    uint64_t end = parser->offset + SECTION_HEADER_SIZE + header.stored_size;
    /* A dump that has finished only since it was looked ahead to has not been told, so the reading ends
     * before it. */
    if (input_file_read(input, end - size, parser->stored.bytes, size) < size ||
        (parser->muted && header.kind == SECTION_DUMP_END)) {
        stream_take_end(parser, true, file_is_being_written(input->fd));
        return false;
    }
    return stream_take_section(parser, &header, parser->stored.bytes);
}

/* It learns how the file begins as soon as it can, since the file may be truncated later. */
static void read_all(hl_parser *parser, input_file *input, file_start *start) {
    uint8_t probe[FILE_PROBE_SIZE];
    if (!stream_take_file_header(parser, probe, input_file_read(input, 0, probe, sizeof probe))) return;
    if (parser->first_selected == HL_LAST_DUMP)
        parser->first_selected = parser->last_selected = last_finished_dump(input);
    while (read_section(parser, input)) {
        if (start->bytes[0] == 0 && parser->sequence == 1) *start = file_start_of(input->fd);
    }
}

/* An agent notices a truncation only between dumps. */
/* False if the wait was ended. */
static bool await_successor(const hl_parser *parser, input_file *input, const file_start *start) {
    const int fd = input->fd;
    for (struct stat file; file_is_being_written(fd) && fstat(fd, &file) == 0;) {
        bool is_cut = (uint64_t)file.st_size < parser->offset ||
                      memcmp(file_start_of(fd).bytes, start->bytes, sizeof start->bytes) != 0;
        if (!is_cut || start->bytes[0] == 0) break;
        if (!input_file_wait(input)) return false;
    }
    return true;
}

static void read_with_successors(hl_parser *parser, input_file *input, const char *path) {
    file_start start = {{0}};
    const int borrowed = input->fd;
    read_all(parser, input, &start);
    while (input->follow && !parser->ended && parser->error.status != HL_STOPPED &&
           parser->error.status != HL_NO_MEMORY) {
        if (!await_successor(parser, input, &start)) break;
        int next = open_successor(path, input->fd, &start);
        if (next < 0) break;
        if (input->fd != borrowed) close(input->fd);
        input->fd = next;
        if (stream_resume(parser, next)) read_all(parser, input, &start);
    }
    if (input->fd != borrowed) close(input->fd);
}

hl_status parser_read_named(hl_parser *parser, int fd, const char *path, unsigned flags) {
    if (parser->error.status != HL_OK) return parser->error.status;
    input_file input;
    if (parser->started) {
        error_set(&parser->error, HL_INVALID, "a parser reads one recording; create another");
    } else if (input_file_open(&input, fd, flags & HL_READ_FOLLOW, &parser->error)) {
        input.check = parser->while_waiting;
        parser->started = true;
        parser->layers.fd = input.spool >= 0 ? input.spool : fd;
        read_with_successors(parser, &input, path);
        input_file_close(&input);
    }
    return stream_result(parser);
}

hl_status hl_parser_read_fd(hl_parser *parser, int fd, unsigned flags) {
    char path[PATH_MAX] = "";
    if (flags & HL_READ_FOLLOW) path_of_open_file(path, fd);
    return parser_read_named(parser, fd, path, flags);
}

hl_status hl_parser_read_file(hl_parser *parser, const char *path, unsigned flags) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_set(&parser->error, HL_IO_ERROR, "cannot open the file: %s%s", strerror(errno),
                  errno == EACCES ? "; a recording can be read only by its JVM's user and root" : "");
        return parser->error.status;
    }
    hl_status status = parser_read_named(parser, fd, path, flags);
    close(fd);
    return status;
}
