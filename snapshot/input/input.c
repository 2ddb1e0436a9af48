#include "snapshot/input/input.h"

#include "base/os/temporary_file.h"
#include "format/section.h"
#include "hprof/tags.h"
#include "parser/read.h"
#include "parser/stream.h"
#include "snapshot/input/segment_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_open(hl_error *error) {
    return fail(error, HL_IO_ERROR, "cannot open the file: %s%s", strerror(errno),
                errno == EACCES ? "; a dump can be read only by its JVM's user and root" : "");
}

/* It looks at the first byte without taking it. */
static bool pipe_has_recording(int fd) {
    uint8_t first = 0;
    int copy[2];
    if (recv(fd, &first, 1, MSG_PEEK) != 1 && pipe2(copy, O_CLOEXEC) == 0) {
        if (tee(fd, copy[1], 1, 0) != 1 || read(copy[0], &first, 1) != 1) first = 0;
        close(copy[0]);
        close(copy[1]);
    }
    return file_header_may_match(&first, 1);
}

bool input_open(input *file, const char *path, input_use use, hl_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    char main_path[PATH_MAX];
    main_file_of(path, main_path);
    *file = (input){path, is_standard ? "standard input" : path,
                    .fd = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(main_path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (file->fd < 0 || fstat(file->fd, &status) != 0) return fail_to_open(error);
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        if (use == READ_ONCE && pipe_has_recording(file->fd)) return true;
        int copy = copy_to_temporary(file->fd, error);
        close(file->fd);
        if ((file->fd = copy) < 0) return false;
    }
    file->start = file_start_of(file->fd);
    uint8_t start[sizeof HPROF_MAGIC - 1];
    if (pread(file->fd, start, sizeof start, 0) != sizeof start || file_header_may_match(start, sizeof start))
        return true;
    file->is_packed = memcmp(start, HPROF_MAGIC, sizeof start) != 0;
    file->is_hprof = !file->is_packed || unpacked_starts_with(file->fd, HPROF_MAGIC, sizeof start);
    int joined = file->is_hprof && !is_standard ? join_segment_files(main_path, error) : -1;
    if (joined < 0) return error->status == HL_OK;
    close(file->fd);
    file->fd = joined;
    file->is_packed = false;
    return true;
}

bool input_catch_up(const input *file) {
    int next = file->is_hprof ? -1 : open_successor(file->path, file->fd, &file->start);
    if (next < 0) return false;
    bool ok = dup3(next, file->fd, O_CLOEXEC) >= 0;
    close(next);
    return ok;
}

bool input_reopen(input *file, const input *open_file, hl_error *error) {
    *file = *open_file;
    file->fd = open(path_of_fd(open_file->fd).text, O_RDONLY | O_CLOEXEC);
    return file->fd >= 0 || fail_to_open(error);
}

void input_close(input *file) {
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
}

bool input_map_hprof(const input *file, hprof_bytes *bytes, hl_error *error) {
    int fd = file->is_packed && lseek(file->fd, 0, SEEK_SET) == 0
                 ? unpack_to_temporary(file->fd, file->watch, error)
                 : file->fd;
    struct stat plain;
    void *start = fd >= 0 && fstat(fd, &plain) == 0
                      ? mmap(NULL, (size_t)plain.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                      : MAP_FAILED;
    bool ok = start != MAP_FAILED || fail(error, HL_IO_ERROR, "cannot read the file: %s", strerror(errno));
    if (fd >= 0 && fd != file->fd) close(fd);
    if (ok)
        *bytes = (hprof_bytes){start, (size_t)plain.st_size, .is_mapped = true,
                               .goes_on = file->watch.goes_on, .context = file->watch.context};
    return ok;
}

void input_unmap_hprof(hprof_bytes *bytes) {
    if (bytes->start) munmap((void *)bytes->start, bytes->size);
    *bytes = (hprof_bytes){0};
}

hl_status input_convert(const input *file, uint32_t max_array, hl_sink sink, void *context, hl_error *error) {
    hprof_bytes bytes = {0};
    hub listeners = {0};
    hl_writer *writer = hl_writer_create(sink, context);
    if (!writer || hub_add(&listeners, hl_writer_listener(writer)) != HL_OK) {
        (void)fail_memory(error);
    } else if (input_map_hprof(file, &bytes, error) &&
               hprof_import(&bytes, max_array, &listeners, error) == HL_STOPPED) {
        *error = *hl_writer_error(writer);
    }
    input_unmap_hprof(&bytes);
    hub_free(&listeners);
    hl_writer_free(writer);
    return error->status;
}

static int feed_parser(void *parser, const void *bytes, size_t size) {
    return hl_parser_feed(parser, bytes, size) == HL_OK ? 0 : ECANCELED;
}

uint32_t input_stream(const input *file, stream_choice choice, const hl_listener *listeners, size_t count,
                      hl_error *ending) {
    hl_parser *parser = hl_parser_create();
    bool ok = parser;
    for (size_t i = 0; ok && i < count; i++) ok = hl_parser_add_listener(parser, &listeners[i]) == HL_OK;
    if (file->is_hprof && choice.dump == HL_LAST_DUMP) choice.dump = 1;
    if (ok && choice.dump != 0) hl_parser_select(parser, choice.dump, choice.dump);
    if (!ok) (void)fail_memory(ending);
    if (ok && file->is_hprof) input_convert(file, HPROF_ARRAY_ELEMENTS, feed_parser, parser, ending);
    if (ok && !file->is_hprof) parser_read_named(parser, file->fd, file->path, choice.flags);
    if (ok && hl_parser_error(parser)->status != HL_OK) *ending = *hl_parser_error(parser);
    uint32_t dumps = ok ? parser->last_dump : 0;
    hl_parser_free(parser);
    return dumps;
}
