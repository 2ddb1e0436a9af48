#include "snapshot/input/segment_files.h"

#include "base/os/temporary_file.h"
#include "hprof/output.h"
#include "hprof/scanner.h"
#include "snapshot/input/unpacked_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* There is one for each thread of the collector. */
enum { MOST_SEGMENT_FILES = 256 };

void main_file_of(const char *path, char main_path[PATH_MAX]) {
    const char *dot = strrchr(path, '.');
    bool is_segment = dot && dot[1] == 'p' && dot[2] && !dot[2 + strspn(dot + 2, "0123456789")];
    if (is_segment) snprintf(main_path, PATH_MAX, "%.*s", (int)(dot - path), path);
    if (!is_segment || access(main_path, F_OK) != 0) snprintf(main_path, PATH_MAX, "%s", path);
}

static bool fail_to_join(hl_error *error) {
    return fail(error, HL_IO_ERROR, "cannot join its .p files in %.200s: %s", temporary_folder(),
                strerror(errno));
}

/* What begins at the offset then ends with a whole record, and the offset is that end. */
static bool mend(int joined, uint64_t *offset, bool *is_whole, hl_error *error) {
    size_t size = (size_t)lseek(joined, 0, SEEK_END);
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, joined, 0);
    if (start == MAP_FAILED) return fail_to_join(error);
    hprof_file file;
    hprof_mending found = {0};
    if (hprof_open(&file, &(hprof_bytes){.start = start, .size = size}, error))
        found = hprof_find_mending(&file, *offset, error);
    munmap(start, size);
    uint8_t length[4];
    hprof_store(length, found.segment_length, sizeof length);
    *offset = found.size;
    *is_whole = found.is_whole;
    return error->status == HL_OK &&
           (found.is_whole ||
            (ftruncate(joined, (off_t)found.size) == 0 &&
             (found.length_offset == 0 ||
              pwrite(joined, length, sizeof length, (off_t)found.length_offset) == sizeof length)) ||
            fail_to_join(error));
}

static bool append_file(int joined, const char *path, hl_error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW); /* No one has named what a link leads to. */
    if (fd < 0) return fail(error, HL_IO_ERROR, "cannot open %.300s: %s", path, strerror(errno));
    bool ok = append_unpacked(joined, fd, error);
    close(fd);
    return ok;
}

int join_segment_files(const char *main_path, hl_error *error) {
    int joined = -1;
    uint64_t offset = 0;
    bool is_whole = false;
    for (int number = 0; number < MOST_SEGMENT_FILES && !is_whole && error->status == HL_OK; number++) {
        char path[PATH_MAX + 8];
        snprintf(path, sizeof path, "%s.p%d", main_path, number);
        if (access(path, F_OK) != 0) continue;
        bool has_start = joined >= 0 || (((joined = temporary_file()) >= 0 || fail_to_join(error)) &&
                                         append_file(joined, main_path, error));
        if (has_start && mend(joined, &offset, &is_whole, error) && !is_whole)
            append_file(joined, path, error);
    }
    if (error->status == HL_OK) return joined;
    if (joined >= 0) close(joined);
    return -1;
}
