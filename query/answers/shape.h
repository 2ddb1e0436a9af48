/* The shape of an answer: its keys and their types. The viewer's TypeScript types are made from it, and the
 * sanitized build holds every answer to it. */
#ifndef QUERY_ANSWERS_SHAPE_H
#define QUERY_ANSWERS_SHAPE_H

#include "base/containers/buffer.h"
#include "base/text/error.h"
#include "query/answers/json.h"

/* A cell is a number, a text or null. */
typedef enum member_type { MEMBER_NUMBER, MEMBER_TEXT, MEMBER_FLAG, MEMBER_CELL, MEMBER_RECORD } member_type;

typedef struct member {
    const char *key;
    member_type type;
    const struct shape *record;
    const char *words; /* all that a text can be, joined by |; or null */
    bool is_optional;
    bool is_nullable;
    bool is_list;
    bool is_heap_value; /* a text that the program's data makes up, so it may be a secret */
    bool is_map;        /* from any keys; with `is_list`, a list of maps */
} member;

typedef struct shape {
    const char *name;      /* in TypeScript */
    const member *members; /* up to one with no key */
    bool is_tuple;         /* an array of the members' values */
} shape;

// clang-format off
#define SHAPE(type_name, ...) {#type_name, (const member[]){__VA_ARGS__, {0}}, false}
#define TUPLE(type_name, ...) {#type_name, (const member[]){__VA_ARGS__, {0}}, true}
#define NUMBER(name, ...) {.key = #name, .type = MEMBER_NUMBER, __VA_ARGS__}
#define TEXT(name, ...) {.key = #name, .type = MEMBER_TEXT, __VA_ARGS__}
#define FLAG(name, ...) {.key = #name, .type = MEMBER_FLAG, __VA_ARGS__}
#define CELL(name, ...) {.key = #name, .type = MEMBER_CELL, __VA_ARGS__}
#define RECORD(name, of, ...) {.key = #name, .type = MEMBER_RECORD, .record = &(of), __VA_ARGS__}
#define OPTIONAL .is_optional = true
#define NULLABLE .is_nullable = true
#define LIST .is_list = true
#define MAP .is_map = true
#define HEAP_VALUE .is_heap_value = true
// clang-format on

/* Each sets the error, naming the key at fault. The second is for one row of a list. */
bool shape_check(const shape *expected, const json_t *value, hl_error *error);
bool shape_check_row(const shape *expected, const char *key, const json_t *row, hl_error *error);

/* Puts "(withheld)" in the place of every value from a heap. */
void shape_withhold_values(const shape *expected, json_t *value);

#endif
