#ifndef BASE_TEXT_ERROR_H
#define BASE_TEXT_ERROR_H

#include <heaplapse/status.h>

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Keeps the first error. */
PRINTF_LIKE(3) void error_set(hl_error *error, hl_status status, const char *format, ...);

/* For `return fail(...)` in a function that returns whether it succeeded. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_memory(error) fail(error, HL_NO_MEMORY, "out of memory")

#endif
