/* The two kinds of file that can be played as tiles: recordings and GCspy traces. */
#ifndef CLI_PLAYABLE_H
#define CLI_PLAYABLE_H

#include "base/text/error.h"

#include <stdio.h>

bool is_trace(const char *path);

/* Unpacked. Null on failure. */
FILE *open_trace(const char *path, hl_error *error);

/* Whether it begins soundly. Each says what is wrong. */
bool check_trace(const char *path);
bool check_recording(const char *path);

#endif
