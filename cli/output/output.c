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

/* A row may have a heap's own numbers, which the usual 15 digits would change. */
static size_t style_of_row(const json_t *row) {
    for (void *at = json_object_iter((json_t *)row); at; at = json_object_iter_next((json_t *)row, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!json_is_real(value)) continue;
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", json_real_value(value));
        if (strtod(digits, NULL) != json_real_value(value))
            return JSON_ENSURE_ASCII | JSON_REAL_PRECISION(17);
    }
    return JSON_STYLE;
}

char *json_text(const json_t *value, bool is_one_line) {
    char *text = json_dumps(value, is_one_line ? style_of_row(value) : JSON_STYLE | JSON_INDENT(2));
    require_memory(text && json_losses() == 0);
    return text;
}

void print_json(json_t *document) {
    require_memory(json_losses() == 0);
    json_dumpf(document, stdout, JSON_STYLE | JSON_INDENT(2));
    putchar('\n');
    json_decref(document);
}
