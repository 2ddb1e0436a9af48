#include "analysis/source/source.h"

#include "base/text/pattern.h"
#include "format/events/hub.h"

#include <unistd.h>

static hl_flow on_class_def(void *context, const hl_class *event) {
    source *recording = context;
    if (event->number <= recording->classes.count) return HL_CONTINUE;
    return flow_of(
        array_push(&recording->classes, event) &&
        (event->object == 0 || id_map_put(&recording->class_of_mirror, event->object, event->number)));
}

static hl_flow on_method_def(void *context, const hl_method *event) {
    return flow_of(array_push(&((source *)context)->methods, event));
}

static hl_flow on_frame_def(void *context, const hl_frame *event) {
    return flow_of(array_push(&((source *)context)->frames, event));
}

static hl_flow on_call_class_def(void *context, const hl_call_class *event) {
    return flow_of(array_push(&((source *)context)->call_classes, event));
}

static hl_flow on_call_method_def(void *context, const hl_call_method *event) {
    return flow_of(array_push(&((source *)context)->call_methods, event));
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    (void)event;
    source *recording = context;
    return flow_of(array_push(&recording->classes_by_dump, (uint32_t)recording->classes.count));
}

static bool adopt_error(const hl_parser *parser, hl_error *error) {
    const hl_error *cause = hl_parser_error(parser);
    if (cause->status == HL_STOPPED) return fail_memory(error);
    return fail(error, cause->status, "%s", cause->message);
}

bool source_open(source *recording, int fd, hl_error *error) {
    *recording = (source){.fd = fd, .catalog = hl_parser_create()};
    hl_listener summarizer = summary_listener(&recording->summary);
    hl_listener cataloguer = {.struct_size = sizeof(hl_listener),
                              .context = recording,
                              .class_def = on_class_def,
                              .method_def = on_method_def,
                              .frame_def = on_frame_def,
                              .call_class_def = on_call_class_def,
                              .call_method_def = on_call_method_def,
                              .dump_end = on_dump_end};
    if (!recording->catalog || hl_parser_add_listener(recording->catalog, &summarizer) != HL_OK ||
        hl_parser_add_listener(recording->catalog, &cataloguer) != HL_OK) {
        return fail_memory(error);
    }
    hl_status status = hl_parser_read_fd(recording->catalog, fd, 0);
    return status == HL_OK || status == HL_TRUNCATED || adopt_error(recording->catalog, error);
}

void source_close(source *recording) {
    close(recording->fd);
    hl_parser_free(recording->catalog);
    summary_free(&recording->summary);
    array_free(&recording->classes);
    array_free(&recording->methods);
    array_free(&recording->frames);
    array_free(&recording->call_classes);
    array_free(&recording->call_methods);
    array_free(&recording->classes_by_dump);
    id_map_free(&recording->class_of_mirror);
}

typedef struct playing {
    const source *recording;
    uint32_t last;
    bool is_done;
} playing;

static hl_flow report_progress(void *context, const hl_dump *event) {
    const source *recording = ((playing *)context)->recording;
    if (recording->progress) recording->progress(event->number, source_dump_count(recording));
    return HL_CONTINUE;
}

static hl_flow stop_after_last(void *context, const hl_dump_end *event) {
    playing *state = context;
    state->is_done = event->number == state->last;
    return flow_of(!state->is_done);
}

bool source_play(const source *recording, uint32_t first, uint32_t last, const hl_listener *listeners,
                 size_t count, hl_error *error) {
    /* A file that is still growing may by now have more than the catalog knows. */
    if (last == TO_THE_END && hl_parser_error(recording->catalog)->status != HL_OK)
        last = source_dump_count(recording);
    if (last == 0) return true;
    playing state = {recording, last, false};
    hl_listener usher = {.struct_size = sizeof usher,
                         .context = &state,
                         .dump_begin = report_progress,
                         .dump_end = stop_after_last};
    hl_parser *parser = hl_parser_create();
    bool ok = parser && hl_parser_select(parser, first, last) == HL_OK;
    for (size_t i = 0; ok && i <= count; i++)
        ok = hl_parser_add_listener(parser, i < count ? &listeners[i] : &usher) == HL_OK;
    if (ok && hl_parser_read_fd(parser, recording->fd, 0) == HL_OK && last == TO_THE_END)
        state.is_done = true;
    ok = ok ? state.is_done || adopt_error(parser, error) : fail_memory(error);
    hl_parser_free(parser);
    return ok;
}

bool *source_match_classes(const source *recording, const char *pattern, hl_error *error) {
    bool *is_matched = calloc(recording->classes.count + 1, sizeof *is_matched);
    if (!is_matched) (void)fail_memory(error);
    for (uint32_t number = 1; is_matched && number <= recording->classes.count; number++)
        is_matched[number] = !pattern || pattern_matches(pattern, source_class(recording, number)->name);
    return is_matched;
}

heap_layout source_layout(const source *recording) {
    heap_layout layout = USUAL_LAYOUT;
    if (strcmp(summary_property(&recording->summary, "compact_headers"), "on") == 0) layout.header_bytes = 8;
    if (strcmp(summary_property(&recording->summary, "compressed_pointers"), "off") == 0)
        layout.reference_bytes = 8;
    return layout;
}
