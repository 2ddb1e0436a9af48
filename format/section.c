#include "format/section.h"

#include "base/containers/crc32.h"

#include <string.h>

enum { SIGNATURE_SIZE = 20, CRC_SIZE = 4, FRAME_PREFIX_SIZE = 8, ZSTD_BLOCK_OVERHEAD = 64 };

/* Both headers are frames that zstd skips, so the whole file is a zstd stream. */
static const uint8_t signature[SIGNATURE_SIZE + 1] = "\x5e\x2a\x4d\x18\x14\0\0\0heaplapse\r\n\x1a";
static const uint8_t section_prefix[FRAME_PREFIX_SIZE + 1] = "\x5d\x2a\x4d\x18\x1c\0\0\0";

static uint8_t *store(uint8_t *at, uint32_t value, int size) {
    for (int i = 0; i < size; i++) *at++ = (uint8_t)(value >> (8 * i));
    return at;
}

static uint32_t load(const uint8_t *at, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++) value |= (uint32_t)at[i] << (8 * i);
    return value;
}

static void seal(uint8_t *header, size_t size) {
    store(header + size - CRC_SIZE, crc32_of(header, size - CRC_SIZE), CRC_SIZE);
}

static bool is_sealed(const uint8_t *header, size_t size) {
    return load(header + size - CRC_SIZE, CRC_SIZE) == crc32_of(header, size - CRC_SIZE);
}

void file_header_put(buffer *out, unsigned major) {
    uint8_t header[FILE_HEADER_SIZE];
    memcpy(header, signature, SIGNATURE_SIZE);
    store(store(header + SIGNATURE_SIZE, major, 2), major == 1 ? 2 : 1, 2);
    seal(header, sizeof header);
    buffer_put(out, header, sizeof header);
}

bool file_header_may_match(const uint8_t *bytes, size_t size) {
    return size == 0 || memcmp(bytes, signature, size < SIGNATURE_SIZE ? size : SIGNATURE_SIZE) == 0;
}

bool file_header_resembles(const uint8_t *bytes) {
    int equal = 0;
    for (int i = 0; i < SIGNATURE_SIZE; i++) equal += bytes[i] == signature[i];
    return equal >= SIGNATURE_SIZE * 3 / 4;
}

unsigned file_header_check(const uint8_t *bytes, hl_error *error) {
    if (!file_header_may_match(bytes, FILE_HEADER_SIZE) || !is_sealed(bytes, FILE_HEADER_SIZE)) {
        return fail(error, HL_DAMAGED,
                    "the file's header is damaged; if it was copied as text, copy it as binary");
    }
    uint32_t major = load(bytes + SIGNATURE_SIZE, 2);
    if (major >= 1 && major <= FORMAT_MAJOR) return major;
    return fail(error, HL_UNSUPPORTED,
                "the file has format version %u and this reader knows 1 to %d; upgrade heaplapse", major,
                FORMAT_MAJOR);
}

bool section_header_read(const uint8_t *bytes, section_header *header, hl_error *error) {
    if (memcmp(bytes, section_prefix, FRAME_PREFIX_SIZE) != 0 || !is_sealed(bytes, SECTION_HEADER_SIZE)) {
        return fail(error, HL_DAMAGED, "a section's header fails its checksum");
    }
    *header = (section_header){.kind = (uint16_t)load(bytes + 8, 2),
                               .flags = (uint16_t)load(bytes + 10, 2),
                               .sequence = load(bytes + 12, 4),
                               .dump = load(bytes + 16, 4),
                               .stored_size = load(bytes + 20, 4),
                               .raw_size = load(bytes + 24, 4),
                               .stored_crc = load(bytes + 28, 4)};
    if (header->raw_size <= SECTION_MAX_RAW && header->stored_size <= SECTION_MAX_STORED) return true;
    return fail(error, HL_OVER_LIMIT, "a section claims %u bytes, stored in %u; the limit is %d MiB",
                header->raw_size, header->stored_size, SECTION_MAX_RAW >> 20);
}

static void store_header(uint8_t *bytes, const section_header *header) {
    memcpy(bytes, section_prefix, FRAME_PREFIX_SIZE);
    uint8_t *at = store(store(bytes + FRAME_PREFIX_SIZE, header->kind, 2), header->flags, 2);
    at = store(store(at, header->sequence, 4), header->dump, 4);
    store(store(store(at, header->stored_size, 4), header->raw_size, 4), header->stored_crc, 4);
    seal(bytes, SECTION_HEADER_SIZE);
}

section_header section_renumber(uint8_t *bytes, uint32_t sequence) {
    section_header header = {0};
    section_header_read(bytes, &header, &(hl_error){0});
    header.sequence = sequence;
    store_header(bytes, &header);
    return header;
}

bool section_put(buffer *out, ZSTD_CCtx *zstd, section_header header, const buffer *parts, size_t part_count,
                 hl_error *error) {
    size_t raw_size = 0;
    for (size_t i = 0; i < part_count; i++) {
        if (parts[i].failed) return fail_memory(error);
        raw_size += parts[i].size;
    }
    if (raw_size > SECTION_MAX_RAW) {
        return fail(error, HL_OVER_LIMIT, "a record takes more than %d MiB", SECTION_MAX_RAW >> 20);
    }
    size_t room = ZSTD_compressBound(raw_size) + ZSTD_BLOCK_OVERHEAD * part_count;
    if (!buffer_reserve(out, SECTION_HEADER_SIZE + room)) return fail_memory(error);

    ZSTD_outBuffer frame = {out->bytes + out->size + SECTION_HEADER_SIZE, room, 0};
    ZSTD_CCtx_reset(zstd, ZSTD_reset_session_only);
    ZSTD_CCtx_setPledgedSrcSize(zstd, raw_size);
    for (size_t i = 0; i < part_count; i++) {
        ZSTD_inBuffer part = {parts[i].bytes, parts[i].size, 0};
        size_t left =
            ZSTD_compressStream2(zstd, &frame, &part, i + 1 < part_count ? ZSTD_e_flush : ZSTD_e_end);
        if (left != 0) return fail(error, HL_NO_MEMORY, "compression failed: %s", ZSTD_getErrorName(left));
    }
    header.raw_size = (uint32_t)raw_size;
    header.stored_size = (uint32_t)frame.pos;
    header.stored_crc = crc32_of(frame.dst, frame.pos);
    store_header(out->bytes + out->size, &header);
    out->size += SECTION_HEADER_SIZE + frame.pos;
    return true;
}

bool section_check(const section_header *header, const uint8_t *stored, hl_error *error) {
    return crc32_of(stored, header->stored_size) == header->stored_crc ||
           fail(error, HL_DAMAGED, "a section's contents fail their checksum");
}

bool section_unpack(const section_header *header, const uint8_t *stored, ZSTD_DCtx *zstd, buffer *raw,
                    hl_error *error) {
    raw->size = 0;
    if (!buffer_reserve(raw, (size_t)header->raw_size + 1)) return fail_memory(error);
    size_t size = ZSTD_decompressDCtx(zstd, raw->bytes, header->raw_size, stored, header->stored_size);
    if (size != header->raw_size) {
        return fail(error, HL_DAMAGED, "a section does not decompress: %s",
                    ZSTD_isError(size) ? ZSTD_getErrorName(size) : "its size is wrong");
    }
    raw->size = size;
    return true;
}
