#ifndef PARSER_FOREIGN_H
#define PARSER_FOREIGN_H

#include <stddef.h>
#include <stdint.h>

/* Ends the sentence "this is not a recording" with what a file that starts so is instead, or "". */
const char *foreign_file_hint(const uint8_t *bytes, size_t size);

#endif
