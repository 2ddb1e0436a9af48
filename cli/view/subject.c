#include "cli/view/subject.h"

#include "cli/output.h"
#include "cli/playable.h"
#include "parser/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool subject_open(subject *self, const char *path) {
    struct stat file;
    if (strcmp(path, "-") == 0 ||
        (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))) {
        say("%s: the viewer reads its file many times, so it cannot be a pipe; save it first", path);
        return false;
    }
    bool holds_trace = is_trace(path);
    if (!(holds_trace ? check_trace(path) : check_recording(path))) return false;
    *self = (subject){.kind = holds_trace ? TRACE : RECORDING, .fd = open(path, O_RDONLY | O_CLOEXEC)};
    snprintf(self->name, sizeof self->name, "%s", basename(path));
    if (self->fd < 0) say("%s: cannot open the file: %s", path, strerror(errno));
    return self->fd >= 0;
}

void subject_close(subject *self) {
    if (self->kind != NO_FILE) close(self->fd);
}

bool subject_is_growing(const subject *self) {
    return self->kind == RECORDING && input_is_being_written(&(input_file){.fd = self->fd, .spool = -1});
}

void subject_describe(const subject *self, json_t *object) {
    static const char *const kinds[] = {[NO_FILE] = "none", [RECORDING] = "recording", [TRACE] = "trace"};
    struct stat file = {0};
    put_text(object, "kind", kinds[self->kind]);
    put_text(object, "name", self->name);
    put_number(object, "pid", (uint64_t)self->pid);
    put_flag(object, "is_growing", subject_is_growing(self));
    if (self->kind != NO_FILE) fstat(self->fd, &file);
    put_number(object, "file_bytes", (uint64_t)file.st_size);
}
