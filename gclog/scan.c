#include "gclog/scan.h"

enum { MOST_DIGITS = 19, MOST_DECIMALS = 9 };

bool begins_with_any(const char *at, const char *words) {
    for (;; words++) {
        const char *text = at;
        while (*words && *words != '|' && *words == *text) words++, text++;
        if (!*words || *words == '|') return true;
        words = strchr(words, '|');
        if (!words) return false;
    }
}

static inline size_t take_digits(const char **at, size_t most, uint64_t *value) {
    const char *digits = *at;
    uint64_t sum = 0;
    size_t count = 0;
    for (; count < most && is_digit(digits[count]); count++) sum = sum * 10 + (uint64_t)(digits[count] - '0');
    *at += count;
    *value = sum;
    return count;
}

static inline double take_fraction(const char **at) {
    static const double scales[MOST_DECIMALS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    if ((**at != '.' && **at != ',') || !is_digit((*at)[1])) return 0;
    ++*at;
    uint64_t digits = 0;
    size_t count = take_digits(at, MOST_DECIMALS, &digits);
    return (double)digits / scales[count];
}

bool take_number(const char **at, double *value) {
    uint64_t whole = 0;
    if (take_digits(at, MOST_DIGITS, &whole) == 0) return false;
    *value = (double)whole + take_fraction(at);
    return true;
}

static int64_t days_since_1970(int64_t year, int64_t month, int64_t day) {
    /* In years that begin with March, a leap day comes last. */
    year -= month <= 2;
    int64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - 719468;
}

static uint64_t two_digits(const char *at) {
    return (uint64_t)((at[0] - '0') * 10 + at[1] - '0');
}

bool take_date(const char **at, double *wall) {
    static const char form[] = "0000-00-00T00:00:00";
    const char *next = *at;
#pragma GCC unroll 19
    for (size_t i = 0; i < sizeof form - 1; i++) {
        if (form[i] == '0' ? !is_digit(next[i]) : next[i] != form[i]) return false;
    }
    const uint64_t parts[] = {100 * two_digits(next) + two_digits(next + 2),
                              two_digits(next + 5),
                              two_digits(next + 8),
                              two_digits(next + 11),
                              two_digits(next + 14),
                              two_digits(next + 17)};
    next += sizeof form - 1;
    double fraction = take_fraction(&next);
    char sign = *next++;
    uint64_t zone = 0;
    if (sign != 'Z' && ((sign != '+' && sign != '-') || take_digits(&next, 4, &zone) != 4)) return false;
    int64_t zone_minutes = (int64_t)(zone / 100 * 60 + zone % 100) * (sign == '-' ? -1 : 1);
    int64_t days = days_since_1970((int64_t)parts[0], (int64_t)parts[1], (int64_t)parts[2]);
    *wall =
        (double)(days * 86400 + (int64_t)(parts[3] * 3600 + parts[4] * 60 + parts[5]) - zone_minutes * 60) +
        fraction;
    *at = next;
    return true;
}

bool take_duration(const char **at, double *ns) {
    static const double longest_ns = 1e16;
    const char *next = *at;
    double value = 0;
    if (!take_number(&next, &value)) return false;
    next += *next == ' ';
    double unit = 0;
    if (take(&next, "ms")) {
        unit = 1e6;
    } else if (take(&next, "secs") || take(&next, "s")) {
        unit = 1e9;
    }
    if (unit == 0 || is_letter(*next) || value * unit > longest_ns) return false;
    *ns = round(value * unit);
    *at = next;
    return true;
}

static bool take_plain_size(const char **at, double *bytes) {
    static const char units[] = "BKMGT";
    static const double largest = 0x1p56;
    const char *next = *at;
    double value = 0;
    const char *unit = take_number(&next, &value) && *next ? strchr(units, *next) : NULL;
    if (!unit) return false;
    value *= (double)(UINT64_C(1) << (10 * (unit - units)));
    if (value > largest) return false;
    *bytes = round(value);
    *at = next + 1;
    return true;
}

bool take_size(const char **at, double *bytes, double *capacity) {
    if (!take_plain_size(at, bytes)) return false;
    const char *next = after_spaces(*at);
    double value = NAN;
    if (!take(&next, "(")) return true;
    if ((take_plain_size(&next, &value) && take(&next, ")")) ||
        (take_number(&next, &(double){0}) && take(&next, "%)"))) {
        *capacity = value;
        *at = next;
    }
    return true;
}

/* ZGC follows a size with its share of the largest heap. */
static double limit_in(const char *at) {
    double bytes = 0;
    double percent = 0;
    bool has_share =
        take_plain_size(&at, &bytes) && take(&at, "(") && take_number(&at, &percent) && *at == '%';
    return has_share && percent >= 1 ? bytes * 100 / percent : NAN;
}

bool take_heap(const char **at, gc_event *event) {
    const char *next = *at;
    double before = NAN;
    double after = NAN;
    double committed = NAN;
    if (!take_size(&next, &before, &(double){0}) || !take(&next, "->")) return false;
    double limit = limit_in(next);
    if (!take_size(&next, &after, &committed)) return false;
    event->limit = limit;
    event->before = before;
    event->after = after;
    event->committed = committed;
    *at = next;
    return true;
}
