/* The 128-bit hashes that name and check what the cache holds. */
#ifndef SNAPSHOT_CACHE_HASH_H
#define SNAPSHOT_CACHE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hash128 {
    uint64_t low;
    uint64_t high;
} hash128;

#define NO_HASH ((hash128){0, 0})

/* Each is of all that `before` stands for, and then its own. */
hash128 hash_bytes(hash128 before, const void *bytes, size_t size);
hash128 hash_text(hash128 before, const char *text);

/* Adds a part of a file to *hash. False if that cannot all be read. */
bool hash_file(hash128 *hash, int fd, uint64_t offset, uint64_t size);

static inline bool hashes_match(hash128 one, hash128 other) {
    return one.low == other.low && one.high == other.high;
}

#endif
