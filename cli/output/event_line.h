/* Writes an event as a line of words or as a line of JSON. A dump has tens of millions, so it builds no tree.
 */
#ifndef CLI_OUTPUT_EVENT_LINE_H
#define CLI_OUTPUT_EVENT_LINE_H

#include "base/containers/buffer.h"

typedef enum line_style { LINE_SHORT, LINE_LONG, LINE_JSON } line_style;

/* A main part is a bare word in every style. A detail is key=value, and a short line has none. */
typedef enum line_part { PART_MAIN, PART_DETAIL } line_part;

typedef struct line_writer {
    line_style style;
    buffer pending;
} line_writer;

void line_begin(line_writer *out, const char *event);
void line_put_number(line_writer *out, line_part part, const char *key, uint64_t value);
void line_put_text(line_writer *out, line_part part, const char *key, const char *text);
void line_put_true(line_writer *out, const char *key);
void line_end(line_writer *out);

/* Exits if the output cannot be written. */
void line_flush(line_writer *out);

#endif
