#include "agent/recording/file/store.h"

#include "agent/jvm/log.h"
#include "base/os/clock.h"
#include "base/text/quantity.h"
#include "control/protocol.h"

#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>

/* For the sections that close a dump or the file, and for two files' last blocks. */
enum { CLOSING_BYTES = 4 << 10, SLACK_BYTES = 16 << 10 };

/* The agent's allowance for its own buffers covers this much. */
enum { FREE_MEMORY_BYTES = 8 << 20 };

static int write_bytes(void *context, const void *bytes, size_t size) {
    store *self = context;
    return file_sink_write(self->successor ? self->successor : &self->file, bytes, size);
}

static bool refuse_for_keep(store *self, uint64_t bytes, hl_error *why) {
    if (!writer_output(self->writer)->is_in_dump) return fail(why, HL_OVER_LIMIT, "keep was reached");
    self->refused_bytes = bytes;
    return fail(why, HL_OVER_LIMIT, "keep (%s) is too small for a further %s; raise it",
                size_text(self->options->keep).text, size_text(bytes).text);
}

/* A recording that is meant to stay on outlives a full disk. Any other ends at the write that fails. */
static bool has_room(void *context, uint64_t bytes, bool is_closing, hl_error *why) {
    store *self = context;
    const recording_options *options = self->options;
    file_sink *file = self->successor ? self->successor : &self->file;
    if (!self->successor && file_sink_check(file) == FILE_LOST)
        return fail(why, HL_IO_ERROR, "the file was truncated or removed");
    if (options->keep == UNLIMITED && !options->on_oom) return true;
    uint64_t needed = bytes + (is_closing ? 0 : CLOSING_BYTES + self->reserve);
    if (atomic_load(&file->written) + needed > self->thinning.budget)
        return refuse_for_keep(self, bytes, why);
    int problem = file_sink_allocate(file, needed);
    return problem == 0 ||
           fail(why, HL_IO_ERROR, "cannot write the file: %s; free some space", strerror(problem));
}

static bool may_hold(void *context, uint64_t bytes) {
    store *self = context;
    atomic_fetch_add(&self->file.progress, 1);
    return bytes <= FREE_MEMORY_BYTES + atomic_load(&self->memory_room);
}

int store_open(store *self, const recording_options *options, uint64_t start_ms, hl_error *error) {
    enum { CHEAP_WHOLES_IN_KEEP = 16 };
    self->options = options;
    int problem = file_sink_open(&self->file, options, start_ms);
    if (problem != 0) {
        error_set(error, HL_IO_ERROR, "cannot create %.300s: %s; %s", self->file.path, strerror(problem),
                  dump_file_advice(problem));
        return START_FILE_ERROR + problem;
    }
    self->writer = self->file.is_stream
                       ? hl_writer_create(file_sink_write, &self->file)
                       : writer_create_sorted((output_store){write_bytes, self, self->file.fd, has_room,
                                                             may_hold, options->keep / CHEAP_WHOLES_IN_KEEP});
    self->thinning = (thinner){options->keep - SLACK_BYTES, &self->file, self->writer, 0};
    return self->writer || fail_memory(error) ? START_OK : START_NO_RESOURCES;
}

void store_close(store *self) {
    hl_writer_free(self->writer);
    file_sink_close(&self->file);
}

/* A dump takes about a byte for an object of 40. */
void store_reserve(store *self, uint64_t heap_bytes) {
    enum { HEAP_PER_BYTE = 24, FOR_CLASSES = 1 << 20, MOST_BYTES = 256 << 20 };
    struct statvfs disk;
    self->reserve = 0;
    if (heap_bytes == 0 || self->file.is_stream || fstatvfs(self->file.fd, &disk) != 0) return;
    const uint64_t bounds[] = {MOST_BYTES, self->options->keep / 4,
                               (uint64_t)disk.f_bavail * disk.f_frsize / 2};
    self->reserve = FOR_CLASSES + heap_bytes / HEAP_PER_BYTE;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        self->reserve = bounds[i] < self->reserve ? bounds[i] : self->reserve;
    file_sink_allocate(&self->file, CLOSING_BYTES + self->reserve);
}

static void warn_once(store *self, const char *action, const char *why) {
    if (!self->has_warned) log_line("cannot %s %s: %s", action, self->file.path, why);
    self->has_warned = true;
}

void store_check_file(store *self) {
    file_state state = file_sink_check(&self->file);
    if (state == FILE_IN_PLACE) return;
    file_sink next;
    int problem = file_sink_open_successor(&next, &self->file);
    if (problem == 0) {
        if (state == FILE_MOVED)
            writer_close_file(self->writer, &(hl_recording_end){unix_ms(), "the file was moved"});
        self->successor = &next;
        writer_restart(self->writer, next.fd);
        self->successor = NULL;
        problem = file_sink_take_over(&self->file, &next);
        if (problem != 0) writer_fail(self->writer, problem);
        if (problem == 0)
            log_line("%s was %s, so a new file begins there", self->file.path,
                     state == FILE_MOVED ? "moved" : "truncated or removed");
    } else if (state == FILE_LOST && file_sink_empty(&self->file)) {
        writer_restart(self->writer, self->file.fd);
    } else {
        warn_once(self, "begin a new file at", strerror(problem));
    }
    file_sink_discard(&next);
}

bool store_needs_thinning(const store *self) {
    uint64_t size = atomic_load(&self->file.written);
    return self->options->keep != UNLIMITED &&
           (self->refused_bytes != 0 || (size != self->size_when_tried && thinning_is_due(&self->thinning)));
}

const char *store_thin(store *self, uint64_t spare_memory, bool (*goes_on)(void *context)) {
    enum { WHOLE_DUMPS_NEEDED = 4 };
    hl_error error = {0};
    bool is_thinned = thin(&self->thinning, FREE_MEMORY_BYTES + spare_memory, goes_on, &error);
    uint64_t refused = self->refused_bytes;
    uint64_t dump = writer_totals(self->writer)->number;
    bool is_hopeless =
        refused != 0 && (error.status == HL_OVER_LIMIT || (is_thinned && self->refused_after == dump));
    if (refused != 0) self->refused_after = dump;
    self->refused_bytes = 0;
    self->size_when_tried = atomic_load(&self->file.written);
    file_sink_allocate(&self->file, CLOSING_BYTES + self->reserve);
    uint64_t least = least_file_bytes(self->writer);
    snprintf(self->limit, sizeof self->limit, "keep (%s) is too small for this heap; set it to at least %s",
             size_text(self->options->keep).text, size_text(WHOLE_DUMPS_NEEDED * (least + refused)).text);
    if (!is_thinned && !is_hopeless && error.status != HL_CANCELLED)
        warn_once(self, "thin", error.status == HL_OVER_LIMIT ? self->limit : error.message);
    return is_hopeless ? self->limit : NULL;
}
