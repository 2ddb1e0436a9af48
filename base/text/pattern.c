#include "base/text/pattern.h"

#include <string.h>

static bool matches(const char *pattern, const char *end, const char *name) {
    const char *after_star = NULL;
    const char *star_took_to = NULL;
    while (*name) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            star_took_to = name;
        } else if (pattern < end && *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_took_to;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*') pattern++;
    return pattern == end;
}

bool pattern_matches(const char *pattern, const char *name) {
    return matches(pattern, pattern + strlen(pattern), name);
}

bool patterns_choose(const char *patterns, const char *name) {
    bool is_chosen = false;
    for (const char *at = patterns, *end = at; *(at = end + strspn(end, PATTERN_SEPARATORS));) {
        end = at + strcspn(at, PATTERN_SEPARATORS);
        bool excludes = *at == '!' || *at == '-';
        if (!matches(at + excludes, end, name)) continue;
        if (excludes) return false;
        is_chosen = true;
    }
    return is_chosen;
}
