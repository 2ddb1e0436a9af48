/* libFuzzer target for trace files. Whatever is accepted is also encoded as a server would send it. */
#include "gcspy/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool on_event(void *context, gcspy_model *model, const gcspy_event *event) {
    buffer *sent = context;
    sent->size = 0;
    updates_put_event(sent, model, event);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    buffer sent = {0};
    update_reader reader = {.context = &sent, .on_event = on_event};
    FILE *file = fmemopen((void *)data, size, "r");
    trace_read(file, &reader, &(hl_error){0});
    fclose(file);
    model_free(&reader.model);
    buffer_free(&sent);
    return 0;
}
