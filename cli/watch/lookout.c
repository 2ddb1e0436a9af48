#include "cli/watch/lookout.h"

#include "base/text/text.h"
#include "parser/input_file.h"

#include <heaplapse/parser.h>

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void lookout_open(lookout *self, const char *path) {
    struct stat file;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    self->takes_any = text_ends_with(path, "/") || (stat(path, &file) == 0 && S_ISDIR(file.st_mode));
    snprintf(self->folder, sizeof self->folder, "%s", self->takes_any ? path : dirname(copy));
    if (!self->takes_any) snprintf(self->named, sizeof self->named, "%s", path);
    memcpy(self->path, self->named, sizeof self->path);
}

static bool look_at(const char *path, struct stat *file) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_being_written = fd >= 0 && file_is_being_written(fd);
    if (stat(path, file) != 0) *file = (struct stat){0};
    if (fd >= 0) close(fd);
    return is_being_written;
}

typedef struct candidate {
    const lookout *of;
    bool follows;
} candidate;

/* One that ran beside ours is another service, though it has the same main class. */
static hl_flow on_recording(void *context, const hl_recording *event) {
    candidate *self = context;
    for (size_t i = 0; i < event->property_count; i++) {
        const hl_property *each = &event->properties[i];
        self->follows |= strcmp(each->key, "main") == 0 && strcmp(each->value, self->of->program) == 0 &&
                         (time_t)(event->start_ms / 1000) >= self->of->last_written;
    }
    return HL_STOP;
}

static bool follows_ours(const lookout *self, const char *path) {
    candidate found = {self, false};
    hl_parser *parser = hl_parser_create();
    if (parser && hl_parser_add_listener(parser, &(hl_listener){sizeof(hl_listener), &found,
                                                                .recording = on_recording}) == HL_OK)
        hl_parser_read_file(parser, path, 0);
    hl_parser_free(parser);
    return found.follows;
}

static double written_at(const struct stat *file) {
    return (double)file->st_mtim.tv_sec + (double)file->st_mtim.tv_nsec / 1e9;
}

/* One that an agent has open comes before any that is closed, such as an extract. */
static void find_next(lookout *self) {
    DIR *folder = opendir(self->folder);
    double newest = written_at(&self->seen);
    bool has_open_one = false;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[PATH_MAX];
        struct stat file;
        if (!text_ends_with(entry->d_name, ".lapse") ||
            snprintf(path, sizeof path, "%s%s%s", self->folder, text_ends_with(self->folder, "/") ? "" : "/",
                     entry->d_name) >= PATH_MAX ||
            stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_ino == self->seen.st_ino)
            continue;
        bool is_open = look_at(path, &file);
        bool is_better = is_open == has_open_one ? written_at(&file) > newest : is_open;
        if (!is_better || !(self->takes_any || (is_open && follows_ours(self, path)))) continue;
        newest = written_at(&file);
        has_open_one = is_open;
        memcpy(self->path, path, sizeof path);
    }
    if (folder) closedir(folder);
}

bool lookout_has_news(lookout *self) {
    struct stat before = self->seen;
    bool was_being_written = self->is_being_written;
    if (*self->named && look_at(self->named, &self->seen)) memcpy(self->path, self->named, sizeof self->path);
    if (!look_at(self->path, &self->seen) && (self->takes_any || *self->program)) find_next(self);
    self->is_being_written = look_at(self->path, &self->seen);
    if (self->seen.st_ino != 0) self->last_written = self->seen.st_mtim.tv_sec;
    return self->is_being_written != was_being_written || self->seen.st_ino != before.st_ino ||
           self->seen.st_size != before.st_size || self->seen.st_mtim.tv_sec != before.st_mtim.tv_sec;
}
