/* Cuts bytes into lines, whatever their encoding and their ends. Zeroed to begin with, but for the callback.
 */
#ifndef GCLOG_LINES_H
#define GCLOG_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The rest of a longer line is dropped. */
enum { MOST_LINE_BYTES = 1 << 16 };

typedef enum text_encoding { UNDECIDED, BYTES, UTF16_LITTLE, UTF16_BIG } text_encoding;

typedef struct line_cutter {
    void *context;
    void (*on_line)(void *context,
                    char *line); /* not empty, and trimmed at its end; it may change the line */
    uint64_t number;             /* of the line that it is given */

    text_encoding encoding;
    bool has_half; /* of a 16-bit unit, or of what may be a byte-order mark */
    uint8_t half;
    bool follows_return;
    size_t length;
    char line[MOST_LINE_BYTES + 1];
} line_cutter;

/* Drops colours and the blanks at its end, and makes hard spaces plain. Returns the new length. */
size_t line_tidy(char *line, size_t length);

void lines_feed(line_cutter *self, const uint8_t *bytes, size_t size);

/* Gives the last line, and is then ready for another file. */
void lines_end(line_cutter *self);

#endif
