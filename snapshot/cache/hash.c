#include "snapshot/cache/hash.h"

#include "base/os/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* A block stays in the processor's cache between reading and hashing. */
enum { BLOCK_BYTES = 1 << 18, PIECE_BYTES = 1 << 22 };

hash128 hash_bytes(hash128 before, const void *bytes, size_t size) {
    XXH128_hash_t own = XXH3_128bits(bytes, size);
    const uint64_t both[] = {before.low, before.high, own.low64, own.high64};
    XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    return (hash128){whole.low64, whole.high64};
}

hash128 hash_text(hash128 before, const char *text) {
    return hash_bytes(before, text, strlen(text));
}

typedef struct file_hasher {
    int fd;
    uint64_t offset;
    uint64_t size;
    hash128 *pieces;
} file_hasher;

static bool hash_piece(void *context, size_t piece, size_t worker, hl_error *error) {
    (void)worker, (void)error;
    const file_hasher *self = context;
    char *block = malloc(BLOCK_BYTES);
    bool ok = block;
    for (uint64_t at = piece * PIECE_BYTES; ok && at < self->size && at < (piece + 1) * PIECE_BYTES;
         at += BLOCK_BYTES) {
        size_t size = self->size - at < BLOCK_BYTES ? self->size - at : BLOCK_BYTES;
        ok = pread(self->fd, block, size, (off_t)(self->offset + at)) == (ssize_t)size;
        if (ok) self->pieces[piece] = hash_bytes(self->pieces[piece], block, size);
    }
    free(block);
    return ok;
}

bool hash_file(hash128 *hash, int fd, uint64_t offset, uint64_t size) {
    size_t count = size / PIECE_BYTES + 1;
    file_hasher self = {fd, offset, size, calloc(count, sizeof(hash128))};
    bool ok =
        self.pieces && parallel_run((parallel_job){&self, count, .prepare = hash_piece}, &(hl_error){0});
    if (ok) *hash = hash_bytes(*hash, self.pieces, count * sizeof(hash128));
    free(self.pieces);
    return ok;
}
