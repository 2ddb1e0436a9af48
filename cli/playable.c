#include "cli/playable.h"

#include "cli/output/output.h"
#include "cli/reading.h"
#include "cli/unpacked_file.h"
#include "gcspy/trace.h"

#include <errno.h>
#include <string.h>

bool is_trace(const char *path) {
    char start[JAVA_STREAM_START_BYTES];
    FILE *file = open_unpacked(fopen(path, "rbe"));
    bool matches = file && fread(start, sizeof start, 1, file) == 1 &&
                   memcmp(start, JAVA_STREAM_START, sizeof start) == 0;
    if (file) fclose(file);
    return matches;
}

FILE *open_trace(const char *path, hl_error *error) {
    FILE *file = open_unpacked(fopen(path, "rbe"));
    if (!file) error_set(error, HL_IO_ERROR, "cannot open the file: %s", strerror(errno));
    return file;
}

static bool stop_at_boot(void *context, gcspy_model *model) {
    (void)context, (void)model;
    return false;
}

bool check_trace(const char *path) {
    hl_error error = {0};
    update_reader reader = {.on_boot = stop_at_boot};
    FILE *file = open_trace(path, &error);
    bool ok = file && trace_read(file, &reader, &error);
    model_free(&reader.model);
    if (file) fclose(file);
    if (!ok) say("%s: %s", path, error.message);
    return ok;
}

static hl_flow stop_at_recording(void *context, const hl_recording *event) {
    (void)context, (void)event;
    return HL_STOP;
}

bool check_recording(const char *path) {
    reading input = {.path = path};
    reading_run(&input, (hl_listener){.struct_size = sizeof(hl_listener), .recording = stop_at_recording});
    bool has_begun = input.status == HL_STOPPED;
    if (has_begun) input.status = HL_OK;
    reading_finish(&input);
    return has_begun;
}
