#include "base/os/bulk.h"

#include "base/os/spare_memory.h"
#include "base/os/temporary_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Small arrays come from calloc, where the sanitizers watch them. */
typedef enum storage { FROM_CALLOC, IN_MEMORY, IN_FILE } storage;

/* It lies just before the items. A mapping has BULK_PAGE_BYTES before its items for it. */
typedef struct header {
    _Alignas(16) size_t bytes;
    storage place;
} header;

static atomic_uint_fast64_t limit;
static atomic_uint_fast64_t in_memory;

void bulk_set_memory_limit(uint64_t bytes) {
    atomic_store(&limit, bytes);
}

uint64_t bulk_memory_limit(void) {
    if (atomic_load(&limit) == 0) bulk_set_memory_limit(spare_memory("") / 2 + 1);
    return atomic_load(&limit);
}

static header *header_of(void *items) {
    return (header *)items - 1;
}

static char *mapping_of(void *items) {
    return (char *)items - BULK_PAGE_BYTES;
}

static void *items_in(char *mapping, size_t bytes, storage place) {
    if (mapping == MAP_FAILED) return NULL;
    *header_of(mapping + BULK_PAGE_BYTES) = (header){bytes, place};
    return mapping + BULK_PAGE_BYTES;
}

/* `old` is null, or an array in memory that is to grow. */
static void *map_memory(void *old, size_t bytes) {
    size_t added = bytes - (old ? header_of(old)->bytes : 0);
    char *mapping = MAP_FAILED;
    if (atomic_fetch_add(&in_memory, added) + added <= bulk_memory_limit()) {
        mapping = old ? mremap(mapping_of(old), BULK_PAGE_BYTES + header_of(old)->bytes,
                               BULK_PAGE_BYTES + bytes, MREMAP_MAYMOVE)
                      : mmap(NULL, BULK_PAGE_BYTES + bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    if (mapping == MAP_FAILED) atomic_fetch_sub(&in_memory, added);
    void *items = items_in(mapping, bytes, IN_MEMORY);
    if (items) madvise(mapping, BULK_PAGE_BYTES + bytes, MADV_HUGEPAGE);
    return items;
}

static void *map_file(size_t bytes, hl_error *error) {
    int fd = temporary_file();
    /* Taking the space now makes a full disk an error here, and not a signal later. */
    int problem = fd < 0 ? errno : posix_fallocate(fd, 0, (off_t)(BULK_PAGE_BYTES + bytes));
    char *mapping =
        problem ? MAP_FAILED : mmap(NULL, BULK_PAGE_BYTES + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED) {
        error_set(error, HL_NO_MEMORY,
                  "the heap's graph does not fit in memory, nor in %.200s: %s; set TMPDIR to a folder with "
                  "more room",
                  temporary_folder(), strerror(problem ? problem : errno));
    }
    if (fd >= 0) close(fd);
    return items_in(mapping, bytes, IN_FILE);
}

void *bulk_create(size_t count, size_t item_size, hl_error *error) {
    if (error->status != HL_OK) return NULL;
    size_t bytes = count * item_size;
    if (bytes >= BULK_PAGE_BYTES) {
        void *items = map_memory(NULL, bytes);
        return items ? items : map_file(bytes, error);
    }
    header *start = calloc(1, sizeof(header) + bytes);
    if (start) start->bytes = bytes;
    if (!start) (void)fail_memory(error);
    return start ? start + 1 : NULL;
}

void *bulk_grown(void *items, size_t bytes, hl_error *error) {
    size_t old_bytes = items ? header_of(items)->bytes : 0;
    if (items && bytes <= old_bytes) return items;
    if (bytes < old_bytes + old_bytes / 2) bytes = old_bytes + old_bytes / 2;
    void *larger = items && header_of(items)->place == IN_MEMORY ? map_memory(items, bytes) : NULL;
    if (larger) return larger;
    if (!(larger = bulk_create(bytes, 1, error))) return items;
    if (items) memcpy(larger, items, old_bytes);
    bulk_free(items);
    return larger;
}

void bulk_move_to_file(void *items, size_t bytes, int fd, uint64_t offset) {
    header *head = header_of(items);
    if (bytes < BULK_PAGE_BYTES ||
        mmap(items, bytes, PROT_READ, MAP_SHARED | MAP_FIXED, fd, (off_t)offset) == MAP_FAILED)
        return;
    if (head->place == IN_MEMORY) atomic_fetch_sub(&in_memory, head->bytes);
    head->place = IN_FILE;
}

void bulk_free(void *items) {
    if (!items) return;
    header *head = header_of(items);
    if (head->place == IN_MEMORY) atomic_fetch_sub(&in_memory, head->bytes);
    if (head->place == FROM_CALLOC) {
        free(head);
    } else {
        munmap(mapping_of(items), BULK_PAGE_BYTES + head->bytes);
    }
}
