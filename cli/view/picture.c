#include "cli/view/picture.h"

#include "cli/output/output.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

static void put_signed(json_t *object, const char *key, int32_t value) {
    require_memory(json_object_set_new(object, key, json_integer(value)) == 0);
}

static void describe_stream(json_t *out, const gcspy_stream *stream) {
    put_text(out, "name", stream->name);
    put_text(out, "prefix", stream->prefix);
    put_text(out, "suffix", stream->suffix);
    put_signed(out, "min", stream->min);
    put_signed(out, "max", stream->max);
    put_signed(out, "zero", stream->zero);
    put_number(out, "presentation", stream->presentation);
    put_flag(out, "outlines_zero", stream->paint_style == 1);
    put_number(out, "max_stream", stream->max_stream);
    put_number(out, "color", stream->color);
    json_t *names = put_array(out, "enum_names");
    for (size_t i = 0; i < stream->enum_names.count; i++) append_text(names, stream->enum_names.items[i]);
    json_t *summary = put_array(out, "summary");
    for (size_t i = 0; i < stream->summary_count; i++)
        require_memory(json_array_append_new(summary, json_integer(stream->summary[i])) == 0);
}

static char *describe(const gcspy_space *space) {
    json_t *out = json_object();
    put_text(out, "name", space->name);
    put_text(out, "driver", space->driver);
    put_text(out, "tile_title", space->tile_title);
    put_text(out, "tile_info", space->tile_info);
    put_text(out, "unused_label", space->unused_label);
    put_text(out, "info", space->info ? space->info : "");
    json_t *streams = put_array(out, "streams");
    for (size_t i = 0; i < space->streams.count; i++)
        describe_stream(append_object(streams), &space->streams.items[i]);
    json_t *names = put_array(out, "tile_names");
    const char *name = (const char *)space->tile_names.bytes;
    for (uint32_t i = 0; i < space->tile_count; i++, name = strchr(name, 0) + 1) append_text(names, name);
    char *text = json_dumps(out, JSON_COMPACT);
    json_decref(out);
    require_memory(text);
    return text;
}

static void put_word(buffer *out, uint32_t word) {
    word = htole32(word);
    buffer_put(out, &word, sizeof word);
}

static buffer deflated(const buffer *plain) {
    buffer packed = {0};
    uLongf size = compressBound(plain->size);
    require_memory(!plain->failed && buffer_reserve(&packed, size) &&
                   compress2(packed.bytes, &size, plain->bytes, plain->size, Z_BEST_SPEED) == Z_OK);
    packed.size = size;
    return packed;
}

buffer picture_of(const gcspy_space *space) {
    char *description = describe(space);
    buffer plain = {0};
    put_word(&plain, (uint32_t)strlen(description));
    buffer_put_string(&plain, description);
    free(description);
    while (plain.size % sizeof(uint32_t) != 0 && !plain.failed) buffer_put_byte(&plain, 0);
    for (size_t i = 0; i < space->streams.count; i++) {
        for (uint32_t tile = 0; tile < space->tile_count; tile++)
            put_word(&plain, (uint32_t)space->streams.items[i].values[tile]);
    }
    if (space->tile_count > 0) buffer_put(&plain, space->controls, space->tile_count);
    buffer packed = deflated(&plain);
    buffer_free(&plain);
    return packed;
}
