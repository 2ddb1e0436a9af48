#include "gcspy/model.h"

#include <string.h>

bool model_set_text(char **kept, const char *text) {
    char *copy = strdup(text);
    if (!copy) return false;
    free(*kept);
    *kept = copy;
    return true;
}

bool model_has_room(const gcspy_model *model, const gcspy_space *replaced, uint64_t values) {
    for (size_t i = 0; i < model->spaces.count; i++) {
        const gcspy_space *space = &model->spaces.items[i];
        if (space != replaced) values += (uint64_t)space->tile_count * (space->streams.count + 1);
    }
    return values <= MODEL_MAX_VALUES;
}

bool space_set_tile_count(gcspy_space *space, uint32_t count) {
    space->tile_count = 0;
    space->was_resized = space->has_changed = true;
    free(space->controls);
    space->controls = malloc((size_t)count + 1);
    if (!space->controls) return false;
    memset(space->controls, HL_GCSPY_USED, count);
    for (size_t i = 0; i < space->streams.count; i++) {
        gcspy_stream *stream = &space->streams.items[i];
        free(stream->values);
        stream->values = calloc((size_t)count + 1, sizeof *stream->values);
        if (!stream->values) return false;
        for (uint32_t tile = 0; stream->initial != 0 && tile < count; tile++)
            stream->values[tile] = stream->initial;
        stream->summary_count = 0;
    }
    space->tile_count = count;
    return true;
}

int32_t space_tile_max(const gcspy_space *space, const gcspy_stream *stream, uint32_t tile) {
    bool varies = stream->presentation == HL_GCSPY_PERCENT_VAR && stream->max_stream < space->streams.count;
    return varies ? space->streams.items[stream->max_stream].values[tile] : stream->max;
}

int32_t space_safe_value(const gcspy_space *space, const gcspy_stream *stream, uint32_t tile) {
    int32_t value = stream->values[tile];
    int32_t most = space_tile_max(space, stream, tile);
    if (stream->presentation == HL_GCSPY_PLUS || stream->presentation == HL_GCSPY_MAX_VAR) most = INT32_MAX;

    if (value > most) value = most;
    return value < stream->min ? stream->min : value;
}

void stream_free(gcspy_stream *stream) {
    free(stream->name);
    free(stream->prefix);
    free(stream->suffix);
    for (size_t i = 0; i < stream->enum_names.count; i++) free(stream->enum_names.items[i]);
    array_free(&stream->enum_names);
    free(stream->values);
}

void space_free(gcspy_space *space) {
    free(space->name);
    free(space->driver);
    free(space->tile_title);
    free(space->tile_info);
    free(space->unused_label);
    for (size_t i = 0; i < space->streams.count; i++) stream_free(&space->streams.items[i]);
    array_free(&space->streams);
    buffer_free(&space->tile_names);
    free(space->controls);
    free(space->info);
}

void model_free(gcspy_model *model) {
    free(model->name);
    free(model->info);
    for (size_t i = 0; i < model->event_names.count; i++) free(model->event_names.items[i]);
    array_free(&model->event_names);
    for (size_t i = 0; i < model->spaces.count; i++) space_free(&model->spaces.items[i]);
    array_free(&model->spaces);
    *model = (gcspy_model){0};
}

size_t stream_summary_size(const gcspy_stream *stream) {
    if (stream->presentation == HL_GCSPY_ENUM) return stream->enum_names.count;
    return stream->presentation == HL_GCSPY_PERCENT || stream->presentation == HL_GCSPY_PERCENT_VAR ? 2 : 1;
}
