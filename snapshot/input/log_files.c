#include "snapshot/input/log_files.h"

#include "base/containers/id_map.h"
#include "base/os/temporary_file.h"
#include "gclog/parser.h"
#include "snapshot/input/unpacked_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, HEAD_EVENTS = 4 };

/* With `head`, it stops once that has its events. */
static bool feed_file(const log_files *self, gc_parser *parser, const log_file *from, const log_head *head,
                      hl_error *error) {
    char chunk[CHUNK_BYTES];
    FILE *file = open_unpacked(from->fd);
    for (size_t count; file && !(head && head->event_count >= HEAD_EVENTS) &&
                       (!self->goes_on || self->goes_on(self->context, error)) && !ferror(file) &&
                       (count = fread(chunk, 1, sizeof chunk, file)) > 0 && !ferror(file);)
        gc_parser_feed(parser, chunk, count);
    if (!file || ferror(file))
        error_set(error, errno == EILSEQ ? HL_DAMAGED : HL_IO_ERROR, "%.300s: cannot read the file: %s",
                  from->name, errno == EILSEQ ? "its compression is damaged" : strerror(errno));
    if (file) fclose(file);
    gc_parser_end_file(parser);
    return error->status == HL_OK;
}

static void on_head_event(void *context, const gc_event *event) {
    log_head *head = context;
    if (head->event_count == 0) head->first = *event;
    if (head->event_count++ < HEAD_EVENTS)
        head->fingerprint =
            pair_key(head->fingerprint,
                     (uint64_t)fmax(0, event->ns) + (uint64_t)fmax(0, fmin(1e18, 1e3 * event->start.uptime)));
}

static bool read_head(log_file *file, hl_error *error) {
    log_head *head = &file->head;
    *head = (log_head){.first = gc_event_of(GC_PAUSE)};
    gc_parser *parser = gc_parser_create((gc_listener){.context = head, .event = on_head_event});
    if (!parser) return fail_memory(error);
    bool ok = feed_file(&(log_files){0}, parser, file, head, error);
    lseek(file->fd, 0, SEEK_SET);
    gc_parser_finish(parser);
    head->has_start = gc_parser_has_seen_start(parser);
    gc_parser_free(parser);
    return ok;
}

bool is_gc_log(const char *path) {
    log_file file = {.name = path, .fd = open(path, O_RDONLY | O_CLOEXEC)};
    bool matches = file.fd >= 0 && read_head(&file, &(hl_error){0}) &&
                   (file.head.event_count > 0 || file.head.has_start);
    if (file.fd >= 0) close(file.fd);
    return matches;
}

/* Takes over the descriptor, which is -1 if the file could not be opened. */
static bool keep_file(log_files *self, log_file file, hl_error *error) {
    if (file.fd < 0)
        return fail(error, HL_IO_ERROR, "%.300s: cannot open the file: %s", file.name, strerror(errno));
    if (array_push(&self->all, file)) return true;
    close(file.fd);
    return fail_memory(error);
}

static bool add_file(log_files *self, const char *path, bool is_alone, hl_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    log_file file = {.name = is_standard ? "standard input" : path,
                     .fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)};
    if (file.fd >= 0) fstat(file.fd, &file.status);
    for (size_t i = 0; file.fd >= 0 && i < self->all.count; i++) {
        const struct stat *other = &self->all.items[i].status;
        if (other->st_dev == file.status.st_dev && other->st_ino == file.status.st_ino)
            return close(file.fd) == 0;
    }
    if (file.fd >= 0 && !is_alone && !S_ISREG(file.status.st_mode) && !S_ISDIR(file.status.st_mode)) {
        int original = file.fd;
        file.fd = copy_to_temporary(original, error);
        close(original);
    }
    return keep_file(self, file, error) &&
           (is_alone || read_head(&self->all.items[self->all.count - 1], error));
}

static bool are_copies(const log_head *a, const log_head *b) {
    return a->event_count >= HEAD_EVENTS && b->event_count >= HEAD_EVENTS &&
           a->fingerprint == b->fingerprint && !(fabs(a->first.start.wall - b->first.start.wall) > 0);
}

typedef enum ordering { BY_WALL, BY_CHANGE, BY_UPTIME, BY_ID, AS_GIVEN } ordering;

static double rank_of(const log_file *file, ordering order, size_t position) {
    const gc_event *first = &file->head.first;
    double changed = (double)file->status.st_mtim.tv_sec + (double)file->status.st_mtim.tv_nsec / 1e9;
    return (const double[]){first->start.wall, changed, first->start.uptime, first->id,
                            (double)position}[order];
}

static int by_rank(const void *first, const void *second) {
    const log_file *a = first;
    const log_file *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : a->fd - b->fd;
}

static bool sort_by(log_files *self, ordering order) {
    for (size_t i = 0; i < self->all.count; i++) {
        log_file *file = &self->all.items[i];
        file->rank = file->head.event_count ? rank_of(file, order, (size_t)file->fd) : -INFINITY;
        if (isnan(file->rank)) return false;
    }
    qsort(self->all.items, self->all.count, sizeof *self->all.items, by_rank);
    return true;
}

/* Uptime cannot order the files of several runs. Their times of change can, unless copying has reset them. */
static bool are_changes_telling(const log_files *self) {
    size_t starts = 0;
    const log_file *previous = NULL;
    for (const log_file *file = self->all.items; file < self->all.items + self->all.count; file++) {
        if (file->head.event_count == 0) continue;
        bool goes_on = previous && file->head.first.start.uptime > previous->head.first.start.uptime;
        if (previous && (file->rank - previous->rank < 0.1 || (!goes_on && !file->head.has_start)))
            return false;
        starts += file->head.has_start;
        previous = file;
    }
    return starts > 1;
}

static bool put_in_order(log_files *self, hl_error *error) {
    for (ordering order = BY_WALL;
         !sort_by(self, order) || (order == BY_CHANGE && !are_changes_telling(self));)
        order++;
    const log_file *files = self->all.items;
    for (size_t i = 0; i < self->all.count; i++) {
        for (size_t other = 0; other < i; other++) {
            if (are_copies(&files[other].head, &files[i].head))
                return fail(
                    error, HL_INVALID,
                    "%.200s and %.200s begin with the same events, which would count twice; leave one out",
                    files[other].name, files[i].name);
        }
    }
    return true;
}

bool log_files_open(log_files *self, char *const *paths, hl_error *error) {
    for (char *const *path = paths; *path; path++) {
        if (!add_file(self, *path, !paths[1], error)) return false;
    }
    return self->all.count < 2 || put_in_order(self, error);
}

bool log_files_reopen(log_files *self, const log_files *open_files, hl_error *error) {
    for (size_t i = 0; i < open_files->all.count; i++) {
        log_file file = open_files->all.items[i];
        file.fd = open(path_of_fd(file.fd).text, O_RDONLY | O_CLOEXEC);
        if (!keep_file(self, file, error)) return false;
    }
    return true;
}

bool log_files_read(log_files *self, gc_listener listener, hl_error *error) {
    gc_parser *parser = gc_parser_create(listener);
    if (!parser) return fail_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < self->all.count; i++) {
        self->current = self->all.items[i].name;
        ok = feed_file(self, parser, &self->all.items[i], NULL, error);
    }
    gc_parser_finish(parser);
    self->has_seen_start = gc_parser_has_seen_start(parser);
    gc_parser_free(parser);
    return ok;
}

void log_files_close(log_files *self) {
    for (size_t i = 0; i < self->all.count; i++) close(self->all.items[i].fd);
    array_free(&self->all);
}
