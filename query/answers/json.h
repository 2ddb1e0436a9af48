/* Building and reading JSON. Text from a heap or a file is made valid on its way in. */
#ifndef QUERY_ANSWERS_JSON_H
#define QUERY_ANSWERS_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* The builders never fail. This counts, for the whole process, the values that were left out for lack of
 * memory. */
uint64_t json_losses(void);

/* Each takes over the value, and returns it borrowed. */
json_t *put_value(json_t *object, const char *key, json_t *value);
json_t *append_value(json_t *array, json_t *value);

void put_number(json_t *object, const char *key, uint64_t value);
void put_text(json_t *object, const char *key, const char *text); /* null gives null */
void put_flag(json_t *object, const char *key, bool value);
void put_real(json_t *object, const char *key, double value);
void put_milliseconds(json_t *object, const char *key, uint64_t ns);
json_t *put_array(json_t *object, const char *key);
json_t *put_object(json_t *object, const char *key);

void append_number(json_t *array, uint64_t value);
void append_text(json_t *array, const char *text);
json_t *append_object(json_t *array);

/* Drops a list's later rows. */
void keep_rows(json_t *object, const char *key, uint64_t most);

/* For an absent or a null member these give 0, NAN, "" and false. */
uint64_t number_in_value(const json_t *value); /* rounded */
uint64_t number_at(const json_t *object, const char *key);
double real_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);

/* False for a null one too. */
bool has_member(const json_t *object, const char *key);

static inline size_t rows_at(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

/* Null past the end. */
static inline json_t *row_at(const json_t *object, const char *key, size_t position) {
    return json_array_get(json_object_get(object, key), position);
}

/* Declares `row`, and its position as `row##_position`. */
#define EACH_ROW(row, object, key)                                                           \
    for (size_t row##_position = 0; row##_position < rows_at(object, key); row##_position++) \
        for (const json_t *(row) = row_at(object, key, row##_position); (row); (row) = NULL)

#endif
