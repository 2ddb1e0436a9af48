#include "cli/spool.h"

#include "base/os/temporary_file.h"
#include "cli/output/output_file.h"

#include <errno.h>
#include <unistd.h>

int spool_stream(FILE *file) {
    int copy = temporary_file();
    char bytes[1 << 16];
    bool ok = copy >= 0;
    while (ok && !feof(file)) {
        size_t count = fread(bytes, 1, sizeof bytes, file);
        ok = !ferror(file) && write_whole(copy, bytes, count);
    }
    ok = ok && lseek(copy, 0, SEEK_SET) == 0;
    int problem = errno;
    if (!ok && copy >= 0) close(copy);
    fclose(file);
    errno = problem;
    return ok ? copy : -1;
}

int spool(int fd) {
    FILE *file = fdopen(fd, "r");
    if (!file) close(fd);
    return file ? spool_stream(file) : -1;
}
