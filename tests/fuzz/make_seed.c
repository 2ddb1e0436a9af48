/* Turns a recording on standard input into the fuzz target's form for sections. */
#include "format/section.h"

#include <stdio.h>

int main(void) {
    static uint8_t stored[SECTION_MAX_STORED];
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    buffer raw = {0};
    buffer seed = {0};
    hl_error error = {0};
    section_header header;
    bool ok = fread(stored, FILE_HEADER_SIZE, 1, stdin) == 1;
    while (ok && fread(stored, SECTION_HEADER_SIZE, 1, stdin) == 1) {
        ok = section_header_read(stored, &header, &error) &&
             fread(stored, header.stored_size, 1, stdin) == 1 &&
             section_unpack(&header, stored, zstd, &raw, &error);
        if (!ok) break;
        buffer_put_varint(&seed, (uint64_t)header.flags << 7 | header.kind);
        buffer_put_varint(&seed, raw.size);
        buffer_put(&seed, raw.bytes, raw.size);
    }
    ok = ok && fwrite(seed.bytes, seed.size, 1, stdout) == 1;
    buffer_free(&raw);
    buffer_free(&seed);
    ZSTD_freeDCtx(zstd);
    return !ok;
}
