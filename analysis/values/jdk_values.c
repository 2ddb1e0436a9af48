#include "analysis/values/jdk_values.h"

#include "analysis/values/value_text.h"
#include "base/text/text.h"
#include "snapshot/classes/class_traits.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

typedef struct teller {
    buffer *out;
    const value_table *values;
    uint32_t most_chars;
} teller;

#define PUT_FORMATTED(self, ...)                  \
    do {                                          \
        char text[96];                            \
        snprintf(text, sizeof text, __VA_ARGS__); \
        buffer_put_string((self)->out, text);     \
    } while (0)

static int64_t number(const teller *self, uint32_t node, const char *name) {
    return value_table_field(self->values, node, name);
}

static uint32_t part(const teller *self, uint32_t node, const char *name) {
    return graph_field_target(self->values->heap, node, name);
}

static void put_text(const teller *self, uint32_t node) {
    string_contents string;
    if (value_table_string(self->values, node, &string) && !string_put(self->out, &string, self->most_chars))
        buffer_put_string(self->out, "...");
}

static void put_fraction(const teller *self, int64_t nanos) {
    int digits = 9;
    for (; digits > 0 && nanos % 1000 == 0; digits -= 3) nanos /= 1000;
    if (digits > 0) PUT_FORMATTED(self, ".%0*" PRId64, digits, nanos);
}

static void put_moment(const teller *self, int64_t seconds, int64_t nanos) {
    struct tm at = {0};
    gmtime_r(&(time_t){seconds}, &at);
    PUT_FORMATTED(self, "%04lld-%02d-%02dT%02d:%02d:%02d", at.tm_year + 1900LL, at.tm_mon + 1, at.tm_mday,
                  at.tm_hour, at.tm_min, at.tm_sec);
    put_fraction(self, nanos);
    buffer_put_byte(self->out, 'Z');
}

static void put_millis(const teller *self, int64_t millis, int64_t nanos) {
    put_moment(self, millis / 1000 - (millis % 1000 < 0),
               (millis % 1000 + 1000) % 1000 * 1000000 + (int32_t)nanos);
}

static void put_instant(const teller *self, uint32_t node) {
    put_moment(self, number(self, node, "seconds"), number(self, node, "nanos"));
}

/* As it was set, in a zone that has yet to be applied. */
static void put_local_fields(const teller *self, const int64_t fields[6]) {
    PUT_FORMATTED(self, "%04d-%02d-%02dT%02d:%02d:%02d", (int)fields[0], (int)fields[1], (int)fields[2],
                  (int)fields[3], (int)fields[4], (int)fields[5]);
}

/* After a setter, these two work out their time only when they are next read. */
static void put_old_date(const teller *self, uint32_t node) {
    uint32_t date = part(self, node, "cdate");
    if (date == 0 || number(self, date, "normalized")) {
        put_millis(self, number(self, node, "fastTime"), number(self, node, "nanos"));
        return;
    }
    put_local_fields(self, (int64_t[]){number(self, date, "year"), number(self, date, "month"),
                                       number(self, date, "dayOfMonth"), number(self, date, "hours"),
                                       number(self, date, "minutes"), number(self, date, "seconds")});
}

static void put_calendar(const teller *self, uint32_t node) {
    enum { YEAR = 1, MONTH = 2, DAY = 5, HOUR_OF_DAY = 11, MINUTE = 12, SECOND_OF_MINUTE = 13 };
    hl_array array;
    int32_t set[SECOND_OF_MINUTE + 1];
    if (number(self, node, "isTimeSet") ||
        !value_table_array(self->values, part(self, node, "fields"), &array) || array.type != HL_INT ||
        array.count < COUNT_OF(set)) {
        put_millis(self, number(self, node, "time"), 0);
        return;
    }
    memcpy(set, array.elements, sizeof set);
    put_local_fields(self, (int64_t[]){set[YEAR], (int64_t)set[MONTH] + 1, set[DAY], set[HOUR_OF_DAY],
                                       set[MINUTE], set[SECOND_OF_MINUTE]});
}

