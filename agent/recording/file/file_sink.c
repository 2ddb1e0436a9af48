#include "agent/recording/file/file_sink.h"

#include "base/os/clock.h"
#include "format/section.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { OPEN_FLAGS = O_CLOEXEC | O_NONBLOCK | O_NOCTTY, OWNER_ONLY = 0600, POLL_MS = 100 };

#define DRAFT_ENDING ".part"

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

static int create(file_sink *sink) {
    sink->fd = open(sink->path, OPEN_FLAGS | O_RDWR | O_CREAT | O_EXCL, OWNER_ONLY);
    sink->is_new = sink->fd >= 0;
    return sink->is_new ? lock(sink->fd) : errno;
}

static bool name_beside(char name[PATH_MAX], const file_sink *sink, const char *ending) {
    return snprintf(name, PATH_MAX, "%s%s", sink->path, ending) < PATH_MAX;
}

/* As java -version or a failed start leaves it. Whatever cannot be read as such is taken to be of value. */
static bool is_recording_of_nothing(int fd) {
    uint8_t bytes[SECTION_HEADER_SIZE];
    if (pread(fd, bytes, FILE_HEADER_SIZE, 0) != FILE_HEADER_SIZE ||
        !file_header_check(bytes, &(hl_error){0}))
        return false;
    section_header header;
    for (off_t at = FILE_HEADER_SIZE; pread(fd, bytes, sizeof bytes, at) == sizeof bytes;
         at += SECTION_HEADER_SIZE + (off_t)header.stored_size) {
        if (!section_header_read(bytes, &header, &(hl_error){0}) ||
            (header.kind != SECTION_CATALOG && header.kind != SECTION_END))
            return false;
    }
    return true;
}

static int truncate_existing(const file_sink *sink) {
    return fchmod(sink->fd, OWNER_ONLY) == 0 && ftruncate(sink->fd, 0) == 0 ? 0 : errno;
}

static int back_up(file_sink *sink) {
    char backup[PATH_MAX];
    if (!name_beside(backup, sink, BACKUP_ENDING)) return ENAMETOOLONG;
    if (access(backup, F_OK) == 0 && is_recording_of_nothing(sink->fd)) return truncate_existing(sink);
    if (rename(sink->path, backup) != 0) return errno;
    close(sink->fd);
    return create(sink);
}

static int open_existing(file_sink *sink, const recording_options *options) {
    struct stat file;
    bool overwrite = options->overwrite != OVERWRITE_OFF;
    if (stat(sink->path, &file) != 0) return EEXIST;
    if (S_ISDIR(file.st_mode)) return EISDIR;
    sink->is_stream = is_own_stream(&file);
    if (sink->is_stream && options->keep != UNLIMITED) return ESPIPE;
    if (!sink->is_stream && !overwrite) return EEXIST;
    sink->fd = open(sink->path, OPEN_FLAGS | (sink->is_stream ? O_WRONLY : O_RDWR | O_NOFOLLOW));
    if (sink->fd < 0 || fstat(sink->fd, &file) != 0) return errno;
    if (sink->is_stream) return is_own_stream(&file) ? 0 : EEXIST;
    if (!S_ISREG(file.st_mode)) return EEXIST;
    if (file.st_uid != geteuid()) return EPERM;
    if (lock(sink->fd) != 0) return EBUSY;
    if (options->overwrite == OVERWRITE_BACKUP && file.st_size > 0) return back_up(sink);
    return truncate_existing(sink);
}

int file_sink_open(file_sink *sink, const recording_options *options, uint64_t start_ms) {
    sink->fd = -1;
    sink->is_new = false;
    atomic_init(&sink->written, 0);
    atomic_init(&sink->give_up_at, UNLIMITED);
    int problem = resolve_path(sink, options->file, start_ms);
    if (problem != 0) return problem;
    problem = create(sink);
    if (problem == EEXIST) problem = open_existing(sink, options);
    char draft[PATH_MAX];
    if (problem == 0 && options->keep != UNLIMITED && name_beside(draft, sink, DRAFT_ENDING)) unlink(draft);
    return problem;
}

