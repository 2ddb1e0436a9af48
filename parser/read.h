#ifndef PARSER_READ_H
#define PARSER_READ_H

#include <heaplapse/parser.h>

/* As hl_parser_read_fd. When it follows the file, it looks for a successor at `path`. */
hl_status parser_read_named(hl_parser *parser, int fd, const char *path, unsigned flags);

#endif
