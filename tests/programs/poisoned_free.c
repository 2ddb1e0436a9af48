/* For LD_PRELOAD. It never frees a block of about the size of a HotSpot thread, and at exit says if one has
 * been written to since. */
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_BYTES = 800, MOST_BYTES = 4096, MOST_BLOCKS = 100000, POISON = 0xa5 };

void glibc_free(void *block) __asm__("__libc_free");
__attribute__((visibility("default"))) void poisoning_free(void *block) __asm__("free");

static unsigned char *_Atomic blocks[MOST_BLOCKS];
static atomic_size_t count;

void poisoning_free(void *block) {
    size_t size = malloc_usable_size(block);
    size_t position = size >= LEAST_BYTES && size <= MOST_BYTES ? count++ : MOST_BLOCKS;
    if (position < MOST_BLOCKS) blocks[position] = memset(block, POISON, size);
    if (position >= MOST_BLOCKS) glibc_free(block);
}

__attribute__((destructor)) static void report(void) {
    size_t written = 0;
    for (size_t i = 0; i < MOST_BLOCKS && blocks[i]; i++) {
        for (size_t at = malloc_usable_size(blocks[i]); at-- > 0;) written += blocks[i][at] != POISON;
    }
    fprintf(stderr, "freed bytes written: %zu\n", written);
}
