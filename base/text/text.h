/* Encodings and escapes for names that come from a heap, a file or a user. */
#ifndef BASE_TEXT_TEXT_H
#define BASE_TEXT_TEXT_H

#include "base/containers/buffer.h"

/* Well-formed UTF-8 without NUL. */
bool text_is_valid(const uint8_t *bytes, size_t size);

/* Appends valid UTF-8. Joins the surrogate pairs of the JVM's modified UTF-8; anything else that is not
 * valid, lone surrogates and NUL included, becomes U+FFFD. */
void text_put_valid(buffer *out, const char *text);

/* The same for a String's bytes, which are Latin-1 or little-endian UTF-16. */
void text_put_java(buffer *out, const void *bytes, size_t size, bool is_utf16);

typedef enum text_spaces { TEXT_KEEP_SPACES, TEXT_ESCAPE_SPACES } text_spaces;

/* Appends text that cannot steer a terminal or break a line: controls become \xNN or \uNNNN. With
 * TEXT_ESCAPE_SPACES it is also one word, and a backslash is doubled. */
void text_put_printable(buffer *out, const char *text, text_spaces spaces);

void text_put_number(buffer *out, uint64_t value);

/* "" or "s". */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Finds the candidate that a typist most likely meant: zero it, set `typed`, and offer each. */
typedef struct nearest_word {
    const char *typed;
    const char *best;
    size_t distance;
} nearest_word;

void nearest_word_offer(nearest_word *search, const char *candidate);

#endif
