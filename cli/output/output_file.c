#include "cli/output/output_file.h"

#include "cli/output/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static output_file *_Atomic drafts;

static void remove_drafts(void) {
    for (const output_file *each = drafts; each; each = each->next) unlink(each->draft);
}

static void on_signal(int number) {
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void watch(output_file *file) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    static bool is_watching;
    for (size_t i = 0; !is_watching && i < COUNT_OF(endings); i++) {
        if (signal(endings[i], on_signal) == SIG_IGN) signal(endings[i], SIG_IGN);
    }
    is_watching = is_watching || atexit(remove_drafts) == 0;
    file->next = drafts;
    drafts = file;
}

static void forget(const output_file *file) {
    for (output_file *each = drafts; each; each = each->next) {
        if (each->next == file) each->next = file->next;
    }
    if (drafts == file) drafts = file->next;
}

bool may_write(const invocation *call, const char *path) {
    struct stat existing;
    if (strcmp(path, "-") == 0 || stat(path, &existing) != 0 || !S_ISREG(existing.st_mode)) return true;
    for (char **operand = call->operands; *operand; operand++) {
        struct stat input;
        if ((strcmp(*operand, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(*operand, &input)) != 0 ||
            input.st_dev != existing.st_dev || input.st_ino != existing.st_ino)
            continue;
        say("%s is the file to read; choose another name", path);
        return false;
    }
    if (!flag_value(call, "overwrite")) say("%s exists; give --overwrite to replace it", path);
    return flag_value(call, "overwrite");
}

bool say_write_failure(const output_file *file) {
    say("cannot write %s: %s", file->path, strerror(errno));
    return false;
}

bool output_open(output_file *file, const invocation *call, const char *path) {
    *file = (output_file){.fd = -1};
    snprintf(file->path, sizeof file->path, "%s", path);
    if (!may_write(call, path)) return false;
    struct stat existing;
    if (strcmp(path, "-") == 0) {
        file->fd = dup(STDOUT_FILENO);
    } else if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        snprintf(file->draft, sizeof file->draft, "%.*s.heaplapse-XXXXXX", (int)(basename(path) - path),
                 path);
        file->fd = mkostemp(file->draft, O_CLOEXEC);
        if (file->fd >= 0) watch(file);
    }
    return file->fd >= 0 || say_write_failure(file);
}

bool output_close(output_file *file, bool is_whole) {
    if (file->fd < 0) return false;
    bool is_closed = close(file->fd) == 0;
    if (is_whole && (!is_closed || (*file->draft && rename(file->draft, file->path) != 0)))
        is_whole = say_write_failure(file);
    if (!is_whole && *file->draft) unlink(file->draft);
    forget(file);
    file->fd = -1;
    return is_whole;
}

void output_announce(const output_file *file, const char *what) {
    struct stat made;
    if (*file->draft && stat(file->path, &made) == 0)
        print_line("The %s is in %s (%s)", what, file->path, size_text((uint64_t)made.st_size).text);
}

int write_to_fd(void *fd, const void *bytes, size_t size) {
    return write_whole(*(int *)fd, bytes, size) ? 0 : errno;
}
