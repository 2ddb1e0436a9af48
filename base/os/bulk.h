/* Zeroed arrays with an entry for each object or pointer. Once they outgrow memory they live in unnamed files
 * in $TMPDIR, or else /var/tmp. */
#ifndef BASE_OS_BULK_H
#define BASE_OS_BULK_H

#include "base/text/error.h"

#include <stddef.h>

/* An array of this size or more has pages of its own. It is a multiple of every system's page size. */
enum { BULK_PAGE_BYTES = 1 << 16 };

/* The default, and what 0 restores, is half of the memory that the machine and the cgroup can spare. */
void bulk_set_memory_limit(uint64_t bytes);
uint64_t bulk_memory_limit(void);

/* Null on failure, or if the error is already set: so several can be made and checked once. */
void *bulk_create(size_t count, size_t item_size, hl_error *error);
void bulk_free(void *items); /* accepts null */

#define BULK(pointer, count, error) ((pointer) = bulk_create(count, sizeof *(pointer), error))

/* Returns the array with room for at least so many bytes, moved if need be; it may start as null. On failure
 * it is unchanged and the error is set. */
void *bulk_grown(void *items, size_t bytes, hl_error *error);

#define BULK_RESERVE(pointer, count, error) \
    ((pointer) = bulk_grown(pointer, (count) * sizeof *(pointer), error), (error)->status == HL_OK)

/* Gives back its memory, for a file that has the same bytes at a multiple of BULK_PAGE_BYTES. It keeps its
 * address, and may then only be read and freed. */
void bulk_move_to_file(void *items, size_t bytes, int fd, uint64_t offset);

#endif
