#include "gclog/lines.h"

#include "gclog/scan.h"

static size_t drop_colours(char *line, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '\033' && i + 1 < length && line[i + 1] == '[') {
            while (i < length && !is_letter(line[i])) i++;
        } else {
            line[kept++] = line[i];
        }
    }
    return kept;
}

/* As a log has them once it has been through a web page. */
static size_t replace_hard_spaces(char *line, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (i + 1 < length && begins(line + i, "\xc2\xa0")) line[++i] = ' ';
        line[kept++] = line[i];
    }
    return kept;
}

size_t line_tidy(char *line, size_t length) {
    if (memchr(line, '\033', length)) length = drop_colours(line, length);
    if (memchr(line, 0xa0, length)) length = replace_hard_spaces(line, length);
    while (length > 0 && (uint8_t)line[length - 1] <= ' ') length--;
    line[length] = 0;
    return length;
}

static void end_line(line_cutter *self) {
    char *line = self->line;
    size_t length = self->length;
    line[length] = 0;
    if (begins(line, "\xef\xbb\xbf")) line += 3, length -= 3;
    self->number++;
    self->length = 0;
    if (line_tidy(line, length) > 0) self->on_line(self->context, line);
}

static void append(line_cutter *self, const void *bytes, size_t size) {
    if (size > MOST_LINE_BYTES - self->length) size = MOST_LINE_BYTES - self->length;
    memcpy(self->line + self->length, bytes, size);
    self->length += size;
}

/* Dropping NUL skips the hole that truncating a log leaves, and reads UTF-16 that has no mark. */
static inline void put_byte(line_cutter *self, uint8_t byte) {
    if (byte == 0) return;
    if (byte == '\r' || (byte == '\n' && !self->follows_return)) end_line(self);
    if (byte != '\r' && byte != '\n' && self->length < MOST_LINE_BYTES)
        self->line[self->length++] = (char)byte;
    self->follows_return = byte == '\r';
}

static void put_unit(line_cutter *self, unsigned unit) {
    if (unit >= 0xd800 && unit < 0xe000) unit = 0xfffd;
    if (unit >= 0x800) put_byte(self, (uint8_t)(0xe0 | unit >> 12));
    if (unit >= 0x80) put_byte(self, (uint8_t)(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6));
    put_byte(self, (uint8_t)(unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit));
}

static void put_pair(line_cutter *self, uint8_t first, uint8_t second) {
    if (self->encoding != UNDECIDED) {
        put_unit(self, self->encoding == UTF16_BIG ? (unsigned)(first << 8 | second)
                                                   : (unsigned)(second << 8 | first));
    } else if (first == 0xff && second == 0xfe) {
        self->encoding = UTF16_LITTLE;
    } else if (first == 0xfe && second == 0xff) {
        self->encoding = UTF16_BIG;
    } else {
        self->encoding = BYTES;
        put_byte(self, first);
        put_byte(self, second);
    }
}

void lines_feed(line_cutter *self, const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    for (; bytes < end && self->encoding != BYTES; bytes++) {
        if (self->has_half) put_pair(self, self->half, *bytes);
        self->half = *bytes;
        self->has_half = !self->has_half;
    }
    size = (size_t)(end - bytes);
    if (self->follows_return || memchr(bytes, '\r', size) || memchr(bytes, 0, size)) {
        for (; bytes < end; bytes++) put_byte(self, *bytes);
    }
    while (bytes < end) {
        const uint8_t *stop = memchr(bytes, '\n', (size_t)(end - bytes));
        append(self, bytes, (size_t)((stop ? stop : end) - bytes));
        if (!stop) return;
        end_line(self);
        bytes = stop + 1;
    }
}

void lines_end(line_cutter *self) {
    end_line(self);
    self->number = 0;
    self->encoding = UNDECIDED;
    self->has_half = self->follows_return = false;
}
