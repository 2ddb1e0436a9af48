/* Runs commands as a user would, in a folder of the test's own. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "base/containers/buffer.h"
#include "base/text/error.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

#define CLI "'" BUILD_FOLDER "/heaplapse'"
#define AGENT "\"$HEAPLAPSE_TESTED_AGENT\""

/* Its tests start in an empty folder, which goes when they end, with every process that they started. */
#define SCRATCH_SUITE(name) TestSuite(name, .init = scratch_enter, .fini = scratch_leave)
void scratch_enter(void);
void scratch_leave(void);

/* What these return lasts until the test ends. */
PRINTF_LIKE(1) char *text_of(const char *format, ...);
char *file_text(const char *path); /* "" if it is missing */
void *kept_until_end(void *allocation, void (*release)(void *));

void write_file(const char *path, const void *bytes, size_t size);

typedef struct outcome {
    int status;
    const char *out;
    const char *err;
} outcome;

PRINTF_LIKE(1) outcome shell(const char *format, ...);
PRINTF_LIKE(1) outcome heaplapse(const char *format, ...);

/* Each requires the command to succeed. */
const char *succeeds(outcome result);
json_t *json_of(outcome result);

void expect_failure(outcome result, int status, const char *in_message);

#define expect_contains(text, part)                                                   \
    do {                                                                              \
        const char *whole_text = (text);                                              \
        cr_expect(strstr(whole_text, part), "no '%s' in: %.3000s", part, whole_text); \
    } while (0)

#define expect_number(actual, expected)                                                             \
    do {                                                                                            \
        long long actual_number = (long long)(actual);                                              \
        long long expected_number = (long long)(expected);                                          \
        cr_expect(actual_number == expected_number, "%s is %lld, not %lld", #actual, actual_number, \
                  expected_number);                                                                 \
    } while (0)

json_int_t number_in(const json_t *object, const char *key);
const char *text_in(const json_t *object, const char *key);
json_t *row_in(const json_t *object, const char *key, size_t position);

/* A number from the environment, by which scripts/soak makes a test longer. */
uint64_t setting(const char *name, uint64_t otherwise);

/* Polls the condition, and fails the test if it stays false for two minutes. */
#define wait_until(condition) \
    for (unsigned polls = 0; !(condition); polls++) pause_or_fail(polls, #condition)
void pause_or_fail(unsigned polls, const char *condition);

#endif
