/* The functions with which a driver describes its spaces and fills them. */
#include "gcspy/descriptor.h"
#include "gcspy/server.h"

#include <string.h>

enum { MAX_LABEL_BYTES = 1000, MAX_INFO_BYTES = 60000, PAINT_OUTLINE_AT_ZERO = 1, COMMAND_OVERHEAD = 32 };

/* The client decodes text in its own charset. */
static void put_ascii(buffer *out, const char *text, size_t most) {
    for (size_t i = 0; text && text[i] && i < most; i++) {
        uint8_t byte = (uint8_t)text[i];
        if ((byte & 0xc0) != 0x80)
            buffer_put_byte(out, (byte >= ' ' && byte <= '~') || byte == '\n' ? byte : '?');
    }
}

static bool set_ascii(char **kept, const char *text, size_t most, const char *ending) {
    buffer ascii = {0};
    put_ascii(&ascii, text, most);
    if (ascii.size > 0 && ascii.bytes[ascii.size - 1] != (uint8_t)*ending) buffer_put_string(&ascii, ending);
    bool ok = model_set_text(kept, buffer_string(&ascii)) && !ascii.failed;
    buffer_free(&ascii);
    return ok;
}

static bool set_label(char **kept, const char *text) {
    return set_ascii(kept, text, MAX_LABEL_BYTES, "");
}

bool spaces_name_server(gcspy_model *model, const char *name, const char *info) {
    return set_label(&model->name, name) && set_ascii(&model->info, info, MAX_INFO_BYTES, "\n");
}

static gcspy_space *space_at(hl_gcspy *server, int space) {
    return (size_t)space < server->model.spaces.count ? &server->model.spaces.items[space] : NULL;
}

static gcspy_stream *stream_at(gcspy_space *space, int stream) {
    return space && (size_t)stream < space->streams.count ? &space->streams.items[stream] : NULL;
}

/* The server's thread reads no model before the start, so these three need no lock. */
int hl_gcspy_add_event(hl_gcspy *server, const char *name) {
    char *copy = NULL;
    if (!server->is_started && server->model.event_names.count < HL_GCSPY_MAX_IDS && set_label(&copy, name) &&
        array_push(&server->model.event_names, copy)) {
        return (int)server->model.event_names.count - 1;
    }
    free(copy);
    return -1;
}

int hl_gcspy_add_space(hl_gcspy *server, const hl_gcspy_space *space) {
    gcspy_model *model = &server->model;
    if (server->is_started || space->struct_size < sizeof *space || model->spaces.count == HL_GCSPY_MAX_IDS)
        return -1;
    gcspy_space added = {.is_main = space->is_main};
    for (size_t i = 0; i < model->spaces.count; i++) added.is_main &= !model->spaces.items[i].is_main;
    if (set_label(&added.name, space->name) && set_label(&added.driver, space->driver) &&
        set_label(&added.tile_title, space->tile_title ? space->tile_title : "Tile ") &&
        set_ascii(&added.tile_info, space->tile_info, MAX_LABEL_BYTES, "\n") &&
        set_label(&added.unused_label, "NOT USED") && array_push(&model->spaces, added)) {
        return (int)model->spaces.count - 1;
    }
    space_free(&added);
    return -1;
}

/* The original Swing client cannot start with any colour but its own sixteen. */
static uint32_t nearest_color(uint32_t wanted) {
    static const uint32_t palette[] = {0xff0000, 0x00ff00, 0x0000ff, 0x00ffff, 0xff00ff,
                                       0xffff00, 0xffc800, 0xffafaf, 0x000096, 0xffffff,
                                       0xe6e6e6, 0xc0c0c0, 0xa0a0a0, 0x808080, 0x404040};
    uint32_t best = palette[0];
    int least = INT32_MAX;
    for (size_t i = 0; wanted != 0 && i < COUNT_OF(palette); i++) {
        int distance = 0;
        for (int shift = 0; shift < 24; shift += 8)
            distance += abs((int)(wanted >> shift & 0xff) - (int)(palette[i] >> shift & 0xff));
        if (distance < least) best = palette[i];
        if (distance < least) least = distance;
    }
    return best;
}

