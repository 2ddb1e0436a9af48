#include "base/containers/array.h"

#include <stdint.h>

void *array_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = *capacity + *capacity / 2 + 16;
    if (wanted < needed) wanted = needed;
    if (wanted > SIZE_MAX / item_size) return items;
    void *moved = realloc(items, wanted * item_size);
    if (!moved) return items;
    *capacity = wanted;
    return moved;
}
