/* Joins the pieces of a line that a terminal, an editor or a mail program has wrapped. To see what follows a
 * line, it passes each on late. Zeroed to begin with, but for the callback. */
#ifndef GCLOG_MENDING_H
#define GCLOG_MENDING_H

#include "gclog/lines.h"

enum { MOST_PIECES = 5 };

typedef struct line_piece {
    size_t start;
    uint64_t number;
} line_piece;

typedef struct line_mender {
    void *context;
    void (*on_line)(void *context, char *line, uint64_t number); /* it may change the line */

    line_piece pieces[MOST_PIECES]; /* a line, and those after it that may yet complete it */
    size_t count;
    size_t used;
    char held[MOST_LINE_BYTES + 1];
    char joined[MOST_LINE_BYTES + 1];
} line_mender;

void mending_add(line_mender *self, const char *line, uint64_t number);
void mending_end(line_mender *self);

#endif
