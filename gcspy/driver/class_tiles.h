/* The tiles of the space Classes: one for each class that has objects or has just lost them, by name. */
#ifndef GCSPY_DRIVER_CLASS_TILES_H
#define GCSPY_DRIVER_CLASS_TILES_H

#include "format/census.h"
#include "gcspy/driver/tile.h"

/* The last then holds all the smallest classes. With their names they fit the original trace player's 256
 * KiB. */
enum { MAX_CLASS_TILES = 2048 };

typedef struct tiled_class {
    char *name;
    hl_object_kind kind;
} tiled_class;

/* Zeroed to begin with. */
typedef struct class_tiles {
    ARRAY(tiled_class) classes; /* by number - 1 */
    census census;
    tile tiles[MAX_CLASS_TILES];
    size_t count;
} class_tiles;

/* False if memory is short. */
bool class_tiles_define(class_tiles *row, const hl_class *type);

/* Fills the tiles from the census. */
void class_tiles_end(class_tiles *row);
void class_tiles_free(class_tiles *row);

#endif
