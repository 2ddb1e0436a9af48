#include "cli/view/subject.h"

#include "cli/commands/gcspy/playable.h"
#include "cli/output/output.h"
#include "format/section.h"
#include "hprof/scanner.h"
#include "parser/input_file.h"
#include "snapshot/input/unpacked_file.h"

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

static void name_dumps(subject *self, subject_kind kind, const char *path) {
    self->kind = kind;
    snprintf(self->name, sizeof self->name, "%s", basename(path));
    snprintf(self->path, sizeof self->path, "%s", path);
    self->dumps.path = self->dumps.name = self->path;
}

bool subject_open_recording(subject *self, const input *open_file) {
    hl_error error = {0};
    if (!input_reopen(&self->dumps, open_file, &error)) return !say_failure(&error);
    name_dumps(self, RECORDING, open_file->path);
    return true;
}

bool subject_open_dumps(subject *self, const char *path) {
    if (self->kind != NO_FILE) {
        say("%s: the viewer shows one recording or trace at a time, or several HPROF files, and has %s", path,
            self->name);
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
    name_dumps(self, holds_trace ? TRACE : RECORDING, path);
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

/* 0 if its header is damaged, which the first question then says. */
static uint64_t time_of_hprof(const input *file) {
    uint8_t header[64];
    FILE *unpacked = lseek(file->fd, 0, SEEK_SET) == 0 ? open_unpacked(file->fd) : NULL;
    hprof_bytes start = {.start = header, .size = unpacked ? fread(header, 1, sizeof header, unpacked) : 0};
    if (unpacked) fclose(unpacked);
    lseek(file->fd, 0, SEEK_SET);
    hprof_file opened;
    return hprof_open(&opened, &start, &(hl_error){0}) ? opened.time_ms : 0;
}

static bool open_compared(subject *self, char *const *paths, size_t count) {
    size_t latest = 0;
    for (size_t i = 0; i < count; i++) {
        hl_error error = {0};
        require_memory(array_push(&self->compared, (input){0}));
        input *files = self->compared.items;
        if (input_open(&files[i], paths[i], READ_OFTEN, &error) && !files[i].is_hprof)
            error_set(&error, HL_INVALID,
                      "the viewer shows one recording or trace at a time, or several HPROF files");
        if (error.status != HL_OK) {
            say("%s: %s", paths[i], error.message);
            return false;
        }
        if (time_of_hprof(&files[i]) >= time_of_hprof(&files[latest])) latest = i;
    }
    return subject_open_dumps(self, paths[latest]);
}

bool subject_open(subject *self, char *const *paths) {
    ARRAY(char *) dumps = {0}, logs = {0};
    bool ok = true;
    for (char *const *path = paths; ok && *path; path++) {
        ok = can_be_read_again(*path);
        if (ok) require_memory(holds_dumps(*path) ? array_push(&dumps, *path) : array_push(&logs, *path));
    }
    if (ok && dumps.count > 0)
        ok = dumps.count == 1 ? subject_open_dumps(self, dumps.items[0])
                              : open_compared(self, dumps.items, dumps.count);
    array_free(&dumps);
    require_memory(array_push(&logs, NULL));
    ok = ok && (!logs.items[0] || open_logs(self, logs.items));
    array_free(&logs);
    return ok;
}

void subject_close(subject *self) {
    if (self->kind != NO_FILE) input_close(&self->dumps);
    for (size_t i = 0; i < self->compared.count; i++) input_close(&self->compared.items[i]);
    array_free(&self->compared);
    log_files_close(&self->logs);
}

static bool note_range(query *asked, void *context) {
    subject *self = context;
    uint32_t first;
    uint32_t last;
    if (!query_range(asked, &first, &last)) return false;
    if (query_text(asked, "from")) self->first_dump = source_number(asked->recording, first);
    if (query_text(asked, "to")) self->last_dump = source_number(asked->recording, last);
    return true;
}

bool subject_choose_range(subject *self, const char *from, const char *to) {
    if (!from && !to) return true;
    query asked = {.question = &leaks_question};
    if (from) query_give(&asked, "from", from);
    if (to) query_give(&asked, "to", to);
    if (self->kind != RECORDING || self->dumps.is_hprof) {
        say("--from and --to choose among the dumps of a recording; leave them out for other files");
        return false;
    }
    input file;
    bool ok = input_reopen(&file, &self->dumps, &asked.error) && query_open(&asked, &file, note_range, self);
    input_close(&file);
    if (!ok) say("%s: %s", self->name, asked.error.message);
    return ok;
}

static json_t *ask_of_compared(const subject *self, query *asked) {
    input *files = calloc(self->compared.count, sizeof *files);
    require_memory(files);
    size_t count = 0;
    for (; count < self->compared.count && asked->error.status == HL_OK; count++)
        input_reopen(&files[count], &self->compared.items[count], &asked->error);
    json_t *answer = query_files(asked, files, count);
    while (count > 0) input_close(&files[--count]);
    free(files);
    return answer;
}

json_t *subject_ask(const subject *self, query *asked) {
    json_t *answer = NULL;
    hl_error *error = &asked->error;
    input file = {.fd = -1};
    log_files logs = {0};
    asked->mapping = self->mapping;
    if (asked->question->compare && self->compared.count > 0) {
        answer = ask_of_compared(self, asked);
    } else if (asked->question->reads_gc_log) {
        if ((self->logs.all.count > 0 || fail(error, HL_UNANSWERABLE, "no GC log was given")) &&
            log_files_reopen(&logs, &self->logs, error) && query_give(asked, "chart", ""))
            answer = query_gc_log(asked, &logs);
    } else if ((self->kind == RECORDING || fail(error, HL_UNANSWERABLE, "analyses need a recording")) &&
               input_reopen(&file, &self->dumps, error)) {
        input_catch_up(&file);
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
    put_number(file, "compared_files", self->compared.count);
    put_number(file, "first_dump", self->first_dump);
    put_number(file, "last_dump", self->last_dump);
    put_flag(file, "is_growing", subject_is_growing(self));
    put_number(file, "file_bytes", self->kind == NO_FILE ? 0 : size_of(self->dumps.fd));
    if (self->logs.all.count > 0) describe_log(&self->logs, put_object(state, "log"));
}
