#ifndef BASE_TEXT_PATTERN_H
#define BASE_TEXT_PATTERN_H

#include <stdbool.h>

/* Whether the whole name matches. `*` stands for any characters, and all else for itself. */
bool pattern_matches(const char *pattern, const char *name);

/* Patterns are parted by these, and one that begins with ! or - excludes. */
#define PATTERN_SEPARATORS ",;: "

/* Whether one of the patterns matches, and none that excludes. */
bool patterns_choose(const char *patterns, const char *name);

#endif
