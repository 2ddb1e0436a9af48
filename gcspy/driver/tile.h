/* What the driver counts in a tile, and how a row of tiles becomes a space. */
#ifndef GCSPY_DRIVER_TILE_H
#define GCSPY_DRIVER_TILE_H

#include <heaplapse/gcspy.h>

/* What can mostly fill a tile. */
enum { FILL_NOTHING, FILL_SCALARS, FILL_REFERENCE_ARRAYS, FILL_PRIMITIVE_ARRAYS, FILL_UNREACHED, FILL_COUNT };

typedef struct tile {
    uint64_t objects[HL_OBJECT_KIND_COUNT];
    uint64_t bytes[FILL_COUNT];
    uint64_t born;
    uint64_t survived;
    uint64_t died;
    uint64_t roots;
    uint8_t controls; /* separator and link */
    char name[104];   /* starts with a space, since the client puts it right after the tile's number */
} tile;

typedef enum space_kind { OBJECTS_SPACE = 1, HEAP_SPACE = 2, CLASSES_SPACE = 4 } space_kind;

static inline int fill_of(hl_object_kind kind) {
    if (kind == HL_SCALAR) return FILL_SCALARS;
    return kind == HL_REFERENCE_ARRAY ? FILL_REFERENCE_ARRAYS : FILL_PRIMITIVE_ARRAYS;
}

uint64_t tile_objects(const tile *counts);
uint64_t tile_bytes(const tile *counts);

/* Leaves the name and the controls alone. */
void tile_add(tile *sum, const tile *part);

/* Returns the space's id, or -1. */
int tiles_add_space(hl_gcspy *server, space_kind kind, const hl_gcspy_space *space);

/* `heading` begins the space's info. False if memory is short. */
bool tiles_show(hl_gcspy *server, space_kind kind, int space, const tile *tiles, size_t count,
                const char *heading);

#endif