static bool describe_stream(gcspy_stream *added, const hl_gcspy_stream *stream) {
    *added = (gcspy_stream){.width = 4,
                            .min = stream->min,
                            .max = stream->max,
                            .presentation = (uint8_t)stream->presentation,
                            .paint_style = PAINT_OUTLINE_AT_ZERO,
                            .max_stream = (uint8_t)stream->max_stream,
                            .color = nearest_color(stream->color)};
    if (stream->presentation == HL_GCSPY_ENUM) {
        for (const char *const *name = stream->enum_names; name && *name; name++) {
            if (added->enum_names.count == HL_GCSPY_MAX_IDS || !array_push(&added->enum_names, NULL) ||
                !set_label(&added->enum_names.items[added->enum_names.count - 1], *name)) {
                return false;
            }
        }
        added->width = 1;
        added->paint_style = 0;
        added->min = 0;
        added->max = (int32_t)added->enum_names.count - 1;
    } else if (stream->presentation == HL_GCSPY_MAX_VAR || stream->presentation == HL_GCSPY_PERCENT_VAR) {
        if (added->max <= added->min) added->max = clamp_to_int32((int64_t)added->min + 100);
    }
    added->zero = added->initial = added->min;
    return added->max > added->min && stream->presentation <= HL_GCSPY_ENUM &&
           set_label(&added->name, stream->name) &&
           set_ascii(&added->prefix, stream->name, MAX_LABEL_BYTES, ": ") &&
           set_label(&added->suffix, stream->unit);
}

int hl_gcspy_add_stream(hl_gcspy *server, int space, const hl_gcspy_stream *stream) {
    gcspy_space *owner = space_at(server, space);
    if (server->is_started || !owner || owner->tile_count > 0 || owner->streams.count == HL_GCSPY_MAX_IDS ||
        stream->struct_size < sizeof *stream || stream->max_stream < 0 ||
        stream->max_stream >= HL_GCSPY_MAX_IDS) {
        return -1;
    }
    gcspy_stream added;
    if (describe_stream(&added, stream) && array_push(&owner->streams, added))
        return (int)owner->streams.count - 1;
    stream_free(&added);
    return -1;
}

static size_t size_without_tiles(const gcspy_model *model, int space) {
    buffer bytes = {0};
    descriptor_put(&bytes, model, (size_t)space);
    const gcspy_space *described = &model->spaces.items[space];
    size_t size =
        bytes.failed ? WIRE_MAX_BODY : bytes.size - (described->tile_count ? described->tile_names.size : 0);
    buffer_free(&bytes);
    return size;
}

static hl_status resize(hl_gcspy *server, int space, uint32_t tiles, const char *const *names) {
    gcspy_space *resized = space_at(server, space);
    if (!resized) return HL_INVALID;
    if (tiles > (WIRE_MAX_BODY - COMMAND_OVERHEAD) / sizeof(int32_t) ||
        !model_has_room(&server->model, resized, (uint64_t)tiles * (resized->streams.count + 1))) {
        return HL_OVER_LIMIT;
    }
    buffer joined = {0};
    for (uint32_t i = 0; i < tiles && joined.size <= WIRE_MAX_BODY; i++) {
        if (names) put_ascii(&joined, names[i], MAX_LABEL_BYTES);
        buffer_put_byte(&joined, 0);
    }
    if (joined.failed ||
        joined.size + size_without_tiles(&server->model, space) + COMMAND_OVERHEAD > WIRE_MAX_BODY) {
        hl_status status = joined.failed ? HL_NO_MEMORY : HL_OVER_LIMIT;
        buffer_free(&joined);
        return status;
    }
    /* The client keeps its selection and its scroll position if it hears of no resize. */
    bool is_same = !resized->was_resized && tiles > 0 && tiles == resized->tile_count &&
                   joined.size == resized->tile_names.size &&
                   memcmp(joined.bytes, resized->tile_names.bytes, joined.size) == 0;
    buffer_free(&resized->tile_names);
    resized->tile_names = joined;
    if (!space_set_tile_count(resized, tiles)) return HL_NO_MEMORY;
    resized->was_resized = !is_same;
    return HL_OK;
}

