#include "gcspy/driver/tile.h"

#include "base/array.h"
#include "base/quantity.h"

#include <stdio.h>

/* The kinds of object come first, in their own order. */
enum {
    SHOW_USED_BYTES = HL_OBJECT_KIND_COUNT,
    SHOW_LIVE_BYTES,
    SHOW_UNREACHED_BYTES,
    SHOW_OBJECTS,
    SHOW_BORN,
    SHOW_SURVIVED,
    SHOW_DIED,
    SHOW_ROOTS,
    SHOW_PRIMITIVE_ARRAYS,
    SHOW_FILL
};

enum { EVERY_SPACE = OBJECTS_SPACE | HEAP_SPACE | CLASSES_SPACE };

static const struct shown_stream {
    int figure;
    unsigned spaces;
    const char *name;
    uint32_t color;
} streams[] = {
    {SHOW_USED_BYTES, EVERY_SPACE, "Used bytes", 0xff4040},
    {SHOW_LIVE_BYTES, HEAP_SPACE, "Live bytes", 0x40e040},
    {SHOW_UNREACHED_BYTES, HEAP_SPACE, "Unreached bytes (mostly garbage)", 0xe0a040},
    {SHOW_OBJECTS, EVERY_SPACE, "Objects", 0x40e040},
    {SHOW_BORN, EVERY_SPACE, "New objects", 0xffff40},
    {SHOW_SURVIVED, EVERY_SPACE, "Survived objects", 0x40c0ff},
    {SHOW_DIED, OBJECTS_SPACE | CLASSES_SPACE, "Died objects", 0xff80ff},
    {SHOW_ROOTS, OBJECTS_SPACE | HEAP_SPACE, "Roots", 0x8080ff},
    {HL_SCALAR, EVERY_SPACE, "Scalar objects", 0x40e040},
    {HL_REFERENCE_ARRAY, EVERY_SPACE, "Reference arrays", 0x40ffff},
    {SHOW_PRIMITIVE_ARRAYS, EVERY_SPACE, "Primitive arrays", 0xffff40},
    {HL_INT_ARRAY, EVERY_SPACE, "Int arrays", 0xffc040},
    {HL_LONG_ARRAY, EVERY_SPACE, "Long arrays", 0xffc040},
    {HL_DOUBLE_ARRAY, EVERY_SPACE, "Double arrays", 0xffc040},
    {HL_FLOAT_ARRAY, EVERY_SPACE, "Float arrays", 0xffc040},
    {HL_SHORT_ARRAY, EVERY_SPACE, "Short arrays", 0xffc040},
    {HL_BYTE_ARRAY, EVERY_SPACE, "Byte arrays", 0xffc040},
    {HL_CHAR_ARRAY, EVERY_SPACE, "Char arrays", 0xffc040},
    {HL_BOOLEAN_ARRAY, EVERY_SPACE, "Boolean arrays", 0xffc040},
    {SHOW_FILL, EVERY_SPACE, "Mostly", 0xffffff},
};

uint64_t tile_objects(const tile *counts) {
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(counts->objects); i++) sum += counts->objects[i];
    return sum;
}

uint64_t tile_bytes(const tile *counts) {
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(counts->bytes); i++) sum += counts->bytes[i];
    return sum;
}

void tile_add(tile *sum, const tile *part) {
    for (size_t i = 0; i < COUNT_OF(sum->objects); i++) sum->objects[i] += part->objects[i];
    for (size_t i = 0; i < COUNT_OF(sum->bytes); i++) sum->bytes[i] += part->bytes[i];
    sum->born += part->born;
    sum->survived += part->survived;
    sum->died += part->died;
    sum->roots += part->roots;
}

static uint64_t largest_fill(const tile *counts) {
    size_t largest = FILL_NOTHING;
    for (size_t i = 0; i < FILL_COUNT; i++) {
        if (counts->bytes[i] > counts->bytes[largest]) largest = i;
    }
    return largest;
}

