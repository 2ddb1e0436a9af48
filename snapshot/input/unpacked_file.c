#include "snapshot/input/unpacked_file.h"

#include "base/os/temporary_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 18 };

/* zlib takes off a layer of gzip first, since libarchive does not check that format's checksum. */
typedef struct unpacker {
    gzFile file;
    struct archive *archive;
    bool has_entry;
    bool has_run_out;
    int problem;
    char block[BLOCK_BYTES];
} unpacker;

static la_ssize_t read_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    unpacker *self = context;
    int count = gzread(self->file, self->block, sizeof self->block);
    int cause = Z_OK;
    if (count < 0) gzerror(self->file, &cause);
    if (count < 0) self->problem = cause == Z_ERRNO ? errno : EILSEQ;
    self->has_run_out = count == 0;
    *block = self->block;
    return count;
}

/* Sets errno, unless the failure is only that the file has ended. */
static bool is_damage(const unpacker *self) {
    errno = self->problem ? self->problem : EILSEQ;
    return !self->has_run_out;
}

static ssize_t read_unpacked(void *cookie, char *out, size_t size) {
    unpacker *self = cookie;
    ssize_t count = self->has_entry ? archive_read_data(self->archive, out, size) : 0;
    if (count >= 0 || is_damage(self)) return count < 0 ? -1 : count;
    self->has_entry = false;
    return 0;
}

static int close_unpacked(void *cookie) {
    unpacker *self = cookie;
    int problem = errno;
    archive_read_free(self->archive);
    gzclose(self->file);
    free(self);
    errno = problem;
    return 0;
}

static bool enter(unpacker *self) {
    archive_read_support_filter_zstd(self->archive);
    archive_read_support_filter_xz(self->archive);
    archive_read_support_format_zip_streamable(self->archive);
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    int result = archive_read_open(self->archive, self, NULL, read_block, NULL);
    for (struct archive_entry *entry; !self->has_entry && (result == ARCHIVE_OK || result == ARCHIVE_WARN);) {
        result = archive_read_next_header(self->archive, &entry);
        self->has_entry =
            (result == ARCHIVE_OK || result == ARCHIVE_WARN) && archive_entry_filetype(entry) == AE_IFREG;
    }
    return self->has_entry || result == ARCHIVE_EOF || !is_damage(self);
}

FILE *open_unpacked(int fd) {
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    unpacker *self = copy < 0 ? NULL : calloc(1, sizeof *self);
    if (self) self->file = gzdopen(copy, "r");
    if (copy >= 0 && !(self && self->file)) close(copy);
    if (!self) return NULL;
    FILE *unpacked =
        self->file && (self->archive = archive_read_new()) && enter(self)
            ? fopencookie(self, "r", (cookie_io_functions_t){.read = read_unpacked, .close = close_unpacked})
            : NULL;
    if (!unpacked) close_unpacked(self);
    return unpacked;
}

bool unpacked_starts_with(int fd, const char *start, size_t size) {
    FILE *file = lseek(fd, 0, SEEK_SET) == 0 ? open_unpacked(fd) : NULL;
    size_t matched = 0;
    while (file && matched < size && getc(file) == (unsigned char)start[matched]) matched++;
    if (file) fclose(file);
    lseek(fd, 0, SEEK_SET);
    return matched == size;
}

/* Closes the file, which is null if it could not be opened. */
static bool write_to(int copy, FILE *file, read_watch watch, hl_error *error) {
    char block[1 << 16];
    bool is_written = file && copy >= 0;
    bool is_wanted = true;
    for (size_t count;
         is_written && is_wanted && (count = fread(block, 1, sizeof block, file)) > 0 && !ferror(file);) {
        is_written = write_whole(copy, block, count);
        if (is_written && watch.goes_on) is_wanted = watch.goes_on(watch.context, error);
    }
    bool is_read = file && !ferror(file);
    if (!is_read && errno == EILSEQ)
        error_set(error, HL_DAMAGED, "the packed file is damaged; copy it again");
    if (!is_read) error_set(error, HL_IO_ERROR, "cannot read the file: %s", strerror(errno));
    if (!is_written)
        error_set(error, HL_IO_ERROR,
                  "cannot keep a copy in %.200s: %s; set TMPDIR to a folder with more room",
                  temporary_folder(), strerror(errno));
    if (file) fclose(file);
    return is_read && is_written && is_wanted;
}

bool append_unpacked(int copy, int fd, hl_error *error) {
    lseek(copy, 0, SEEK_END);
    return write_to(copy, open_unpacked(fd), (read_watch){0}, error);
}

static int save(FILE *file, read_watch watch, hl_error *error) {
    int copy = file ? temporary_file() : -1;
    if (write_to(copy, file, watch, error) && lseek(copy, 0, SEEK_SET) == 0) return copy;
    if (copy >= 0) close(copy);
    return -1;
}

int copy_to_temporary(int fd, hl_error *error) {
    return save(fdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "r"), (read_watch){0}, error);
}

int unpack_to_temporary(int fd, read_watch watch, hl_error *error) {
    return save(open_unpacked(fd), watch, error);
}
