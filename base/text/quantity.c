#include "base/text/quantity.h"

#include "base/containers/array.h"
#include "base/os/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Leaves room to add a quantity to a clock reading or a file size. */
#define LARGEST (UINT64_C(1) << 62)
#define KIB UINT64_C(1024)

typedef struct unit {
    const char *name;
    uint64_t scale;
} unit;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool take_digits(const char **text, uint64_t *value) {
    if (!is_digit(**text)) return false;
    for (*value = 0; is_digit(**text); ++*text) {
        if (*value > LARGEST / 10) return false;
        *value = *value * 10 + (uint64_t)(**text - '0');
    }
    return *value <= LARGEST;
}

static bool parse_scaled(const char *text, const unit *units, size_t unit_count, uint64_t *value) {
    uint64_t whole = 0;
    if (!take_digits(&text, &whole)) return false;
    uint64_t thousandths = 0;
    if (*text == '.' && is_digit(text[1])) {
        text++;
        for (uint64_t place = 100; is_digit(*text); place /= 10)
            thousandths += place * (uint64_t)(*text++ - '0');
    }
    if (*text == ' ') text++;
    for (size_t i = 0; i < unit_count; i++) {
        if (strcasecmp(text, units[i].name) != 0) continue;
        if (whole > LARGEST / units[i].scale) return false;
        *value = whole * units[i].scale + thousandths * units[i].scale / 1000;
        return true;
    }
    return false;
}

bool parse_count(const char *text, uint64_t *count) {
    return take_digits(&text, count) && *text == 0;
}

bool parse_duration(const char *text, uint64_t *ns) {
    static const unit units[] = {{"ms", MILLISECOND},  {"s", SECOND},        {"m", 60 * SECOND},
                                 {"min", 60 * SECOND}, {"h", 3600 * SECOND}, {"d", 86400 * SECOND}};
    return parse_scaled(strcmp(text, "0") == 0 ? "0s" : text, units, COUNT_OF(units), ns);
}

bool parse_size(const char *text, uint64_t *bytes) {
    static const unit units[] = {{"", 1},           {"b", 1},          {"k", KIB},         {"kb", KIB},
                                 {"kib", KIB},      {"m", KIB << 10},  {"mb", KIB << 10},  {"mib", KIB << 10},
                                 {"g", KIB << 20},  {"gb", KIB << 20}, {"gib", KIB << 20}, {"t", KIB << 30},
                                 {"tb", KIB << 30}, {"tib", KIB << 30}};
    return parse_scaled(text, units, COUNT_OF(units), bytes);
}

bool parse_percentage(const char *text, uint64_t *share) {
    return parse_scaled(text, &(unit){"%", WHOLE_SHARE / 100}, 1, share);
}

/* In the largest unit that fits, to a tenth. */
static short_text scaled_text(uint64_t value, const unit *units, size_t unit_count) {
    size_t i = 0;
    while (i + 1 < unit_count && value >= units[i + 1].scale) i++;
    uint64_t scale = units[i].scale;
    uint64_t tenths = (value % scale * 10 + scale / 2) / scale;
    short_text out;
    if (scale == 1) {
        snprintf(out.text, sizeof out.text, "%" PRIu64 " %s", value, units[i].name);
    } else {
        snprintf(out.text, sizeof out.text, "%" PRIu64 ".%u %s", value / scale + tenths / 10,
                 (unsigned)(tenths % 10), units[i].name);
    }
    return out;
}

short_text size_text(uint64_t bytes) {
    static const unit units[] = {
        {"B", 1}, {"KiB", KIB}, {"MiB", KIB << 10}, {"GiB", KIB << 20}, {"TiB", KIB << 30}};
    return scaled_text(bytes, units, COUNT_OF(units));
}

short_text duration_text(uint64_t ns) {
    static const unit units[] = {{"ms", MILLISECOND},
                                 {"s", SECOND},
                                 {"min", 60 * SECOND},
                                 {"h", 3600 * SECOND},
                                 {"days", 86400 * SECOND}};
    return scaled_text(ns, units, COUNT_OF(units));
}

short_text grouped_text(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    short_text out = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0) out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

bool parse_choice(const char *words, const char *text, uint64_t *position) {
    for (*position = 0;; ++*position) {
        size_t length = strcspn(words, "|");
        if (length == strlen(text) && strncmp(words, text, length) == 0) return true;
        if (words[length] == 0) return false;
        words += length + 1;
    }
}
