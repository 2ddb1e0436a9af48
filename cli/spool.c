#include "cli/spool.h"

#include "base/temporary_file.h"

#include <errno.h>
#include <unistd.h>

int spool(int fd) {
    int copy = temporary_file();
    char bytes[1 << 16];
    ssize_t count = -1;
    for (off_t offset = 0; copy >= 0 && (count = read(fd, bytes, sizeof bytes)) > 0; offset += count) {
        errno = ENOSPC;
        if (pwrite(copy, bytes, (size_t)count, offset) != count) break;
    }
    int problem = errno;
    if (count != 0 && copy >= 0) close(copy);
    close(fd);
    errno = problem;
    return count == 0 ? copy : -1;
}