static void summarize(const gcspy_space *space, gcspy_stream *stream) {
    int64_t sums[HL_GCSPY_MAX_IDS] = {0};
    for (uint32_t tile = 0; tile < space->tile_count; tile++) {
        int32_t value = space_safe_value(space, stream, tile);
        if (stream->presentation == HL_GCSPY_ENUM) {
            sums[value]++;
            continue;
        }
        sums[0] += value;
        sums[1] += space_tile_max(space, stream, tile);
    }
    stream->summary_count = stream_summary_size(stream);
    for (size_t i = 0; i < stream->summary_count; i++) stream->summary[i] = clamp_to_int32(sums[i]);
}

static hl_status set_values(gcspy_space *space, gcspy_stream *stream, const int64_t *values) {
    if (!stream) return HL_INVALID;
    for (uint32_t tile = 0; tile < space->tile_count; tile++)
        stream->values[tile] = clamp_to_int32(values[tile]);
    summarize(space, stream);
    space->has_changed = true;
    return HL_OK;
}

static hl_status set_summary(gcspy_space *space, gcspy_stream *stream, const int64_t *values, size_t count) {
    if (!stream || (count != 0 && count != stream_summary_size(stream))) return HL_INVALID;
    for (size_t i = 0; i < count; i++) stream->summary[i] = clamp_to_int32(values[i]);
    stream->summary_count = count;
    space->has_changed = true;
    return HL_OK;
}

static hl_status set_controls(gcspy_space *space, const uint8_t *controls) {
    if (!space) return HL_INVALID;
    for (uint32_t tile = 0; tile < space->tile_count; tile++) {
        bool has_state = controls[tile] & (HL_GCSPY_USED | HL_GCSPY_BACKGROUND | HL_GCSPY_UNUSED);
        space->controls[tile] = has_state ? controls[tile] : controls[tile] | HL_GCSPY_USED;
    }
    space->has_changed = true;
    return HL_OK;
}

static hl_status set_info(gcspy_space *space, const char *text) {
    if (!space) return HL_INVALID;
    space->has_changed = true;
    return set_ascii(&space->info, text, MAX_INFO_BYTES, "\n") ? HL_OK : HL_NO_MEMORY;
}

#define RETURN_LOCKED(server, call)        \
    pthread_mutex_lock(&(server)->lock);   \
    hl_status status = (call);             \
    pthread_mutex_unlock(&(server)->lock); \
    return status

hl_status hl_gcspy_resize(hl_gcspy *server, int space, uint32_t tiles, const char *const *names) {
    RETURN_LOCKED(server, resize(server, space, tiles, names));
}

hl_status hl_gcspy_set_values(hl_gcspy *server, int space, int stream, const int64_t *values) {
    gcspy_space *owner = space_at(server, space);
    RETURN_LOCKED(server, set_values(owner, stream_at(owner, stream), values));
}

hl_status hl_gcspy_set_summary(hl_gcspy *server, int space, int stream, const int64_t *values, size_t count) {
    gcspy_space *owner = space_at(server, space);
    RETURN_LOCKED(server, set_summary(owner, stream_at(owner, stream), values, count));
}

hl_status hl_gcspy_set_controls(hl_gcspy *server, int space, const uint8_t *controls) {
    RETURN_LOCKED(server, set_controls(space_at(server, space), controls));
}

hl_status hl_gcspy_set_info(hl_gcspy *server, int space, const char *text) {
    RETURN_LOCKED(server, set_info(space_at(server, space), text));
}
