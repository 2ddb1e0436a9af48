#include "cli/hprof_file.h"

#include "base/os/temporary_file.h"
#include "cli/output/output.h"
#include "cli/output/output_file.h"
#include "cli/spool.h"
#include "cli/unpacked_file.h"
#include "hprof/import.h"
#include "hprof/tags.h"

#include <heaplapse/writer.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *unpacked_from_start(int fd) {
    int copy = lseek(fd, 0, SEEK_SET) == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    return copy < 0 ? NULL : open_unpacked(fdopen(copy, "r"));
}

static bool is_plain(int fd) {
    char start[sizeof HPROF_MAGIC - 1];
    return pread(fd, start, sizeof start, 0) == sizeof start && memcmp(start, HPROF_MAGIC, sizeof start) == 0;
}

bool is_hprof(int fd) {
    char start[sizeof HPROF_MAGIC - 1];
    if (pread(fd, start, 1, 0) != 1 || !may_begin_hprof(*start)) return false;
    FILE *file = unpacked_from_start(fd);
    bool matches =
        file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, HPROF_MAGIC, sizeof start) == 0;
    if (file) fclose(file);
    return matches;
}

static int unpack(int fd, hl_error *error) {
    FILE *file = unpacked_from_start(fd);
    int plain = file ? spool_stream(file) : -1;
    if (plain < 0 && errno == EILSEQ)
        error_set(error, HL_DAMAGED, "the packed file is damaged; copy it again");
    if (plain < 0)
        error_set(error, HL_IO_ERROR,
                  "cannot unpack it into %.200s: %s; set TMPDIR to a folder with more room",
                  temporary_folder(), strerror(errno));
    return plain;
}

static bool convert_plain(int fd, const char *name, uint32_t max_array, int out, hl_error *error) {
    struct stat file;
    void *bytes =
        fstat(fd, &file) == 0 ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED) return fail(error, HL_IO_ERROR, "cannot read the file: %s", strerror(errno));
    hl_writer *writer = hl_writer_create(write_to_fd, &out);
    hub listeners = {0};
    require_memory(writer && hub_add(&listeners, hl_writer_listener(writer)) == HL_OK);
    hl_error ending = {0};
    hl_status status = hprof_import(bytes, (size_t)file.st_size, max_array, &listeners, &ending);
    end_progress();
    if (status == HL_TRUNCATED) say("warning: %s: %s", name, ending.message);
    if (status != HL_OK && status != HL_TRUNCATED)
        *error = status == HL_STOPPED ? *hl_writer_error(writer) : ending;
    hub_free(&listeners);
    hl_writer_free(writer);
    munmap(bytes, (size_t)file.st_size);
    return error->status == HL_OK;
}

bool convert_hprof(int fd, const char *name, uint32_t max_array, int out, hl_error *error) {
    if (isatty(STDERR_FILENO)) fputs("\rReading the HPROF file...", stderr);
    if (is_plain(fd)) return convert_plain(fd, name, max_array, out, error);
    int plain = unpack(fd, error);
    bool ok = plain >= 0 && convert_plain(plain, name, max_array, out, error);
    if (plain >= 0) close(plain);
    end_progress();
    return ok;
}
