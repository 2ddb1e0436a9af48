#include "query/answers/json.h"

#include "base/text/text.h"

#include <math.h>
#include <stdatomic.h>

static atomic_uint_fast64_t losses;

uint64_t json_losses(void) {
    return atomic_load(&losses);
}

static json_t *kept(json_t *value, int result) {
    if (result != 0) atomic_fetch_add(&losses, 1);
    return result == 0 ? value : NULL;
}

json_t *put_value(json_t *object, const char *key, json_t *value) {
    return kept(value, json_object_set_new(object, key, value));
}

json_t *append_value(json_t *array, json_t *value) {
    return kept(value, json_array_append_new(array, value));
}

static json_t *number_of(uint64_t value) {
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_real((double)value);
}

static json_t *string_of(const char *text) {
    if (!text) return json_null();
    buffer valid = {0};
    text_put_valid(&valid, text);
    json_t *string = valid.failed ? NULL : json_string(buffer_string(&valid));
    buffer_free(&valid);
    return string;
}

void put_number(json_t *object, const char *key, uint64_t value) {
    put_value(object, key, number_of(value));
}

void put_text(json_t *object, const char *key, const char *text) {
    put_value(object, key, string_of(text));
}

void put_flag(json_t *object, const char *key, bool value) {
    put_value(object, key, json_boolean(value));
}

void put_real(json_t *object, const char *key, double value) {
    put_value(object, key, json_real(value));
}

void put_milliseconds(json_t *object, const char *key, uint64_t ns) {
    uint64_t microseconds = ns / 1000;
    put_real(object, key, (double)microseconds / 1000);
}

json_t *put_array(json_t *object, const char *key) {
    return put_value(object, key, json_array());
}

json_t *put_object(json_t *object, const char *key) {
    return put_value(object, key, json_object());
}

void append_number(json_t *array, uint64_t value) {
    append_value(array, number_of(value));
}

void append_text(json_t *array, const char *text) {
    append_value(array, string_of(text));
}

json_t *append_object(json_t *array) {
    return append_value(array, json_object());
}

void keep_rows(json_t *object, const char *key, uint64_t most) {
    while (rows_at(object, key) > most)
        json_array_remove(json_object_get(object, key), rows_at(object, key) - 1);
}

uint64_t number_at(const json_t *object, const char *key) {
    return number_in_value(json_object_get(object, key));
}

uint64_t number_in_value(const json_t *value) {
    if (json_is_integer(value)) return (uint64_t)json_integer_value(value);
    return json_real_value(value) < 0x1p64 ? (uint64_t)fmax(0, round(json_real_value(value))) : UINT64_MAX;
}

double real_at(const json_t *object, const char *key) {
    return has_member(object, key) ? json_number_value(json_object_get(object, key)) : NAN;
}

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

bool has_member(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}
