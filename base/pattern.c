#include "base/pattern.h"

#include <stddef.h>

bool pattern_matches(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *star_took_to = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_took_to = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_took_to;
        } else {
            return false;
        }
    }
    while (*pattern == '*') pattern++;
    return *pattern == 0;
}
