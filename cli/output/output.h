/* Messages, text and JSON. Whatever comes from a heap or a file passes through here, and stays text. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "base/text/error.h"
#include "base/text/quantity.h"

#include <jansson.h>

/* One line on standard error. */
PRINTF_LIKE(1) void say(const char *format, ...);

/* Says the error, and returns EXIT_FAILED. */
int say_failure(const hl_error *error);

/* One line on standard output. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* Wipes a line of progress from a terminal; call it before printing. */
void end_progress(void);

_Noreturn void exit_for_memory(void);

static inline void require_memory(bool has_memory) {
    if (!has_memory) exit_for_memory();
}

/* 2026-12-25 09:30:00, in local time. */
short_text time_text(uint64_t unix_ms);

/* "" or "s". */
const char *plural(uint64_t count);

void put_number(json_t *object, const char *key, uint64_t value);
void put_text(json_t *object, const char *key, const char *text); /* null gives null */
void put_flag(json_t *object, const char *key, bool value);
void put_real(json_t *object, const char *key, double value);
void put_milliseconds(json_t *object, const char *key, uint64_t ns);

void append_number(json_t *array, uint64_t value);
void append_text(json_t *array, const char *text);

/* Each returns what it added, borrowed. */
json_t *put_array(json_t *object, const char *key);
json_t *put_object(json_t *object, const char *key);
json_t *append_object(json_t *array);

/* Prints and frees it. */
void print_json(json_t *document);

#endif
