/* The reachable heap in every dump, split into a few layers that add up to it. */
#ifndef ANALYSIS_TIMELINE_H
#define ANALYSIS_TIMELINE_H

#include "snapshot/source/source.h"

enum { MOST_LAYERS = 64 };

typedef struct layer_size {
    uint64_t objects;
    uint64_t bytes;
} layer_size;

typedef struct layer {
    const hl_class *type; /* the first of its name; null by birth, and for all other classes */
    uint32_t born_from;   /* both 0 by class */
    uint32_t born_to;
    layer_size *sizes; /* by dump - 1 */
} layer;

typedef ARRAY(layer) timeline;

/* A layer for each of the `most` classes that were ever largest or that grew most, and one for the rest. The
 * pattern may be null. It decodes no object. Free the result either way. */
bool timeline_by_class(timeline *layers, const source *recording, const char *class_pattern, size_t most,
                       hl_error *error);

/* A layer for the first dump's objects, and at most `most` for those born later, oldest first. */
bool timeline_by_birth(timeline *layers, const source *recording, const char *class_pattern, size_t most,
                       hl_error *error);

void timeline_free(timeline *layers);

#endif
