#include "cli/commands/gcspy/playable.h"

#include "cli/output/output.h"
#include "gcspy/trace.h"
#include "snapshot/input/unpacked_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool is_trace(const input *file) {
    return unpacked_starts_with(file->fd, JAVA_STREAM_START, JAVA_STREAM_START_BYTES);
}

FILE *open_trace(const input *file, hl_error *error) {
    FILE *trace = lseek(file->fd, 0, SEEK_SET) == 0 ? open_unpacked(file->fd) : NULL;
    if (!trace) error_set(error, HL_IO_ERROR, "cannot read the file: %s", strerror(errno));
    return trace;
}

static bool stop_at_boot(void *context, gcspy_model *model) {
    (void)context, (void)model;
    return false;
}

static bool check_trace(const input *file, hl_error *error) {
    update_reader reader = {.on_boot = stop_at_boot};
    FILE *trace = open_trace(file, error);
    bool ok = trace && trace_read(trace, &reader, error);
    model_free(&reader.model);
    if (trace) fclose(trace);
    return ok;
}

static hl_flow stop_at_recording(void *context, const hl_recording *event) {
    (void)context, (void)event;
    return HL_STOP;
}

static bool check_dumps(const input *file, hl_error *error) {
    input_stream(file, (stream_choice){0},
                 &(hl_listener){sizeof(hl_listener), .recording = stop_at_recording}, 1, error);
    return error->status == HL_STOPPED;
}

bool check_playable(const input *file, bool holds_trace) {
    hl_error error = {0};
    bool ok = holds_trace ? check_trace(file, &error) : check_dumps(file, &error);
    if (!ok) say("%s: %s", file->name, error.message);
    return ok;
}
