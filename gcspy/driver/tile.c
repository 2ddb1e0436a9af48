#include "gcspy/driver/tile.h"

#include "base/containers/array.h"
#include "base/text/quantity.h"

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

enum { RED = 0xff0000, GREEN = 0x00ff00, CYAN = 0x00ffff, MAGENTA = 0xff00ff, YELLOW = 0xffff00 };
enum { ORANGE = 0xffc800, PINK = 0xffafaf, WHITE = 0xffffff };
enum { EVERY_SPACE = OBJECTS_SPACE | HEAP_SPACE | CLASSES_SPACE };

static const struct shown_stream {
    int figure;
    unsigned spaces;
    const char *name;
    uint32_t color;
} streams[] = {
    {SHOW_LIVE_BYTES, HEAP_SPACE, "Live bytes", GREEN},
    {SHOW_USED_BYTES, EVERY_SPACE, "Used bytes", RED},
    {SHOW_UNREACHED_BYTES, HEAP_SPACE, "Unreached bytes (mostly garbage)", ORANGE},
    {SHOW_OBJECTS, EVERY_SPACE, "Objects", GREEN},
    {SHOW_BORN, EVERY_SPACE, "New objects", YELLOW},
    {SHOW_SURVIVED, EVERY_SPACE, "Survived objects", CYAN},
    {SHOW_DIED, OBJECTS_SPACE | CLASSES_SPACE, "Died objects", MAGENTA},
    {SHOW_ROOTS, OBJECTS_SPACE | HEAP_SPACE, "Roots", PINK},
    {HL_SCALAR, EVERY_SPACE, "Scalar objects", GREEN},
    {HL_REFERENCE_ARRAY, EVERY_SPACE, "Reference arrays", CYAN},
    {SHOW_PRIMITIVE_ARRAYS, EVERY_SPACE, "Primitive arrays", YELLOW},
    {HL_INT_ARRAY, EVERY_SPACE, "Int arrays", ORANGE},
    {HL_LONG_ARRAY, EVERY_SPACE, "Long arrays", CYAN},
    {HL_DOUBLE_ARRAY, EVERY_SPACE, "Double arrays", MAGENTA},
    {HL_FLOAT_ARRAY, EVERY_SPACE, "Float arrays", PINK},
    {HL_SHORT_ARRAY, EVERY_SPACE, "Short arrays", YELLOW},
    {HL_BYTE_ARRAY, EVERY_SPACE, "Byte arrays", GREEN},
    {HL_CHAR_ARRAY, EVERY_SPACE, "Char arrays", RED},
    {HL_BOOLEAN_ARRAY, EVERY_SPACE, "Boolean arrays", ORANGE},
    {SHOW_FILL, EVERY_SPACE, "Mostly", WHITE},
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

static bool is_size(int figure) {
    return figure == SHOW_USED_BYTES || figure == SHOW_LIVE_BYTES || figure == SHOW_UNREACHED_BYTES;
}

/* The Swing client can die when its user changes the view of a stream whose maximum varies. So each figure is
 * a percentage of one of two further streams, which come last and carry the scale. */
static int scale_stream(space_kind kind, bool of_sizes) {
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(streams); i++) count += (streams[i].spaces & kind) != 0;
    return count + !of_sizes;
}

static bool add_stream(hl_gcspy *server, space_kind kind, int space, const struct shown_stream *shown) {
    const char *const fills[] = {"Nothing",
                                 "Scalar objects",
                                 "Reference arrays",
                                 "Primitive arrays",
                                 kind == HEAP_SPACE ? "Unreached objects" : NULL,
                                 NULL};
    hl_gcspy_stream stream = {
        .struct_size = sizeof stream,
        .name = shown->name,
        .presentation = shown->figure == SHOW_FILL ? HL_GCSPY_ENUM : HL_GCSPY_PERCENT_VAR,
        .max = INT32_MAX,
        .max_stream = shown->figure == SHOW_FILL ? 0 : scale_stream(kind, is_size(shown->figure)),
        .color = shown->color,
        .enum_names = fills};
    return hl_gcspy_add_stream(server, space, &stream) >= 0;
}

static bool add_scale(hl_gcspy *server, int space, const char *name) {
    return hl_gcspy_add_stream(server, space,
                               &(hl_gcspy_stream){.struct_size = sizeof(hl_gcspy_stream),
                                                  .name = name,
                                                  .max = INT32_MAX,
                                                  .color = WHITE}) >= 0;
}

