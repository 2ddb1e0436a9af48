#include "base/text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MALFORMED = -1, REPLACEMENT = 0xfffd, MAX_WORD = 40 };

/* Decodes one sequence and advances past it, or past one byte if it is malformed. Lets surrogates by. */
static int32_t decode(const uint8_t **at, const uint8_t *end) {
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = *(*at)++;
    if (lead < 0x80) return lead;
    int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc0 || lead > 0xf4 || end - *at < more) return MALFORMED;
    int32_t code = lead & (0x3f >> more);
    for (int i = 0; i < more; i++) {
        if (((*at)[i] & 0xc0) != 0x80) return MALFORMED;
        code = code << 6 | ((*at)[i] & 0x3f);
    }
    *at += more;
    return code < smallest[more] || code > 0x10ffff ? MALFORMED : code;
}

static bool is_character(int32_t code) {
    return code > 0 && (code < 0xd800 || code > 0xdfff);
}

static int32_t join_surrogates(int32_t high, int32_t low) {
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static int32_t next_character(const uint8_t **at, const uint8_t *end) {
    int32_t code = decode(at, end);
    if (code >= 0xd800 && code <= 0xdbff && *at < end) {
        const uint8_t *after = *at;
        int32_t low = decode(&after, end);
        if (low >= 0xdc00 && low <= 0xdfff) {
            *at = after;
            return join_surrogates(code, low);
        }
    }
    return is_character(code) ? code : REPLACEMENT;
}

static void put_character(buffer *out, int32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_put_byte(out, (uint8_t)(leads[more] | code >> (6 * more)));
    while (more-- > 0) buffer_put_byte(out, (uint8_t)(0x80 | (code >> (6 * more) & 0x3f)));
}

bool text_is_valid(const uint8_t *bytes, size_t size) {
    for (const uint8_t *at = bytes; (size_t)(at - bytes) < size;) {
        if (!is_character(decode(&at, bytes + size))) return false;
    }
    return true;
}

void text_put_valid(buffer *out, const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    for (const uint8_t *end = at + strlen(text); at < end;) put_character(out, next_character(&at, end));
}

void text_put_java(buffer *out, const void *bytes, size_t size, bool is_utf16) {
    const uint8_t *in = bytes;
    for (size_t at = 0; at + is_utf16 < size; at += is_utf16 ? 2 : 1) {
        int32_t code = is_utf16 ? in[at] | in[at + 1] << 8 : in[at];
        if (code >= 0xd800 && code <= 0xdbff && at + 3 < size && in[at + 3] >> 2 == 0xdc >> 2) {
            at += 2;
            code = join_surrogates(code, in[at] | in[at + 1] << 8);
        }
        put_character(out, is_character(code) ? code : REPLACEMENT);
    }
}

/* C0 and C1 controls, line separators, and the marks that reorder text. */
static bool steers_terminal(int32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x200e || code == 0x200f ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void text_put_printable(buffer *out, const char *text, text_spaces spaces) {
    bool one_word = spaces == TEXT_ESCAPE_SPACES;
    const uint8_t *at = (const uint8_t *)text;
    for (const uint8_t *end = at + strlen(text); at < end;) {
        int32_t code = next_character(&at, end);
        if (steers_terminal(code) || (one_word && code == ' ')) {
            char escape[16];
            snprintf(escape, sizeof escape, code < 0x80 ? "\\x%02x" : "\\u%04x", (unsigned)code);
            buffer_put_string(out, escape);
            continue;
        }
        if (one_word && code == '\\') buffer_put_byte(out, '\\');
        put_character(out, code);
    }
}

void text_put_number(buffer *out, uint64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    buffer_put(out, digits + first, sizeof digits - first);
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, over the first MAX_WORD bytes. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, MAX_WORD);
    size_t columns = strnlen(b, MAX_WORD);
    size_t cost[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void nearest_word_offer(nearest_word *search, const char *candidate) {
    size_t distance = edit_distance(search->typed, candidate);
    if (strlen(search->typed) >= 3 && strstr(candidate, search->typed)) distance = smaller(distance, 1);
    if (search->best && distance >= search->distance) return;
    search->best = candidate;
    search->distance = distance;
}
