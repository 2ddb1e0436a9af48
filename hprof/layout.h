/* How HotSpot lays out objects. HPROF has lengths and no sizes, and a recording without values the reverse.
 */
#ifndef HPROF_LAYOUT_H
#define HPROF_LAYOUT_H

#include "format/events/primitive.h"

typedef struct heap_layout {
    uint32_t header_bytes;
    uint32_t reference_bytes;
    uint32_t alignment;
    bool leaves_gaps;     /* before JDK 15, a class's fields never fill a gap among its ancestors' */
    bool aligns_elements; /* before JDK 22, an array's elements begin at a whole word */
} heap_layout;

#define USUAL_LAYOUT ((heap_layout){12, 4, 8, false, false})

/* Those that one class declares. */
typedef struct field_census {
    uint32_t references;
    uint32_t by_size[4]; /* of 1, 2, 4 and 8 bytes */
} field_census;

void census_add_field(field_census *fields, hl_primitive type);

/* Where the fields end, given where the superclass's do. */
uint64_t layout_fields_end(const heap_layout *layout, uint64_t start, const field_census *fields);

static inline uint64_t layout_aligned(const heap_layout *layout, uint64_t bytes) {
    return (bytes + layout->alignment - 1) & ~(uint64_t)(layout->alignment - 1);
}

uint64_t layout_array_bytes(const heap_layout *layout, hl_primitive type, uint32_t length);

/* The longest that fits. */
uint32_t layout_array_length(const heap_layout *layout, hl_primitive type, uint64_t bytes);

#endif
