#include "cli/output/output.h"

#include "base/text/text.h"
#include "cli/arguments/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void exit_for_memory(void) {
    fputs("heaplapse: out of memory\n", stderr);
    exit(EXIT_FAILED);
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *out, const char *prefix,
                                                             const char *format, va_list arguments) {
    char *text = NULL;
    require_memory(vasprintf(&text, format, arguments) >= 0);
    buffer line = {0};
    text_put_printable(&line, text, TEXT_KEEP_SPACES);
    fprintf(out, "%s%s\n", prefix, buffer_string(&line));
    buffer_free(&line);
    free(text);
}

void say(const char *format, ...) {
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "heaplapse: ", format, arguments);
    va_end(arguments);
}

int say_failure(const hl_error *error) {
    say("%s", error->message);
    return EXIT_FAILED;
}

void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, "", format, arguments);
    va_end(arguments);
}

short_text time_text(uint64_t unix_ms) {
    short_text result = {"?"};
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm local;
    if (localtime_r(&seconds, &local)) strftime(result.text, sizeof result.text, "%F %T", &local);
    return result;
}

void end_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static json_t *put(json_t *object, const char *key, json_t *value) {
    require_memory(json_object_set_new(object, key, value) == 0);
    return value;
}

static json_t *number_of(uint64_t value) {
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_real((double)value);
}

void put_number(json_t *object, const char *key, uint64_t value) {
    put(object, key, number_of(value));
}

void append_number(json_t *array, uint64_t value) {
    require_memory(json_array_append_new(array, number_of(value)) == 0);
}

void put_text(json_t *object, const char *key, const char *text) {
    buffer valid = {0};
    if (text) text_put_valid(&valid, text);
    put(object, key, text ? json_string(buffer_string(&valid)) : json_null());
    buffer_free(&valid);
}

void put_flag(json_t *object, const char *key, bool value) {
    put(object, key, json_boolean(value));
}

void put_real(json_t *object, const char *key, double value) {
    put(object, key, json_real(value));
}

void append_text(json_t *array, const char *text) {
    buffer valid = {0};
    text_put_valid(&valid, text);
    require_memory(json_array_append_new(array, json_string(buffer_string(&valid))) == 0);
    buffer_free(&valid);
}

void put_milliseconds(json_t *object, const char *key, uint64_t ns) {
    uint64_t microseconds = ns / 1000;
    put(object, key, json_real((double)microseconds / 1000));
}

json_t *put_array(json_t *object, const char *key) {
    return put(object, key, json_array());
}

json_t *put_object(json_t *object, const char *key) {
    return put(object, key, json_object());
}

json_t *append_object(json_t *array) {
    json_t *object = json_object();
    require_memory(json_array_append_new(array, object) == 0);
    return object;
}

void print_json(json_t *document) {
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(document);
}
