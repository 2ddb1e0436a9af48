#include "base/os/pages.h"

#include <sys/mman.h>

void *pages_create(size_t bytes, page_size size) {
    void *pages =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    madvise(pages, bytes, size == HUGE_PAGES ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return pages;
}

void *pages_resize(void *pages, size_t bytes, size_t new_bytes) {
    void *moved = mremap(pages, bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void pages_touch(void *pages, size_t bytes) {
    enum { PAGE_BYTES = 4096 };
    for (size_t at = 0; at < bytes; at += PAGE_BYTES) ((volatile char *)pages)[at] = 0;
}

void pages_free(void *pages, size_t bytes) {
    if (pages) munmap(pages, bytes);
}
