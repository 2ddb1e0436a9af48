#include "cli/gclog/log_files.h"

#include "base/containers/id_map.h"
#include "cli/output/output.h"
#include "cli/spool.h"
#include "cli/unpacked_file.h"
#include "gclog/parser.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, HEAD_EVENTS = 4 };

/* With `head`, it stops once that has its events. False, with errno, if the file cannot be read. */
static bool feed_file(gc_parser *parser, int fd, const log_head *head) {
    static char chunk[CHUNK_BYTES];
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *file = open_unpacked(copy < 0 ? NULL : fdopen(copy, "r"));
    if (!file) return false;
    for (size_t count;
         !(head && head->event_count >= HEAD_EVENTS) && (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        gc_parser_feed(parser, chunk, count);
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    gc_parser_end_file(parser);
    errno = problem;
    return problem == 0;
}

static bool say_unreadable(const char *name) {
    say("%s: cannot read the file: %s", name,
        errno == EILSEQ ? "its compression is damaged" : strerror(errno));
    return false;
}

static void on_head_event(void *context, const gc_event *event) {
    log_head *head = context;
    if (head->event_count == 0) head->first = *event;
    if (head->event_count++ < HEAD_EVENTS)
        head->fingerprint =
            pair_key(head->fingerprint,
                     (uint64_t)fmax(0, event->ns) + (uint64_t)fmax(0, fmin(1e18, 1e3 * event->start.uptime)));
}

static bool read_head(int fd, log_head *head) {
    *head = (log_head){.first = gc_event_of(GC_PAUSE)};
    gc_parser *parser = gc_parser_create((gc_listener){.context = head, .event = on_head_event});
    require_memory(parser);
    bool ok = feed_file(parser, fd, head) && lseek(fd, 0, SEEK_SET) == 0;
    gc_parser_finish(parser);
    head->has_start = gc_parser_has_seen_start(parser);
    gc_parser_free(parser);
    return ok;
}

bool is_gc_log(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    log_head head;
    bool matches = fd >= 0 && read_head(fd, &head) && (head.event_count > 0 || head.has_start);
    if (fd >= 0) close(fd);
    return matches;
}

static bool add_file(log_files *self, const char *path, bool is_alone) {
    bool is_standard = strcmp(path, "-") == 0;
    log_file file = {.name = is_standard ? "standard input" : path,
                     .fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC)};
    if (file.fd < 0 || fstat(file.fd, &file.status) != 0) {
        say("%s: cannot open the file: %s", path, strerror(errno));
        return false;
    }
    for (size_t i = 0; i < self->all.count; i++) {
        const struct stat *other = &self->all.items[i].status;
        if (other->st_dev == file.status.st_dev && other->st_ino == file.status.st_ino)
            return close(file.fd) == 0;
    }
    if (!is_alone && !S_ISREG(file.status.st_mode)) file.fd = spool(file.fd);
    require_memory(array_push(&self->all, file));
    return is_alone || (file.fd >= 0 && read_head(file.fd, &self->all.items[self->all.count - 1].head)) ||
           say_unreadable(file.name);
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

static bool put_in_order(log_files *self) {
    for (ordering order = BY_WALL;
         !sort_by(self, order) || (order == BY_CHANGE && !are_changes_telling(self));)
        order++;
    const log_file *files = self->all.items;
    bool has_events = files[self->all.count - 1].head.event_count > 0;
    for (size_t i = 0; i < self->all.count; i++) {
        if (files[i].head.event_count == 0 && has_events) say("warning: %s has no GC events", files[i].name);
        for (size_t other = 0; other < i; other++) {
            if (!are_copies(&files[other].head, &files[i].head)) continue;
            say("%s and %s begin with the same events, which would count twice; leave one out",
                files[other].name, files[i].name);
            return false;
        }
    }
    return true;
}

bool log_files_open(log_files *self, char *const *paths) {
    for (char *const *path = paths; *path; path++) {
        if (!add_file(self, *path, !paths[1])) return false;
    }
    return self->all.count < 2 || put_in_order(self);
}

bool log_files_read(log_files *self, gc_listener listener) {
    gc_parser *parser = gc_parser_create(listener);
    require_memory(parser);
    bool ok = true;
    for (size_t i = 0; ok && i < self->all.count; i++) {
        self->current = self->all.items[i].name;
        ok = feed_file(parser, self->all.items[i].fd, NULL) || say_unreadable(self->current);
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
