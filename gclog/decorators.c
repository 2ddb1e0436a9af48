#include "gclog/decorators.h"

#include "gclog/scan.h"

enum { MOST_DECORATORS = 14 };

/* timemillis looks like uptimemillis, but is more than three years. */
#define LEAST_WALL_MS 1e11

static bool read_time(const char *at, decorators *found, bool *has_uptime) {
    const char *start = at;
    double value = 0;

    if (!take_number(&at, &value)) return false;
    if (*at == 's' && at - start > 4 && !is_digit(at[-4])) {
        found->stamp.uptime = value;
        *has_uptime = true;
    } else if (begins(at, "ms") && value >= LEAST_WALL_MS) {
        found->stamp.wall = value / 1e3;
    } else if (begins(at, "ms")) {
        found->stamp.uptime = value / 1e3;
        *has_uptime = true;
    } else if (begins(at, "ns")) {
        /* uptimenanos comes after timenanos, which alone is as good for differences. */
        if (!*has_uptime) found->stamp.uptime = value / 1e9;
    } else {
        return false;
    }
    return true;
}

static inline bool is_word(const char *at, const char *word) {
    return take(&at, word) && (*at == ']' || *at == ' ' || *at == ',');
}

/* False for a host, a pid or a tag that anything might have written. */
static bool read_one(const char *at, decorators *found, bool *has_uptime) {
    if (is_digit(*at)) return read_time(at, found, has_uptime);
    if (is_word(at, "info") || is_word(at, "gc") || is_word(at, "safepoint") || is_word(at, "warning"))
        return true;
    if (!is_word(at, "debug") && !is_word(at, "trace")) return false;
    found->is_detail = true;
    return true;
}

/* Past its closing bracket. Spaces pad it, and are nowhere else. */
static const char *end_of_one(const char *at) {
    while (*at != ']' && *at != '[' && (uint8_t)*at > ' ') at++;
    while (*at == ' ') at++;
    return *at == ']' ? at + 1 : NULL;
}

static bool read_all(const char *at, decorators *found) {
    *found = (decorators){.start = at, .stamp = NO_STAMP};
    bool is_known = false;
    bool has_uptime = false;
    for (size_t i = 0; i < MOST_DECORATORS && *at == '['; i++) {
        const char *rest = at + 1;
        double wall = 0;
        bool is_date = is_digit(*rest) && take_date(&rest, &wall);
        const char *end = end_of_one(rest);
        if (!end) break;
        if (is_date) found->stamp.wall = wall;
        is_known |= is_date || read_one(rest, found, &has_uptime);
        at = end;
    }
    found->message = at + (*at == ' ');
    return is_known;
}

bool decorators_find(const char *text, decorators *found) {
    for (const char *at = *text == '[' ? text : strchr(text, '['); at; at = strchr(at + 1, '[')) {
        if (read_all(at, found)) return true;
    }
    return false;
}