static int write_all(file_sink *sink, const void *bytes, size_t size) {
    for (const char *rest = bytes; size > 0;) {
        ssize_t count = write(sink->fd, rest, size);
        if (count >= 0) {
            rest += count;
            size -= (size_t)count;
            atomic_fetch_add(&sink->written, (uint64_t)count);
            atomic_fetch_add(&sink->progress, 1);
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

static int allocate_to(file_sink *sink, uint64_t end) {
    uint64_t written = atomic_load(&sink->written);
    if (end > written &&
        fallocate(sink->fd, FALLOC_FL_KEEP_SIZE, (off_t)written, (off_t)(end - written)) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return errno;
    sink->allocated = end;
    return 0;
}

uint64_t file_sink_disk_room(const file_sink *sink) {
    struct statvfs disk;
    return fstatvfs(sink->fd, &disk) == 0 && disk.f_blocks > 0 ? (uint64_t)disk.f_bavail * disk.f_frsize
                                                               : UINT64_MAX;
}

/* It asks first, since a request that fails may keep what it got, and that can be given back only with all
 * the rest. */
int file_sink_allocate(file_sink *sink, uint64_t bytes) {
    uint64_t written = atomic_load(&sink->written);
    uint64_t before = sink->allocated > written ? sink->allocated : written;
    uint64_t end = written + bytes;
    if (end <= before) return 0;
    if (end - before > file_sink_disk_room(sink)) return ENOSPC;
    int problem = allocate_to(sink, end);
    if (problem == 0) return 0;
    sink->allocated = end;
    file_sink_trim(sink);
    allocate_to(sink, before);
    return problem;
}

void file_sink_trim(file_sink *sink) {
    struct stat file;
    if (sink->allocated > 0 && fstat(sink->fd, &file) == 0 && ftruncate(sink->fd, file.st_size) == 0)
        sink->allocated = 0;
}

/* A write that follows a truncation leaves zeroes where the header was. */
static bool is_sound(const file_sink *sink, const struct stat *own) {
    uint64_t written = atomic_load(&sink->written);
    uint8_t start[4] = {0};
    return own->st_nlink > 0 && (uint64_t)own->st_size >= written &&
           (written == 0 || pread(sink->fd, start, sizeof start, 0) < 0 ||
            file_header_may_match(start, sizeof start));
}

/* logrotate leaves an empty file under the old name. */
static bool may_replace(const file_sink *sink, bool *is_own) {
    struct stat own;
    struct stat named;
    *is_own = false;
    if (lstat(sink->path, &named) != 0) return errno == ENOENT;
    *is_own = fstat(sink->fd, &own) == 0 && own.st_dev == named.st_dev && own.st_ino == named.st_ino;
    return *is_own || (S_ISREG(named.st_mode) && named.st_size == 0);
}

file_state file_sink_check(const file_sink *sink) {
    struct stat own;
    bool is_own = false;
    if (sink->is_stream || fstat(sink->fd, &own) != 0) return FILE_IN_PLACE;
    if (!is_sound(sink, &own)) return FILE_LOST;
    return may_replace(sink, &is_own) && !is_own ? FILE_MOVED : FILE_IN_PLACE;
}

int file_sink_open_successor(file_sink *next, const file_sink *sink) {
    *next = (file_sink){.fd = -1, .give_up_at = UNLIMITED};
    if (!name_beside(next->path, sink, DRAFT_ENDING)) return ENAMETOOLONG;
    if (!may_replace(sink, &(bool){false})) return EEXIST;
    unlink(next->path);
    return create(next);
}

/* The old file is unlocked last, so that a reader who finds it so also finds the new one. */
int file_sink_take_over(file_sink *sink, file_sink *next) {
    if (!may_replace(sink, &(bool){false})) return EEXIST;
    if (fdatasync(next->fd) != 0 || rename(next->path, sink->path) != 0) return errno;
    file_sink_trim(sink);
    close(sink->fd);
    sink->fd = next->fd;
    sink->allocated = next->allocated;
    atomic_store(&sink->written, atomic_load(&next->written));
    next->fd = -1;
    return 0;
}

bool file_sink_empty(file_sink *sink) {
    struct stat own;
    if (fstat(sink->fd, &own) != 0 || own.st_nlink == 0 || ftruncate(sink->fd, 0) != 0 ||
        lseek(sink->fd, 0, SEEK_SET) != 0)
        return false;
    sink->allocated = 0;
    atomic_store(&sink->written, 0);
    return true;
}

void file_sink_discard(file_sink *next) {
    if (next->fd < 0) return;
    unlink(next->path);
    close(next->fd);
    next->fd = -1;
}

void file_sink_close(file_sink *sink) {
    if (sink->fd < 0) return;
    file_sink_trim(sink);
    if (sink->is_new && atomic_load(&sink->written) == 0) unlink(sink->path);
    close(sink->fd);
    sink->fd = -1;
}
