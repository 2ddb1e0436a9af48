/* Messages, and the printing of text and JSON. Whatever comes from a heap or a file passes through here, and
 * stays text. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "base/text/error.h"
#include "base/text/quantity.h"

#include "base/text/text.h"
#include "query/answers/json.h"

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

enum { JSON_STYLE = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

/* As print_json spells it. Free it with free. */
char *json_text(const json_t *value, bool is_one_line);

/* Prints and frees it. */
void print_json(json_t *document);

#endif
