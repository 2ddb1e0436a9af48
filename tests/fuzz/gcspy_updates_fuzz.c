/* libFuzzer target for what a server sends. Whatever is accepted is also written as a trace, which must read.
 */
#include "gcspy/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool on_boot(void *trace, gcspy_model *model) {
    trace_put_start(trace, model);
    return true;
}

static bool on_event(void *trace, gcspy_model *model, const gcspy_event *event) {
    trace_put_event(trace, model, event);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer trace = {0};
    update_reader reader = {.context = &trace, .on_boot = on_boot, .on_event = on_event};
    for (cursor in = cursor_over(data, size); cursor_left(&in) > WIRE_LENGTH_BYTES;) {
        uint32_t length = wire_take_count(&in, WIRE_LENGTH_BYTES, cursor_left(&in) - WIRE_LENGTH_BYTES);
        if (!updates_take(&reader, cursor_over(in.at, length), &(hl_error){0})) break;
        in.at += length;
    }
    if (trace.size > 0) {
        update_reader again = {0};
        FILE *file = fmemopen(trace.bytes, trace.size, "r");
        if (!trace_read(file, &again, &(hl_error){0})) abort();
        fclose(file);
        model_free(&again.model);
    }
    model_free(&reader.model);
    buffer_free(&trace);
    return 0;
}
