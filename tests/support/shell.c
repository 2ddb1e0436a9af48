#include "tests/support/shell.h"

#include "base/containers/array.h"
#include "base/os/clock.h"
#include "base/os/small_file.h"

#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct kept {
    void *allocation;
    void (*release)(void *);
} kept;

static ARRAY(kept) keepsakes;
static char scratch[] = "/tmp/heaplapse-test-XXXXXX";

void *kept_until_end(void *allocation, void (*release)(void *)) {
    cr_assert(allocation && array_push(&keepsakes, (kept){allocation, release}));
    return allocation;
}

void scratch_enter(void) {
    cr_assert(mkdtemp(scratch) && chmod(scratch, 0755) == 0 && chdir(scratch) == 0);
    const char *agent = getenv("HEAPLAPSE_FOREIGN_AGENT");
    if (!agent) agent = PRODUCT_FOLDER "/libheaplapse-agent.so";
    setenv("HEAPLAPSE_TESTED_AGENT", agent, 1);
    setenv("HEAPLAPSE_AGENT", agent, 1);
    setenv("XDG_CACHE_HOME", text_of("%s/.cache", scratch), 1);
    unsetenv("HEAPLAPSE_CACHE");
    unsetenv("HEAPLAPSE_CACHE_SIZE");
    unsetenv("JAVA_TOOL_OPTIONS");
    signal(SIGPIPE, SIG_IGN);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

void scratch_leave(void) {
    while (keepsakes.count > 0) {
        kept last = keepsakes.items[--keepsakes.count];
        last.release(last.allocation);
    }
    array_free(&keepsakes);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

#define FORMATTED(text, format)                         \
    char *(text) = NULL;                                \
    va_list arguments;                                  \
    va_start(arguments, format);                        \
    int length = vasprintf(&(text), format, arguments); \
    va_end(arguments);                                  \
    kept_until_end(length < 0 ? NULL : (text), free)

char *text_of(const char *format, ...) {
    FORMATTED(text, format);
    return text;
}

char *file_text(const char *path) {
    buffer contents = {0};
    if (small_file_read(&contents, path[0] == '/' ? "" : ".", path))
        return kept_until_end(contents.bytes, free);
    buffer_free(&contents);
    return text_of("%s", "");
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && (size == 0 || fwrite(bytes, size, 1, file) == 1) && fclose(file) == 0);
}

static outcome run_line(const char *line) {
    const char *redirected = text_of("{ %s\n} </dev/null >%s/.out 2>%s/.err", line, scratch, scratch);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGPIPE, SIG_DFL);
        execl("/bin/sh", "sh", "-c", redirected, NULL);
        _exit(127);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     file_text(text_of("%s/.out", scratch)), file_text(text_of("%s/.err", scratch))};
}

outcome shell(const char *format, ...) {
    FORMATTED(line, format);
    return run_line(line);
}

outcome heaplapse(const char *format, ...) {
    FORMATTED(line, format);
    return run_line(text_of(CLI " %s", line));
}

const char *succeeds(outcome result) {
    cr_assert(result.status == 0, "status %d: %.2000s%.2000s", result.status, result.err, result.out);
    return result.out;
}

static void release_json(void *document) {
    json_decref(document);
}

json_t *json_of(outcome result) {
    json_error_t error;
    json_t *document = json_loads(succeeds(result), 0, &error);
    cr_assert(document, "%s in: %.2000s", error.text, result.out);
    return kept_until_end(document, release_json);
}

void expect_failure(outcome result, int status, const char *in_message) {
    cr_expect(result.status == status, "status %d, not %d: %s", result.status, status, result.err);
    expect_contains(result.err, in_message);
}

json_int_t number_in(const json_t *object, const char *key) {
    cr_assert(json_is_integer(json_object_get(object, key)), "no number '%s'", key);
    return json_integer_value(json_object_get(object, key));
}

const char *text_in(const json_t *object, const char *key) {
    cr_assert(json_is_string(json_object_get(object, key)), "no text '%s'", key);
    return json_string_value(json_object_get(object, key));
}

json_t *row_in(const json_t *object, const char *key, size_t position) {
    json_t *row = json_array_get(json_object_get(object, key), position);
    cr_assert(row, "no row %zu in '%s'", position, key);
    return row;
}

void pause_or_fail(unsigned polls, const char *condition) {
    cr_assert(polls < 2400, "waited in vain for %s", condition);
    sleep_ns(50 * MILLISECOND);
}

uint64_t setting(const char *name, uint64_t otherwise) {
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : otherwise;
}
