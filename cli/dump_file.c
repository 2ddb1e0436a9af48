#include "cli/dump_file.h"

#include "base/os/temporary_file.h"
#include "base/text/text.h"
#include "cli/hprof_file.h"
#include "cli/spool.h"
#include "control/options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

const char *dump_file_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Without taking it. 0 if there is none. */
static char first_byte_of_pipe(int fd) {
    char first = 0;
    int copy[2];
    if (recv(fd, &first, 1, MSG_PEEK) == 1 || pipe2(copy, O_CLOEXEC) != 0) return first;
    if (tee(fd, copy[1], 1, 0) != 1 || read(copy[0], &first, 1) != 1) first = 0;
    close(copy[0]);
    close(copy[1]);
    return first;
}

static bool fail_temporary(hl_error *error) {
    return fail(error, HL_IO_ERROR, "cannot keep a copy in %.200s: %s; set TMPDIR to another folder",
                temporary_folder(), strerror(errno));
}

static bool convert(dump_file *file, const char *path, bool with_values, hl_error *error) {
    recording_options usual;
    options_init(&usual);
    int original = file->fd;
    *file = (dump_file){temporary_file(), true};
    bool ok = (file->fd >= 0 || fail_temporary(error)) &&
              convert_hprof(original, dump_file_name(path), with_values ? (uint32_t)usual.max_array : 0,
                            file->fd, error);
    size_t length = strlen(error->message);
    if (!ok && text_starts_with(error->message, "cannot write"))
        snprintf(error->message + length, sizeof error->message - length,
                 ", for its copy in %.200s; set TMPDIR to a folder with more room", temporary_folder());
    close(original);
    if (!ok && file->fd >= 0) close(file->fd);
    return ok;
}

bool dump_file_open(dump_file *file, const char *path, unsigned ways, hl_error *error) {
    *file = (dump_file){.fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                     : open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (file->fd < 0 || fstat(file->fd, &status) != 0)
        return fail(error, HL_IO_ERROR, "cannot open the file: %s%s", strerror(errno),
                    errno == EACCES ? "; a dump can be read only by its JVM's user and root" : "");
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        if (!(ways & OPEN_REREADABLE) && !may_begin_hprof(first_byte_of_pipe(file->fd))) return true;
        if ((file->fd = spool(file->fd)) < 0) return fail_temporary(error);
    }
    return ways & OPEN_UNCONVERTED || !is_hprof(file->fd) ||
           convert(file, path, ways & OPEN_WITH_VALUES, error);
}
