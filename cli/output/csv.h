#ifndef CLI_OUTPUT_CSV_H
#define CLI_OUTPUT_CSV_H

#include "base/containers/buffer.h"

/* Appends a cell that stays on one line, and that a spreadsheet will not run as a formula. */
void csv_put_text(buffer *out, const char *text);

#endif