static uint64_t figure_of(const tile *counts, int figure) {
    switch (figure) {
    case SHOW_USED_BYTES: return tile_bytes(counts);
    case SHOW_LIVE_BYTES: return tile_bytes(counts) - counts->bytes[FILL_UNREACHED];
    case SHOW_UNREACHED_BYTES: return counts->bytes[FILL_UNREACHED];
    case SHOW_OBJECTS: return tile_objects(counts);
    case SHOW_BORN: return counts->born;
    case SHOW_SURVIVED: return counts->survived;
    case SHOW_DIED: return counts->died;
    case SHOW_ROOTS: return counts->roots;
    case SHOW_PRIMITIVE_ARRAYS:
        return tile_objects(counts) - counts->objects[HL_SCALAR] - counts->objects[HL_REFERENCE_ARRAY];
    case SHOW_FILL: return largest_fill(counts);
    default: return counts->objects[figure];
    }
}

static bool add_stream(hl_gcspy *server, space_kind kind, int space, const struct shown_stream *shown) {
    const char *const fills[] = {"Nothing",
                                 "Scalar objects",
                                 "Reference arrays",
                                 "Primitive arrays",
                                 kind == HEAP_SPACE ? "Unreached objects" : NULL,
                                 NULL};
    hl_gcspy_stream stream = {.struct_size = sizeof stream,
                              .name = shown->name,
                              .presentation = HL_GCSPY_MAX_VAR,
                              .color = shown->color};
    if (shown->figure == SHOW_LIVE_BYTES || shown->figure == SHOW_UNREACHED_BYTES)
        stream.presentation = HL_GCSPY_PERCENT_VAR;
    if (shown->figure == SHOW_FILL) {
        stream.presentation = HL_GCSPY_ENUM;
        stream.enum_names = fills;
    }
    return hl_gcspy_add_stream(server, space, &stream) >= 0;
}

int tiles_add_space(hl_gcspy *server, space_kind kind, const hl_gcspy_space *space) {
    int id = hl_gcspy_add_space(server, space);
    for (size_t i = 0; id >= 0 && i < COUNT_OF(streams); i++) {
        if (streams[i].spaces & kind && !add_stream(server, kind, id, &streams[i])) return -1;
    }
    return id >= 0 && tiles_show(server, kind, id, NULL, 0, "No dump yet") ? id : -1;
}

static void show_info(hl_gcspy *server, int space, const tile *tiles, size_t count, const char *heading) {
    tile sum = {0};
    for (size_t i = 0; i < count; i++) tile_add(&sum, &tiles[i]);
    char info[1400];
    snprintf(info, sizeof info, "%s\n%s objects, %s bytes%s", heading, grouped_text(tile_objects(&sum)).text,
             grouped_text(tile_bytes(&sum)).text,
             tile_bytes(&sum) > INT32_MAX ? "\nGCspy's numbers stop at 2,147,483,647" : "");
    hl_gcspy_set_info(server, space, info);
}

bool tiles_show(hl_gcspy *server, space_kind kind, int space, const tile *tiles, size_t count,
                const char *heading) {
    static const tile nothing = {.name = ""};
    show_info(server, space, tiles, count, heading);
    if (count == 0) {
        tiles = &nothing;
        count = 1;
    }
    const char **names = calloc(count, sizeof *names);
    int64_t *values = calloc(count, sizeof *values);
    uint8_t *controls = calloc(count, 1);
    bool ok = names && values && controls;
    for (size_t i = 0; ok && i < count; i++) {
        /* The client divides by a tile's used bytes. An emptied tile elsewhere still has its deaths to show.
         */
        bool is_unused = tiles == &nothing || (kind == HEAP_SPACE && tile_bytes(&tiles[i]) == 0);
        names[i] = tiles[i].name;
        controls[i] = tiles[i].controls | (is_unused ? HL_GCSPY_UNUSED : HL_GCSPY_USED);
    }
    ok = ok && hl_gcspy_resize(server, space, (uint32_t)count, names) == HL_OK;
    if (ok) hl_gcspy_set_controls(server, space, controls);
    for (size_t i = 0, stream = 0; ok && i < COUNT_OF(streams); i++) {
        if (!(streams[i].spaces & kind)) continue;
        for (size_t at = 0; at < count; at++)
            values[at] = (int64_t)(figure_of(&tiles[at], streams[i].figure) & INT64_MAX);
        hl_gcspy_set_values(server, space, (int)stream++, values);
    }
    free(names);
    free(values);
    free(controls);
    return ok;
}
