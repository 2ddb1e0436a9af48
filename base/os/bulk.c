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

/* Smaller arrays come from calloc, where the sanitizers watch them. */
enum { LEAST_MAPPED_BYTES = 1 << 16 };

typedef struct header {
    _Alignas(16) size_t mapped_bytes; /* 0 if it came from calloc */
    bool is_file;
} header;

static atomic_uint_fast64_t limit;
static atomic_uint_fast64_t in_memory;

void bulk_set_memory_limit(uint64_t bytes) {
    atomic_store(&limit, bytes);
}

static header *map_memory(size_t bytes) {
    if (atomic_load(&limit) == 0) bulk_set_memory_limit(spare_memory("") / 2 + 1);
    if (atomic_load(&in_memory) + bytes > atomic_load(&limit)) return NULL;
    header *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    madvise(start, bytes, MADV_HUGEPAGE);
    atomic_fetch_add(&in_memory, bytes);
    *start = (header){.mapped_bytes = bytes};
    return start;
}

static header *map_file(size_t bytes, hl_error *error) {
    int fd = temporary_file();
    /* Taking the space now makes a full disk an error here, and not a signal later. */
    int problem = fd < 0 ? errno : posix_fallocate(fd, 0, (off_t)bytes);
    header *start = problem ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (start == MAP_FAILED) {
        error_set(error, HL_NO_MEMORY,
                  "the heap's graph does not fit in memory, nor in %.200s: %s; set TMPDIR to a folder with "
                  "more room",
                  temporary_folder(), strerror(problem ? problem : errno));
    } else {
        *start = (header){bytes, true};
    }
    if (fd >= 0) close(fd);
    return start == MAP_FAILED ? NULL : start;
}

void *bulk_create(size_t count, size_t item_size, hl_error *error) {
    if (error->status != HL_OK) return NULL;
    size_t bytes = sizeof(header) + count * item_size;
    header *start = bytes < LEAST_MAPPED_BYTES ? calloc(1, bytes) : map_memory(bytes);
    if (!start) start = map_file(bytes, error);
    return start ? start + 1 : NULL;
}

void bulk_free(void *items) {
    header *start = items ? (header *)items - 1 : NULL;
    if (!start || start->mapped_bytes == 0) {
        free(start);
        return;
    }
    if (!start->is_file) atomic_fetch_sub(&in_memory, start->mapped_bytes);
    munmap(start, start->mapped_bytes);
}
