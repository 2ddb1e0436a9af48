#include "cli/unpacked_file.h"

#include "cli/output/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { INPUT_BYTES = 1 << 18, ZIP_HEADER_BYTES = 30, ZIP_STORED = 0, GZIP_WINDOW = MAX_WBITS + 16 };

typedef enum packing { PLAIN, GZIP, DEFLATE } packing;

typedef struct unpacker {
    FILE *file;
    packing packing;
    uint64_t plain_left;
    bool has_ended;
    z_stream stream;
    uint8_t input[INPUT_BYTES];
} unpacker;

static bool fill(unpacker *self) {
    if (self->stream.avail_in > 0) return true;
    self->stream.next_in = self->input;
    self->stream.avail_in = (uInt)fread(self->input, 1, sizeof self->input, self->file);
    return self->stream.avail_in > 0;
}

static ssize_t read_plain(unpacker *self, char *out, size_t size) {
    if (size > self->stream.avail_in) size = self->stream.avail_in;
    if (size > self->plain_left) size = self->plain_left;
    memcpy(out, self->stream.next_in, size);
    self->stream.next_in += size;
    self->stream.avail_in -= (uInt)size;
    self->plain_left -= size;
    return (ssize_t)size;
}

static ssize_t read_unpacked(void *cookie, char *out, size_t size) {
    unpacker *self = cookie;
    z_stream *stream = &self->stream;
    if (self->packing == PLAIN && fill(self)) return read_plain(self, out, size);
    stream->next_out = (Bytef *)out;
    stream->avail_out = size < INPUT_BYTES ? (uInt)size : INPUT_BYTES;
    while (self->packing != PLAIN && !self->has_ended && stream->next_out == (Bytef *)out) {
        bool has_input = fill(self);
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END) {
            /* gzip files may be joined. */
            self->has_ended = self->packing != GZIP || !fill(self) || *stream->next_in != 0x1f ||
                              inflateReset(stream) != Z_OK;
        } else if (result == Z_BUF_ERROR && !has_input) {
            self->has_ended = true;
        } else if (result != Z_OK) {
            errno = EILSEQ;
            return -1;
        }
    }
    return ferror(self->file) ? -1 : (char *)stream->next_out - out;
}

static int close_unpacked(void *cookie) {
    unpacker *self = cookie;
    if (self->packing != PLAIN) inflateEnd(&self->stream);
    int result = fclose(self->file);
    free(self);
    return result;
}

static uInt little_endian(const uint8_t *bytes, size_t count) {
    uInt value = 0;
    while (count-- > 0) value = value << 8 | bytes[count];
    return value;
}

static void enter_zip(unpacker *self) {
    const uint8_t *header = self->input;
    uInt skipped = ZIP_HEADER_BYTES + little_endian(header + 26, 2) + little_endian(header + 28, 2);
    if (skipped > self->stream.avail_in) return;
    self->packing = little_endian(header + 8, 2) == ZIP_STORED ? PLAIN : DEFLATE;
    self->plain_left = little_endian(header + 18, 4);
    self->stream.next_in += skipped;
    self->stream.avail_in -= skipped;
}

FILE *open_unpacked(FILE *file) {
    if (!file) return NULL;
    unpacker *self = calloc(1, sizeof *self);
    require_memory(self);
    self->file = file;
    self->plain_left = UINT64_MAX;
    if (!fill(self) && ferror(file)) {
        int problem = errno;
        close_unpacked(self);
        errno = problem;
        return NULL;
    }
    if (memcmp(self->input, "\x1f\x8b", 2) == 0) self->packing = GZIP;
    if (memcmp(self->input, "PK\x03\x04", 4) == 0) enter_zip(self);
    if (self->packing != PLAIN)
        require_memory(inflateInit2(&self->stream, self->packing == GZIP ? GZIP_WINDOW : -MAX_WBITS) == Z_OK);
    FILE *unpacked =
        fopencookie(self, "r", (cookie_io_functions_t){.read = read_unpacked, .close = close_unpacked});
    require_memory(unpacked);
    return unpacked;
}
