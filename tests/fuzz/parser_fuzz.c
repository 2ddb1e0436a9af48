/* libFuzzer target. The first byte chooses how the rest is read: as a file, or as the contents of sections,
 * which then get true checksums so that the decoders behind them are reached. */
#include "analysis/histogram/histogram.h"
#include "analysis/verify/verify.h"
#include "base/containers/cursor.h"
#include "format/writer.h"
#include "snapshot/source/summary.h"

#include <heaplapse/heaplapse.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { AS_SECTIONS = 1, FROM_FILE = 2, LAST_DUMP_ONLY = 4, WITH_ANALYSES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each is a varint with its flags above 7 bits of kind, a varint length and that many bytes. */
static void frame_sections(buffer *file, cursor in) {
    static ZSTD_CCtx *zstd;
    if (!zstd) zstd = ZSTD_createCCtx();
    file_header_put(file, FORMAT_MAJOR);
    uint32_t dump = 1;
    for (uint32_t sequence = 0; cursor_left(&in) > 0; sequence++) {
        uint64_t head = cursor_varint(&in);
        uint16_t kind = head & 0x7f;
        cursor raw = cursor_slice(&in);
        bool in_dump = kind != SECTION_CATALOG && kind != SECTION_END;
        section_header header = {
            .kind = kind, .flags = (uint16_t)(head >> 7), .sequence = sequence, .dump = in_dump ? dump : 0};
        section_put(file, zstd, header, &(buffer){.bytes = (uint8_t *)raw.at, .size = cursor_left(&raw)}, 1,
                    &(hl_error){0});
        dump += kind == SECTION_DUMP_END;
    }
}

static int discard(void *context, const void *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
    return 0;
}

static bool may_hold(void *context, uint64_t bytes) {
    (void)context, (void)bytes;
    return true;
}

static hl_flow touch_field(void *context, const hl_pointer *event) {
    if (event->field) *(size_t *)context += strlen(event->field->name) + strlen(event->field->type);
    return HL_CONTINUE;
}

static void parse(hl_parser *parser, const buffer *file, uint8_t mode) {
    if (mode & FROM_FILE) {
        int fd = memfd_create("input", 0);
        if (write(fd, file->bytes, file->size) == (ssize_t)file->size) hl_parser_read_fd(parser, fd, 0);
        close(fd);
        return;
    }
    size_t piece = (size_t)1 << (mode >> 4);
    for (size_t at = 0; at < file->size; at += piece) {
        hl_parser_feed(parser, file->bytes + at, piece < file->size - at ? piece : file->size - at);
    }
    hl_parser_finish(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    uint8_t mode = data[0];
    buffer file = {0};
    if (mode & AS_SECTIONS) {
        frame_sections(&file, cursor_over(data + 1, size - 1));
    } else {
        buffer_put(&file, data + 1, size - 1);
    }
    size_t touched = 0;
    summary recording = {0};
    histogram classes = {0};
    verifier checker = {0};
    hl_writer *writer =
        mode & AS_SECTIONS
            ? writer_create_sorted((output_store){discard, NULL, -1, NULL, may_hold, UINT64_MAX})
            : hl_writer_create(discard, NULL);
    const hl_listener listeners[] = {
        {.struct_size = sizeof(hl_listener), .context = &touched, .ptr = touch_field},
        summary_listener(&recording),
        histogram_listener(&classes),
        mode & WITH_ANALYSES ? verifier_listener(&checker) : *hl_writer_listener(writer)};
    hl_parser *parser = hl_parser_create();
    for (size_t i = 0; i < COUNT_OF(listeners); i++) hl_parser_add_listener(parser, &listeners[i]);
    if (mode & LAST_DUMP_ONLY) hl_parser_select(parser, HL_LAST_DUMP, HL_LAST_DUMP);
    parse(parser, &file, mode);
    histogram_sort(&classes, BY_GROWTH);

    hl_parser_free(parser);
    hl_writer_free(writer);
    verifier_free(&checker);
    histogram_free(&classes);
    summary_free(&recording);
    buffer_free(&file);
    return 0;
}
