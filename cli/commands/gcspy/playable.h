/* The two kinds of file that can be played as tiles: dumps, and GCspy traces. */
#ifndef CLI_COMMANDS_GCSPY_PLAYABLE_H
#define CLI_COMMANDS_GCSPY_PLAYABLE_H

#include "snapshot/input/input.h"

#include <stdio.h>

/* For a regular file. */
bool is_trace(const input *file);

/* Unpacked, from its start. Null on failure. */
FILE *open_trace(const input *file, hl_error *error);

/* Whether it begins soundly. It says what is wrong. */
bool check_playable(const input *file, bool holds_trace);

#endif
