/* The tiles of the space Objects. Ids rise with birth, so a tile is a range of ids, and it keeps that range
 * as its objects die. The tiles born in one dump are a band. To stay within the bound, the emptiest
 * neighbours in a band are joined, and so are the emptiest bands once there are too many. */
#ifndef GCSPY_DRIVER_BIRTH_TILES_H
#define GCSPY_DRIVER_BIRTH_TILES_H

#include "gcspy/driver/tile.h"

enum { MAX_BIRTH_TILES = 1024, MAX_BANDS = MAX_BIRTH_TILES / 2 };

typedef struct birth_tile {
    tile counts; /* until a dump ends, `died` is what may have: the previous objects and those that came */
    hl_id last_id;
    uint32_t first_dump; /* of its band */
    uint32_t last_dump;
} birth_tile;

/* Zeroed to begin with. */
typedef struct birth_tiles {
    birth_tile tiles[2 * MAX_BIRTH_TILES];
    size_t count;
    size_t older_count; /* from earlier dumps; only dumps that end change this */
    uint64_t previous_objects[MAX_BIRTH_TILES];
    uint64_t ids_per_tile; /* in the band being born */
    hl_id highest_id;
    size_t recent;
} birth_tiles;

void birth_tiles_begin(birth_tiles *row);

/* The tile for an id, made if need be. */
tile *birth_tiles_find(birth_tiles *row, hl_id id);

/* Works out deaths, names and separators, and leaves at most MAX_BIRTH_TILES. */
void birth_tiles_end(birth_tiles *row, uint32_t dump);

#endif
