#include "cli/view/tape.h"

#include "base/os/temporary_file.h"
#include "cli/output/output.h"
#include "cli/view/picture.h"
#include "gcspy/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ROW_NUMBERS = 1 << 25, MOST_PICTURE_GIB = 4 };

void tape_open(tape *self) {
    *self = (tape){.pictures_fd = -1, .trace_fd = -1};
    pthread_mutex_init(&self->lock, NULL);
}

void tape_clear(tape *self) {
    pthread_mutex_lock(&self->lock);
    json_decref(self->heading);
    array_free(&self->rows);
    array_free(&self->picture_ends);
    if (self->trace) gzclose(self->trace);
    if (self->pictures_fd >= 0) close(self->pictures_fd);
    self->heading = NULL;
    self->trace = NULL;
    self->pictures_fd = self->trace_fd = -1;
    self->trace_bytes = 0;
    self->error = (hl_error){0};
    pthread_mutex_unlock(&self->lock);
}

void tape_close(tape *self) {
    tape_clear(self);
    pthread_mutex_destroy(&self->lock);
}

static bool fail_to_store(tape *self) {
    return fail(&self->error, HL_IO_ERROR,
                "cannot keep the tiles in %.200s: %s; set TMPDIR to a folder with more room",
                temporary_folder(), strerror(errno));
}

/* Frees the records. */
static bool extend_trace(tape *self, buffer *records) {
    require_memory(!records->failed);
    bool ok = gzfwrite(records->bytes, records->size, 1, self->trace) == 1 || fail_to_store(self);
    if (ok) self->trace_bytes += records->size;
    buffer_free(records);
    return ok;
}

static json_t *heading_of(const gcspy_model *model) {
    json_t *heading = json_object();
    put_text(heading, "name", model->name ? model->name : "");
    put_text(heading, "info", model->info);
    json_t *events = put_array(heading, "event_names");
    for (size_t i = 0; i < model->event_names.count; i++) append_text(events, model->event_names.items[i]);
    json_t *spaces = put_array(heading, "spaces");
    for (size_t i = 0; i < model->spaces.count; i++) {
        json_t *space = append_object(spaces);
        put_text(space, "name", model->spaces.items[i].name);
        put_flag(space, "is_main", model->spaces.items[i].is_main);
    }
    return heading;
}

static bool on_boot(void *context, gcspy_model *model) {
    tape *self = context;
    pthread_mutex_lock(&self->lock);
    self->pictures_fd = temporary_file();
    self->trace_fd = self->pictures_fd < 0 ? -1 : temporary_file();
    bool ok = self->trace_fd >= 0 || fail_to_store(self);
    if (ok) {
        self->trace = gzdopen(self->trace_fd, "w1");
        require_memory(self->trace);
        self->heading = heading_of(model);
        self->space_count = model->spaces.count;
        self->row_width = ROW_HEAD + model->spaces.count + model->event_names.count;
        buffer start = {0};
        trace_put_start(&start, model);
        ok = extend_trace(self, &start);
    }
    for (size_t i = 0; i < model->spaces.count; i++) model->spaces.items[i].has_changed = true;
    pthread_mutex_unlock(&self->lock);
    return ok;
}

static uint64_t picture_start(const tape *self, size_t number) {
    return number > 0 ? self->picture_ends.items[number - 1] : 0;
}

static bool add_picture(tape *self, const gcspy_space *space, size_t position) {
    buffer picture = picture_of(space);
    pthread_mutex_lock(&self->lock);
    uint64_t start = picture_start(self, self->picture_ends.count);
    errno = ENOSPC;
    bool ok = pwrite(self->pictures_fd, picture.bytes, picture.size, (off_t)start) == (ssize_t)picture.size ||
              fail_to_store(self);
    self->current_pictures[position] = (int32_t)self->picture_ends.count;
    if (ok) require_memory(array_push(&self->picture_ends, start + picture.size));
    pthread_mutex_unlock(&self->lock);
    buffer_free(&picture);
    return ok;
}

static bool add_row(tape *self, const gcspy_model *model, const gcspy_event *event) {
    if (self->rows.count > MOST_ROW_NUMBERS ||
        picture_start(self, self->picture_ends.count) >> 30 >= MOST_PICTURE_GIB) {
        return fail(
            &self->error, HL_OVER_LIMIT,
            "the viewer keeps at most %d GiB of tiles and some millions of events; later ones are not shown",
            MOST_PICTURE_GIB);
    }
    require_memory(array_reserve(&self->rows, self->rows.count + self->row_width));
    int32_t *row = self->rows.items + self->rows.count;
    memcpy(row, (int32_t[ROW_HEAD]){(int32_t)event->id, event->elapsed_ms, event->compensation_ms},
           ROW_HEAD * sizeof *row);
    memcpy(row + ROW_HEAD, self->current_pictures, self->space_count * sizeof *row);
    memcpy(row + ROW_HEAD + self->space_count, model->event_counts, model->event_names.count * sizeof *row);
    self->rows.count += self->row_width;
    return true;
}

static bool on_event(void *context, gcspy_model *model, const gcspy_event *event) {
    tape *self = context;
    for (size_t i = 0; i < model->spaces.count; i++) {
        if (model->spaces.items[i].has_changed && !add_picture(self, &model->spaces.items[i], i))
            return false;
    }
    buffer records = {0};
    trace_put_event(&records, model, event);
    pthread_mutex_lock(&self->lock);
    bool ok = extend_trace(self, &records) && add_row(self, model, event);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

update_reader tape_reader(tape *self) {
    return (update_reader){.context = self, .on_boot = on_boot, .on_event = on_event};
}

static size_t event_count(const tape *self) {
    return self->heading ? self->rows.count / self->row_width : 0;
}

void tape_describe(tape *self, json_t *object) {
    pthread_mutex_lock(&self->lock);
    if (self->heading) require_memory(json_object_update_new(object, json_deep_copy(self->heading)) == 0);
    put_number(object, "event_count", event_count(self));
    pthread_mutex_unlock(&self->lock);
}

json_t *tape_rows(tape *self, size_t first, size_t most) {
    json_t *rows = json_array();
    pthread_mutex_lock(&self->lock);
    for (size_t at = first; at < event_count(self) && at - first < most; at++) {
        json_t *row = json_array();
        for (size_t i = 0; i < self->row_width; i++)
            require_memory(
                json_array_append_new(row, json_integer(self->rows.items[at * self->row_width + i])) == 0);
        require_memory(json_array_append_new(rows, row) == 0);
    }
    pthread_mutex_unlock(&self->lock);
    return rows;
}

bool tape_picture(tape *self, uint64_t number, buffer *out) {
    pthread_mutex_lock(&self->lock);
    bool ok = number < self->picture_ends.count;
    if (ok) {
        uint64_t start = picture_start(self, number);
        size_t size = self->picture_ends.items[number] - start;
        require_memory(buffer_reserve(out, size));
        ok = pread(self->pictures_fd, out->bytes + out->size, size, (off_t)start) == (ssize_t)size;
        out->size += size;
    }
    pthread_mutex_unlock(&self->lock);
    return ok;
}

gzFile tape_open_trace(tape *self, uint64_t *size) {
    pthread_mutex_lock(&self->lock);
    *size = self->trace_bytes;
    gzFile copy = self->trace && gzflush(self->trace, Z_SYNC_FLUSH) == Z_OK
                      ? gzopen(path_of_fd(self->trace_fd).text, "re")
                      : NULL;
    pthread_mutex_unlock(&self->lock);
    return copy;
}
