#include "agent/recording/file_sink.h"

#include "base/os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FLAGS = O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, OWNER_ONLY = 0600, POLL_MS = 100 };

static int resolve_path(file_sink *sink, const char *pattern, uint64_t start_ms) {
    buffer path = {0};
    if (pattern[0] != '/' && getcwd(sink->path, sizeof sink->path)) {
        buffer_put_string(&path, sink->path);
        if (strcmp(sink->path, "/") != 0) buffer_put_byte(&path, '/');
    }
    file_pattern_expand(&path, pattern, (uint64_t)getpid(), start_ms);
    sink->path[0] = 0;
    strncat(sink->path, buffer_string(&path), sizeof sink->path - 1);
    int problem = path.size >= sizeof sink->path ? ENAMETOOLONG : 0;
    if (path.failed) problem = ENOMEM;
    buffer_free(&path);
    return problem;
}

/* A pipe or a device loses nothing by being written. One that another user planted is refused. */
static bool is_own_stream(const struct stat *file) {
    return (S_ISFIFO(file->st_mode) || S_ISCHR(file->st_mode)) &&
           (file->st_uid == geteuid() || file->st_uid == 0);
}

static int lock(int fd) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_held = fcntl(fd, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
    return is_held ? EBUSY : 0;
}

static int open_existing(file_sink *sink, bool overwrite) {
    struct stat file;
    if (stat(sink->path, &file) != 0) return EEXIST;
    if (S_ISDIR(file.st_mode)) return EISDIR;
    bool is_stream = is_own_stream(&file);
    if (!is_stream && !overwrite) return EEXIST;
    sink->fd = open(sink->path, OPEN_FLAGS | (is_stream ? 0 : O_NOFOLLOW));
    if (sink->fd < 0 || fstat(sink->fd, &file) != 0) return errno;
    if (is_own_stream(&file)) return 0;
    if (!overwrite || !S_ISREG(file.st_mode)) return EEXIST;
    if (file.st_uid != geteuid()) return EPERM;
    if (lock(sink->fd) != 0) return EBUSY;
    return fchmod(sink->fd, OWNER_ONLY) == 0 && ftruncate(sink->fd, 0) == 0 ? 0 : errno;
}

int file_sink_open(file_sink *sink, const recording_options *options, uint64_t start_ms) {
    sink->fd = -1;
    sink->is_new = false;
    atomic_init(&sink->written, 0);
    atomic_init(&sink->give_up_at, UNLIMITED);
    int problem = resolve_path(sink, options->file, start_ms);
    if (problem != 0) return problem;
    sink->fd = open(sink->path, OPEN_FLAGS | O_CREAT | O_EXCL, OWNER_ONLY);
    if (sink->fd >= 0) {
        sink->is_new = true;
        return lock(sink->fd);
    }
    return errno == EEXIST ? open_existing(sink, options->overwrite) : errno;
}

static int write_all(file_sink *sink, const void *bytes, size_t size) {
    for (const char *rest = bytes; size > 0;) {
        ssize_t count = write(sink->fd, rest, size);
        if (count >= 0) {
            rest += count;
            size -= (size_t)count;
            atomic_fetch_add(&sink->written, (uint64_t)count);
        } else if (errno == EAGAIN) {
            if (monotonic_ns() > atomic_load(&sink->give_up_at)) return ETIMEDOUT;
            poll(&(struct pollfd){.fd = sink->fd, .events = POLLOUT}, 1, POLL_MS);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int file_sink_write(void *context, const void *bytes, size_t size) {
    file_sink *sink = context;
    sink->problem = write_all(sink, bytes, size);
    return sink->problem;
}

void file_sink_close(file_sink *sink) {
    if (sink->fd < 0) return;
    if (sink->is_new && atomic_load(&sink->written) == 0) unlink(sink->path);
    close(sink->fd);
    sink->fd = -1;
}
