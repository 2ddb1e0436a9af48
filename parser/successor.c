#include "parser/successor.h"

#include "base/os/temporary_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

file_start file_start_of(int fd) {
    file_start start;
    return pread(fd, start.bytes, sizeof start.bytes, 0) == sizeof start.bytes ? start : (file_start){{0}};
}

int open_successor(const char *path, int fd, const file_start *start) {
    struct stat old;
    struct stat now;
    if (fstat(fd, &old) != 0 || stat(path, &now) != 0 || !S_ISREG(now.st_mode) ||
        (now.st_dev == old.st_dev && now.st_ino == old.st_ino))
        return -1;
    int next = open(path, O_RDONLY | O_CLOEXEC);
    if (next < 0 || start->bytes[0] == 0 ||
        memcmp(file_start_of(next).bytes, start->bytes, sizeof start->bytes) == 0)
        return next;
    close(next);
    return -1;
}

void path_of_open_file(char path[PATH_MAX], int fd) {
    static const char removed[] = " (deleted)";
    ssize_t length = readlink(path_of_fd(fd).text, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = 0;
    char *end = length >= (ssize_t)sizeof removed ? path + length + 1 - sizeof removed : path;
    if (strcmp(end, removed) == 0) *end = 0;
}
