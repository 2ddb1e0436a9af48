/* Zeroed arrays with an entry for each object or pointer. Once they outgrow memory they live in unnamed files
 * in $TMPDIR, or else /var/tmp. */
#ifndef BASE_OS_BULK_H
#define BASE_OS_BULK_H

#include "base/text/error.h"

#include <stddef.h>

/* The default is half of the memory that the machine and the cgroup can spare. */
void bulk_set_memory_limit(uint64_t bytes);

/* Null on failure, or if the error is already set: so several can be made and checked once. */
void *bulk_create(size_t count, size_t item_size, hl_error *error);
void bulk_free(void *items); /* accepts null */

#define BULK(pointer, count, error) ((pointer) = bulk_create(count, sizeof *(pointer), error))

#endif
