#include "cli/view/subject.h"

#include "cli/dump_file.h"
#include "cli/hprof_file.h"
#include "cli/output/output.h"
#include "cli/playable.h"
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
    bool holds_trace = is_trace(path);
    dump_file file;
    hl_error error = {0};
    if (!dump_file_open(&file, path, OPEN_WITH_VALUES, &error)) {
        say("%s: %s", path, error.message);
        return false;
    }
    if (!file.is_converted && !(holds_trace ? check_trace(path) : check_recording(path))) {
        close(file.fd);
        return false;
    }
    self->fd = file.fd;
    self->kind = holds_trace ? TRACE : RECORDING;
    snprintf(self->name, sizeof self->name, "%s", basename(path));
    return true;
}

/* One that cannot be read counts too, so that the reason is given. */
static bool holds_dumps(const char *path) {
    uint8_t start[FILE_HEADER_SIZE] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_readable = fd >= 0 && read(fd, start, sizeof start) >= 0;
    bool holds_heap = !is_readable || file_header_resembles(start) || is_hprof(fd);
    if (fd >= 0) close(fd);
    return holds_heap || is_trace(path);
}

static bool open_logs(subject *self, char *const *paths) {
    for (char *const *path = paths; *path; path++) {
        if (is_gc_log(*path)) return log_files_open(&self->logs, paths);
    }
    check_recording(*paths);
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
    if (self->kind != NO_FILE) close(self->fd);
    log_files_close(&self->logs);
}

bool subject_is_growing(const subject *self) {
    return self->kind == RECORDING && input_is_being_written(&(input_file){.fd = self->fd, .spool = -1});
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
    put_number(file, "file_bytes", self->kind == NO_FILE ? 0 : size_of(self->fd));
    if (self->logs.all.count > 0) describe_log(&self->logs, put_object(state, "log"));
}
