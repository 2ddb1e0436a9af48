#include "agent/recording/file/store.h"

#include "agent/jvm/log.h"
#include "base/os/clock.h"
#include "base/text/quantity.h"
#include "control/protocol.h"

#include <stdio.h>
#include <string.h>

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
    uint64_t needed =
        bytes + (is_closing ? 0 : CLOSING_BYTES + (self->may_use_reserve ? 0 : self->thinning.reserve));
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
    self->thinning =
        (thinner){.budget = options->keep - SLACK_BYTES, .file = &self->file, .writer = self->writer};
    return self->writer || fail_memory(error) ? START_OK : START_NO_RESOURCES;
}

void store_close(store *self) {
    hl_writer_free(self->writer);
    file_sink_close(&self->file);
}

static void warn_once(store *self, const char *action, const char *why) {
    if (!self->has_warned) log_line("cannot %s %s: %s", action, self->file.path, why);
    self->has_warned = true;
}

static void renew_reserve(store *self) {
    uint64_t room = self->thinning.budget - atomic_load(&self->file.written);
    uint64_t wanted = CLOSING_BYTES + self->thinning.reserve;
    int problem = self->thinning.reserve ? file_sink_allocate(&self->file, wanted < room ? wanted : room) : 0;
    if (problem != 0) warn_once(self, "set aside room for on-oom in", strerror(problem));
}

/* A whole dump takes about a byte and a half for an object of 40. */
void store_reserve(store *self, uint64_t heap_bytes) {
    enum { HEAP_PER_BYTE = 24, FOR_CLASSES = 1 << 20, MOST_BYTES = 256 << 20 };
    if (self->file.is_stream) return;
    const uint64_t bounds[] = {MOST_BYTES, self->options->keep / 4, file_sink_disk_room(&self->file) / 2};
    uint64_t reserve = FOR_CLASSES + heap_bytes / HEAP_PER_BYTE;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) reserve = bounds[i] < reserve ? bounds[i] : reserve;
    self->thinning.reserve = reserve;
    renew_reserve(self);
}

void store_open_reserve(store *self) {
    self->may_use_reserve = true;
}

/* The JVM may well be about to end, so the history that led to the error is not thinned just now. */
void store_close_reserve(store *self, bool is_still_needed) {
    self->may_use_reserve = false;
    self->size_to_try_at = atomic_load(&self->file.written) + 1;
    if (!is_still_needed) self->thinning.reserve = 0;
    renew_reserve(self);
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
    self->size_to_try_at = 0;
    if (file_sink_check(&self->file) == FILE_IN_PLACE) renew_reserve(self);
}

bool store_needs_thinning(const store *self) {
    uint64_t size = atomic_load(&self->file.written);
    return self->options->keep != UNLIMITED &&
           (self->refused_bytes != 0 || (size >= self->size_to_try_at && thinning_is_due(&self->thinning)));
}

const char *store_thin(store *self, thinning_order order) {
    enum { WHOLE_DUMPS_NEEDED = 4, TRIES_IN_KEEP = 50 };
    hl_error error = {0};
    uint64_t refused = self->refused_bytes;
    uint64_t dump = writer_totals(self->writer)->number;
    bool had_dropped = self->thinning.has_dropped_landmarks;
    order.spare_memory += FREE_MEMORY_BYTES;
    order.is_urgent = refused != 0;
    bool is_thinned = thin(&self->thinning, &order, &error);
    bool is_hopeless =
        refused != 0 && (error.status == HL_OVER_LIMIT || (is_thinned && self->refused_after == dump));
    if (refused != 0 && is_thinned) self->refused_after = dump;
    self->refused_bytes = 0;
    self->size_to_try_at =
        atomic_load(&self->file.written) + (is_thinned ? 1 : self->options->keep / TRIES_IN_KEEP);
    renew_reserve(self);
    if (self->thinning.has_dropped_landmarks && !had_dropped)
        log_line("keep has no room for the first dump and all that have labels, so %s has lost some of them",
                 self->file.path);
    uint64_t least = least_file_bytes(self->writer);
    snprintf(self->limit, sizeof self->limit, "keep (%s) is too small for this heap; set it to at least %s",
             size_text(self->options->keep).text, size_text(WHOLE_DUMPS_NEEDED * (least + refused)).text);
    if (!is_thinned && !is_hopeless && error.status != HL_CANCELLED)
        warn_once(self, "thin", error.status == HL_OVER_LIMIT ? self->limit : error.message);
    return is_hopeless ? self->limit : NULL;
}
