#include "cli/view/subject.h"

#include "cli/commands/gcspy/playable.h"
#include "cli/output/output.h"
#include "format/section.h"
#include "parser/input_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool can_be_read_again(const char *path) {
    struct stat file;
    bool is_pipe = strcmp(path, "-") == 0 ||
                   (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
    if (is_pipe) say("%s: the viewer reads its file many times, so it cannot be a pipe; save it first", path);
    return !is_pipe;
}

bool subject_open_dumps(subject *self, const char *path) {
    if (self->kind != NO_FILE) {
        say("%s: the viewer shows one recording or trace at a time, and has %s", path, self->name);
        return false;
    }
    if (!can_be_read_again(path)) return false;
    hl_error error = {0};
    bool is_open = input_open(&self->dumps, path, READ_OFTEN, &error);
    bool holds_trace = is_open && is_trace(&self->dumps);
    if (!is_open) say("%s: %s", path, error.message);
    if (!is_open || !check_playable(&self->dumps, holds_trace)) {
        input_close(&self->dumps);
        return false;
    }
    self->kind = holds_trace ? TRACE : RECORDING;
    snprintf(self->name, sizeof self->name, "%s", basename(path));
    snprintf(self->path, sizeof self->path, "%s", path);
    self->dumps.path = self->dumps.name = self->path;
    return true;
}

/* One that cannot be read counts too, so that the reason is given. */
static bool holds_dumps(const char *path) {
    uint8_t start[FILE_HEADER_SIZE] = {0};
    input file;
    bool holds = !input_open(&file, path, READ_OFTEN, &(hl_error){0}) ||
                 pread(file.fd, start, sizeof start, 0) < 0 || file_header_resembles(start) ||
                 file.is_hprof || is_trace(&file);
    input_close(&file);
    return holds;
}

static bool open_logs(subject *self, char *const *paths) {
    for (char *const *path = paths; *path; path++) {
        hl_error error = {0};
        if (is_gc_log(*path)) return log_files_open(&self->logs, paths, &error) || !say_failure(&error);
    }
    input file;
    if (input_open(&file, *paths, READ_OFTEN, &(hl_error){0})) check_playable(&file, false);
    input_close(&file);
    say("%s has no GC events either", *paths);
    return false;
}

bool subject_open(subject *self, char *const *paths) {
    ARRAY(char *) logs = {0};
    bool ok = true;
    for (char *const *path = paths; ok && *path; path++) {
        ok = can_be_read_again(*path);
        if (ok && holds_dumps(*path)) {
            ok = subject_open_dumps(self, *path);
        } else {
            require_memory(array_push(&logs, *path));
        }
    }
    require_memory(array_push(&logs, NULL));
    ok = ok && (!logs.items[0] || open_logs(self, logs.items));
    array_free(&logs);
    return ok;
}

void subject_close(subject *self) {
    if (self->kind != NO_FILE) input_close(&self->dumps);
    log_files_close(&self->logs);
}

json_t *subject_ask(const subject *self, query *asked) {
    json_t *answer = NULL;
    hl_error *error = &asked->error;
    input file = {.fd = -1};
    log_files logs = {0};
    if (asked->question->reads_gc_log) {
        if ((self->logs.all.count > 0 || fail(error, HL_UNANSWERABLE, "no GC log was given")) &&
            log_files_reopen(&logs, &self->logs, error) && query_give(asked, "chart", ""))
            answer = query_gc_log(asked, &logs);
    } else if ((self->kind == RECORDING || fail(error, HL_UNANSWERABLE, "analyses need a recording")) &&
               input_reopen(&file, &self->dumps, error)) {
        input_catch_up(&file);
        asked->mapping = self->mapping;
        answer = query_dumps(asked, &file);
    }
    input_close(&file);
    log_files_close(&logs);
    if (error->status == HL_OK) return answer;
    json_decref(answer);
    return NULL;
}

bool subject_is_growing(const subject *self) {
    if (self->kind != RECORDING) return false;
    /* An agent unlocks a file only once its successor is in place. */
    while (!file_is_being_written(self->dumps.fd)) {
        if (!input_catch_up(&self->dumps)) return false;
    }
    return true;
}

static uint64_t size_of(int fd) {
    struct stat file;
    return fstat(fd, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static void describe_log(const log_files *logs, json_t *object) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < logs->all.count; i++) bytes += size_of(logs->all.items[i].fd);
    put_text(object, "name", basename(logs->all.items[logs->all.count - 1].name));
    put_number(object, "files", logs->all.count);
    put_number(object, "file_bytes", bytes);
}

void subject_describe(const subject *self, json_t *state) {
    static const char *const kinds[] = {[NO_FILE] = "none", [RECORDING] = "recording", [TRACE] = "trace"};
    json_t *file = put_object(state, "file");
    put_text(file, "kind", kinds[self->kind]);
    put_text(file, "name", self->name);
    put_number(file, "pid", (uint64_t)self->pid);
    put_flag(file, "is_growing", subject_is_growing(self));
    put_number(file, "file_bytes", self->kind == NO_FILE ? 0 : size_of(self->dumps.fd));
    if (self->logs.all.count > 0) describe_log(&self->logs, put_object(state, "log"));
}