static void put_date(const teller *self, uint32_t node) {
    PUT_FORMATTED(self, "%04" PRId64 "-%02" PRId64 "-%02" PRId64, number(self, node, "year"),
                  number(self, node, "month"), number(self, node, "day"));
}

static void put_time(const teller *self, uint32_t node) {
    PUT_FORMATTED(self, "%02" PRId64 ":%02" PRId64, number(self, node, "hour"), number(self, node, "minute"));
    if (number(self, node, "second") || number(self, node, "nano"))
        PUT_FORMATTED(self, ":%02" PRId64, number(self, node, "second"));
    put_fraction(self, number(self, node, "nano"));
}

static void put_date_time(const teller *self, uint32_t node) {
    put_date(self, part(self, node, "date"));
    buffer_put_byte(self->out, 'T');
    put_time(self, part(self, node, "time"));
}

static void put_zone(const teller *self, uint32_t node) {
    put_text(self, part(self, node, "id"));
}

static void put_zoned(const teller *self, uint32_t node) {
    uint32_t zone = part(self, node, "zone");
    put_date_time(self, part(self, node, "dateTime"));
    put_zone(self, part(self, node, "offset"));
    if (zone == 0 || zone == part(self, node, "offset")) return;
    buffer_put_byte(self->out, '[');
    put_zone(self, zone);
    buffer_put_byte(self->out, ']');
}

static void put_duration(const teller *self, uint32_t node) {
    int64_t seconds = number(self, node, "seconds");
    int64_t nanos = (int32_t)number(self, node, "nanos");
    bool borrows = seconds < 0 && nanos > 0;
    PUT_FORMATTED(self, "PT%s%" PRId64, borrows && seconds == -1 ? "-" : "", seconds + borrows);
    put_fraction(self, borrows ? 1000000000 - nanos : nanos);
    while (nanos != 0 && !self->out->failed && self->out->bytes[self->out->size - 1] == '0')
        self->out->size--;
    buffer_put_byte(self->out, 'S');
}

static void put_uuid(const teller *self, uint32_t node) {
    uint64_t high = (uint64_t)number(self, node, "mostSigBits");
    uint64_t low = (uint64_t)number(self, node, "leastSigBits");
    PUT_FORMATTED(self, "%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64, high >> 32,
                  high >> 16 & UINT16_MAX, high & UINT16_MAX, low >> 48, low << 16 >> 16);
}

enum { MOST_WORDS = 64, MOST_DIGITS = 10 * MOST_WORDS };

/* The most significant word comes first. They end as zeros. */
static void put_digits(const teller *self, bool is_negative, uint32_t *words, size_t count, int64_t scale) {
    char digits[MOST_DIGITS + 2];
    char *start = digits + sizeof digits;
    bool has_point = scale > 0 && scale < MOST_DIGITS;
    bool has_more = true;
    for (int64_t written = 0; has_more || (has_point && written <= scale); written++) {
        uint64_t rest = 0;
        has_more = false;
        for (size_t i = 0; i < count; rest %= 10, i++) {
            rest = rest << 32 | words[i];
            has_more |= (words[i] = (uint32_t)(rest / 10)) != 0;
        }
        if (has_point && written == scale) *--start = '.';
        *--start = (char)('0' + rest);
    }
    buffer_put_string(self->out, is_negative ? "-" : "");
    buffer_put(self->out, start, (size_t)(digits + sizeof digits - start));
    if (scale != 0 && !has_point) PUT_FORMATTED(self, "E%+" PRId64, -scale);
}

