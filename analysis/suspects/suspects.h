/* What fills one dump. */
#ifndef ANALYSIS_SUSPECTS_SUSPECTS_H
#define ANALYSIS_SUSPECTS_SUSPECTS_H

#include "analysis/suspects/telling.h"

enum { MOST_PARTS = 5 };

typedef struct class_part {
    const hl_class *type;
    uint64_t objects;
    uint64_t bytes;
} class_part;

typedef struct composition {
    uint32_t point;               /* the node of the collection that its example is in */
    class_part parts[MOST_PARTS]; /* largest first, up to one with no type */
} composition;

/* It must not move. */
typedef struct heap_suspects {
    counted_dump dump;
    path_census census;
    division divided;
    suspect_list suspects;           /* largest first */
    ARRAY(composition) compositions; /* one for each */
    path_count held;                 /* of the whole heap */
    uint32_t largest_holder;         /* a number in the division, or 0 */

    uint32_t soft_holder;            /* the route of the field that keeps the most bytes softly, or 0 */
    uint64_t whole_bytes;            /* what shares are of: the held, and in a cut file the unreached too */
    uint64_t unreached_bytes;        /* without fillers */
    const hl_class *unreached_class; /* that has the most of them, or null */
    string_store texts;
} heap_suspects;

/* Free it either way. */
bool heap_suspects_find(heap_suspects *found, const source *recording, uint32_t dump, hl_error *error);
void heap_suspects_free(heap_suspects *found);

/* The fewest bytes that are unusual in a heap of this size. */
uint64_t least_suspect_bytes(uint64_t heap_bytes);

#endif
