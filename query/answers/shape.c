#include "query/answers/shape.h"

#include "base/text/quantity.h"

#include <string.h>

// NOLINTBEGIN(misc-no-recursion): shapes nest only a few deep

static bool fits(const member *expected, const json_t *value, hl_error *error) {
    if (json_is_null(value)) return expected->is_nullable || expected->type == MEMBER_CELL;
    switch (expected->type) {
    case MEMBER_NUMBER: return json_is_number(value);
    case MEMBER_TEXT:
        return json_is_string(value) &&
               (!expected->words || parse_choice(expected->words, json_string_value(value), &(uint64_t){0}));
    case MEMBER_FLAG: return json_is_boolean(value);
    case MEMBER_CELL: return json_is_number(value) || json_is_string(value);
    default: return shape_check(expected->record, value, error);
    }
}

static bool item_fits(const member *expected, const json_t *item, hl_error *error) {
    if (!expected->is_map) return fits(expected, item, error);
    bool ok = json_is_object(item);
    for (void *at = json_object_iter((json_t *)item); ok && at;
         at = json_object_iter_next((json_t *)item, at))
        ok = fits(expected, json_object_iter_value(at), error);
    return ok;
}

static bool member_fits(const member *expected, const json_t *value, hl_error *error) {
    if (!value || !expected->is_list)
        return value ? item_fits(expected, value, error) : expected->is_optional;
    bool ok = json_is_array(value);
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = item_fits(expected, json_array_get(value, i), error);
    return ok;
}

static bool fail_at(const shape *expected, const char *key, hl_error *error) {
    return fail(error, HL_INVALID, "the answer does not have its shape at %s.%s", expected->name, key);
}

bool shape_check(const shape *expected, const json_t *value, hl_error *error) {
    size_t present = 0;
    for (const member *each = expected->members; each->key; each++) {
        const json_t *found =
            expected->is_tuple ? json_array_get(value, present) : json_object_get(value, each->key);
        if (!member_fits(each, found, error)) return fail_at(expected, each->key, error);
        present += found != NULL;
    }
    return present == (expected->is_tuple ? json_array_size(value) : json_object_size(value)) ||
           fail_at(expected, "(a key that it does not list)", error);
}

void shape_withhold_values(const shape *expected, json_t *value) {
    for (const member *each = expected->members; each->key; each++) {
        json_t *found = json_object_get(value, each->key);
        if (each->is_heap_value && json_string_length(found) > 0) put_text(value, each->key, "(withheld)");
        if (each->record && json_is_object(found)) shape_withhold_values(each->record, found);
        for (size_t i = 0; each->record && i < json_array_size(found); i++)
            shape_withhold_values(each->record, json_array_get(found, i));
    }
}

// NOLINTEND(misc-no-recursion)

bool shape_check_row(const shape *expected, const char *key, const json_t *row, hl_error *error) {
    const member *list = expected->members;
    while (list->key && strcmp(list->key, key) != 0) list++;
    return (list->key && item_fits(list, row, error)) || fail_at(expected, key, error);
}
