#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include <stdbool.h>

/* Whether the whole name matches. `*` stands for any characters, and all else for itself. */
bool pattern_matches(const char *pattern, const char *name);

#endif
