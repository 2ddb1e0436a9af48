/* Growable arrays of any element type. A zeroed array is empty. */
#ifndef BASE_CONTAINERS_ARRAY_H
#define BASE_CONTAINERS_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        size_t count;            \
        size_t capacity;         \
    }

/* Returns the storage, moved if need be. If memory is short it is unchanged, and so is *capacity. */
void *array_grown(void *items, size_t *capacity, size_t needed, size_t item_size);

#define array_reserve(array, needed)                                                                    \
    ((needed) <= (array)->capacity ||                                                                   \
     ((array)->items = array_grown((array)->items, &(array)->capacity, needed, sizeof *(array)->items), \
      (needed) <= (array)->capacity))

/* False if memory is short. */
#define array_push(array, ...) \
    (array_reserve(array, (array)->count + 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* An empty array may have no storage, which qsort must not be given. */
#define array_sort(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

#endif