int tiles_add_space(hl_gcspy *server, space_kind kind, const hl_gcspy_space *space) {
    int id = hl_gcspy_add_space(server, space);
    for (size_t i = 0; id >= 0 && i < COUNT_OF(streams); i++) {
        if (streams[i].spaces & kind && !add_stream(server, kind, id, &streams[i])) return -1;
    }
    bool ok = add_scale(server, id, "Full shade for sizes") && add_scale(server, id, "Full shade for counts");
    return ok && tiles_show(server, kind, id, NULL, 0, "No dump yet") ? id : -1;
}

static int64_t scale_needed(const tile *counts, bool of_sizes) {
    uint64_t most = of_sizes ? tile_bytes(counts) : tile_objects(counts);
    if (!of_sizes && counts->died > most) most = counts->died;
    if (!of_sizes && counts->roots > most) most = counts->roots;
    return most < INT32_MAX ? (int64_t)most : INT32_MAX;
}

static int ascending(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

/* The largest twentieth of the tiles are at full shade, so that a few huge ones do not leave the rest black.
 */
static void show_scale(hl_gcspy *server, int space, int stream, const tile *tiles, size_t count,
                       bool of_sizes, int64_t *values) {
    for (size_t i = 0; i < count; i++) values[i] = scale_needed(&tiles[i], of_sizes);
    qsort(values, count, sizeof *values, ascending);
    int64_t usual = values[count - 1 - count / 20] > 0 ? values[count - 1 - count / 20] : 1;
    for (size_t i = 0; i < count; i++) {
        int64_t own = scale_needed(&tiles[i], of_sizes);
        values[i] = own > usual ? own : usual;
    }
    hl_gcspy_set_values(server, space, stream, values);
    hl_gcspy_set_summary(server, space, stream, &usual, 1);
}

static int64_t signed_figure(const tile *counts, int figure) {
    return (int64_t)(figure_of(counts, figure) & INT64_MAX);
}

static void show_streams(hl_gcspy *server, space_kind kind, int space, const tile *tiles, size_t count,
                         const tile *sum, int64_t *values) {
    show_scale(server, space, scale_stream(kind, true), tiles, count, true, values);
    show_scale(server, space, scale_stream(kind, false), tiles, count, false, values);
    int stream = 0;
    for (const struct shown_stream *shown = streams; shown < streams + COUNT_OF(streams); shown++) {
        if (!(shown->spaces & kind)) continue;
        for (size_t i = 0; i < count; i++) values[i] = signed_figure(&tiles[i], shown->figure);
        hl_gcspy_set_values(server, space, stream, values);
        int64_t part_and_whole[] = {
            signed_figure(sum, shown->figure),
            signed_figure(sum, is_size(shown->figure) ? SHOW_USED_BYTES : SHOW_OBJECTS)};
        if (shown->figure != SHOW_FILL) hl_gcspy_set_summary(server, space, stream, part_and_whole, 2);
        stream++;
    }
}

static void show_info(hl_gcspy *server, int space, const tile *sum, const char *heading) {
    char info[1400];
    snprintf(info, sizeof info, "%s\n%s objects, %s bytes%s", heading, grouped_text(tile_objects(sum)).text,
             grouped_text(tile_bytes(sum)).text,
             tile_bytes(sum) > INT32_MAX ? "\nGCspy's numbers stop at 2,147,483,647" : "");
    hl_gcspy_set_info(server, space, info);
}

bool tiles_show(hl_gcspy *server, space_kind kind, int space, const tile *tiles, size_t count,
                const char *heading) {
    static const tile nothing = {.controls = HL_GCSPY_UNUSED};
    if (count == 0) {
        tiles = &nothing;
        count = 1;
    }
    const char **names = calloc(count, sizeof *names);
    int64_t *values = calloc(count, sizeof *values);
    uint8_t *controls = calloc(count, 1);
    bool ok = names && values && controls;
    tile sum = {0};
    for (size_t i = 0; ok && i < count; i++) {
        names[i] = tiles[i].name;
        controls[i] = tiles[i].controls;
        tile_add(&sum, &tiles[i]);
    }
    ok = ok && hl_gcspy_resize(server, space, (uint32_t)count, names) == HL_OK;
    if (ok) {
        hl_gcspy_set_controls(server, space, controls);
        show_streams(server, kind, space, tiles, count, &sum, values);
        show_info(server, space, &sum, heading);
    }
    free(names);
    free(values);
    free(controls);
    return ok;
}