static void put_scaled(const teller *self, uint32_t integer, int64_t scale) {
    hl_array magnitude;
    uint32_t words[MOST_WORDS];
    if (!value_table_array(self->values, part(self, integer, "mag"), &magnitude) ||
        magnitude.type != HL_INT || magnitude.count < magnitude.length || magnitude.count > MOST_WORDS) {
        PUT_FORMATTED(self, "a number of about %" PRIu64 " bits", 32 * (uint64_t)magnitude.length);
        return;
    }
    memcpy(words, magnitude.elements, array_stored_bytes(&magnitude));
    put_digits(self, number(self, integer, "signum") < 0, words, magnitude.count, scale);
}

static void put_big_integer(const teller *self, uint32_t node) {
    put_scaled(self, node, 0);
}

static void put_big_decimal(const teller *self, uint32_t node) {
    int64_t compact = number(self, node, "intCompact");
    int64_t scale = (int32_t)number(self, node, "scale");
    uint64_t size = compact < 0 ? 0 - (uint64_t)compact : (uint64_t)compact;
    compact == INT64_MIN
        ? put_scaled(self, part(self, node, "intVal"), scale)
        : put_digits(self, compact < 0, (uint32_t[]){(uint32_t)(size >> 32), (uint32_t)size}, 2, scale);
}

static void put_file(const teller *self, uint32_t node) {
    put_text(self, part(self, node, "path"));
}

static void put_unix_path(const teller *self, uint32_t node) {
    hl_array bytes;
    char text[PATH_MAX];
    if (!value_table_array(self->values, part(self, node, "path"), &bytes) || bytes.type != HL_BYTE) return;
    uint32_t shown = bytes.count < self->most_chars ? bytes.count : self->most_chars;
    snprintf(text, sizeof text, "%.*s", (int)shown, (const char *)bytes.elements);
    text_put_valid(self->out, text);
    if (strlen(text) < bytes.length) buffer_put_string(self->out, "...");
}

/* A buffer in the heap also shows its elements from 0 to its limit. */
static void put_buffer(const teller *self, uint32_t node) {
    uint32_t limit = (uint32_t)number(self, node, "limit");
    uint32_t offset = (uint32_t)number(self, node, "offset");
    PUT_FORMATTED(self, "position %" PRId64 ", limit %u, capacity %" PRId64, number(self, node, "position"),
                  limit, number(self, node, "capacity"));
    hl_array array;
    if (!value_table_array(self->values, part(self, node, "hb"), &array) || offset >= array.count ||
        limit == 0)
        return;
    array.elements = (const char *)array.elements + offset * primitive_bytes(array.type);
    array.count = array.count - offset < limit ? array.count - offset : limit;
    array.length = limit;
    buffer_put_string(self->out, ": ");
    array_put(self->out, &array, self->most_chars);
}

bool jdk_value_put(buffer *out, const value_table *values, uint32_t node, uint32_t most_chars) {
    static const struct {
        const char *name;
        void (*put)(const teller *self, uint32_t node);
    } kinds[] = {{"java.time.Instant", put_instant},
                 {"java.time.LocalDate", put_date},
                 {"java.time.LocalTime", put_time},
                 {"java.time.LocalDateTime", put_date_time},
                 {"java.time.ZonedDateTime", put_zoned},
                 {"java.time.OffsetDateTime", put_zoned},
                 {"java.time.ZoneId", put_zone},
                 {"java.time.Duration", put_duration},
                 {"java.util.Date", put_old_date},
                 {"java.util.Calendar", put_calendar},
                 {"java.util.UUID", put_uuid},
                 {"java.math.BigInteger", put_big_integer},
                 {"java.math.BigDecimal", put_big_decimal},
                 {"java.io.File", put_file},
                 {"sun.nio.fs.UnixPath", put_unix_path},
                 {"java.nio.Buffer", put_buffer}};
    const hl_class *type = graph_type(values->heap, node);
    for (size_t i = 0; is_jdk_name(type->name) && i < COUNT_OF(kinds); i++) {
        if (!class_descends_from(type, kinds[i].name)) continue;
        kinds[i].put(&(teller){out, values, most_chars}, node);
        return true;
    }
    return false;
}
