/* Zeroed memory straight from the kernel. It costs nothing until it is touched, and is all returned when
 * freed. Freeing this much through malloc would raise glibc's thresholds for the whole process. */
#ifndef BASE_OS_PAGES_H
#define BASE_OS_PAGES_H

#include <stddef.h>

typedef enum page_size { SMALL_PAGES, HUGE_PAGES } page_size;

/* Null if memory is short. */
void *pages_create(size_t bytes, page_size size);

/* Null if memory is short, and the old pages are then unchanged. */
void *pages_resize(void *pages, size_t bytes, size_t new_bytes);

/* Has the kernel provide them now. */
void pages_touch(void *pages, size_t bytes);

/* Accepts null. */
void pages_free(void *pages, size_t bytes);

#endif
