#include "parser/input_file.h"

#include "base/os/clock.h"
#include "base/os/temporary_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPOOL_CHUNK = 1 << 16, FOLLOW_POLL_MS = 50 };

static bool fail_errno(input_file *input, const char *action) {
    return fail(input->error, HL_IO_ERROR, "cannot %s: %s", action, strerror(errno));
}

static bool open_spool(input_file *input) {
    input->spool = temporary_file();
    return input->spool >= 0 || fail_errno(input, "make a temporary file for the pipe; set TMPDIR");
}

bool input_file_open(input_file *input, int fd, bool follow, hl_error *error) {
    *input = (input_file){.fd = fd, .spool = -1, .follow = follow, .error = error};
    struct stat status;
    if (fstat(fd, &status) != 0) return fail_errno(input, "read the file");
    if (S_ISDIR(status.st_mode)) return fail(error, HL_IO_ERROR, "this is a folder; name a .lapse file");
    return S_ISREG(status.st_mode) || open_spool(input);
}

void input_file_close(input_file *input) {
    if (input->spool >= 0) close(input->spool);
}

static void spool_up_to(input_file *input, uint64_t end) {
    char chunk[SPOOL_CHUNK];
    while (input->spooled < end) {
        ssize_t got = read(input->fd, chunk, sizeof chunk);
        if (got < 0 && (errno == EINTR || errno == EAGAIN)) {
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
            continue;
        }
        if (got < 0) fail_errno(input, "read the pipe");
        if (got <= 0) return;
        errno = ENOSPC;
        if (pwrite(input->spool, chunk, (size_t)got, (off_t)input->spooled) != got) {
            fail_errno(input, "write the pipe's temporary file; set TMPDIR");
            return;
        }
        input->spooled += (uint64_t)got;
    }
}

bool file_is_being_written(int fd) {
    struct flock lock = {.l_type = F_RDLCK};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool input_file_wait(input_file *input) {
    if (input->check.goes_on && !input->check.goes_on(input->check.context)) {
        *input->error = (hl_error){HL_STOPPED, 0, "the wait for more was ended"};
        return false;
    }
    sleep_ns(FOLLOW_POLL_MS * MILLISECOND);
    return true;
}

size_t input_file_read(input_file *input, uint64_t offset, void *bytes, size_t size) {
    if (input->spool >= 0) spool_up_to(input, offset + size);
    size_t done = 0;
    while (done < size && input->error->status == HL_OK) {
        /* Asked before reading, so that the writer's last bytes are not missed. */
        bool may_grow = input->follow && file_is_being_written(input->fd);
        ssize_t got = pread(input->spool >= 0 ? input->spool : input->fd, (char *)bytes + done, size - done,
                            (off_t)(offset + done));
        if (got > 0) done += (size_t)got;
        if (got < 0 && errno != EINTR) fail_errno(input, "read the file");
        if (got == 0 && !may_grow) break;
        if (got == 0) input_file_wait(input);
    }
    return done;
}

void input_file_release(const input_file *input, uint64_t offset) {
    if (input->spool >= 0)
        (void)fallocate(input->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t)offset);
}
