/* Reads a recording for a command, and turns how that ended into a message and an exit status. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "cli/arguments/command.h"

#include <heaplapse/parser.h>

enum { ALL_DUMPS = 0 };

typedef struct reading {
    const char *path; /* - for standard input */
    uint32_t dump;    /* a number, ALL_DUMPS or HL_LAST_DUMP */
    unsigned flags;
    bool needs_values;
    bool is_converted;
    hl_error unopened;
    hl_parser *parser;
    hl_status status;
} reading;

/* From the first operand and --dump. It says what is wrong and returns false. */
bool reading_from(reading *self, const invocation *call, uint32_t default_dump);

void reading_run(reading *self, hl_listener listener);
void reading_run_all(reading *self, const hl_listener *listeners, size_t count);

const hl_error *reading_error(const reading *self);

/* Whether the file is a recording, as far as it goes. */
bool reading_is_sound(const reading *self);

/* Says what the user should know, frees the parser, and returns the exit status. */
int reading_finish(reading *self);

#endif
