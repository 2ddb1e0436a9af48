/* Columns that are built together, and kept as one file in an entry of the cache. Whatever goes wrong with
 * that file, they are only built again. */
#ifndef SNAPSHOT_CACHE_COLUMN_SET_H
#define SNAPSHOT_CACHE_COLUMN_SET_H

#include "snapshot/cache/cache.h"

enum { MOST_SET_COLUMNS = 8 };

typedef struct column {
    void *items; /* from bulk_create, unless the set was loaded; may be null if it is empty */
    size_t bytes;
} column;

#define COLUMN(pointer, count) ((column){pointer, (size_t)(count) * sizeof *(pointer)})

/* A zeroed set is empty. It must not move while it is in use. */
typedef struct column_set {
    column columns[MOST_SET_COLUMNS];

    cache *store;
    hash128 key;
    char name[64];
    void *mapping;
    size_t mapped_bytes;
    bool is_being_stored;
    pthread_t writer;
    bool is_stored;
    int fd;
} column_set;

/* Maps it from the entry with this key. `variant` is of whatever else it is built from. If it is not there,
 * or the cache is null, fill `columns` and call column_set_store. */
bool column_set_load(column_set *set, cache *store, hash128 key, const char *kind, hash128 variant);

/* Its columns may only be read from now on. A large one is written by another thread. */
void column_set_store(column_set *set);

/* Gives back the memory of the columns from this one on, if the cache has them. They can still be read, from
 * its file. */
void column_set_release(column_set *set, size_t first);
void column_set_free(column_set *set);

/* Adds the hash of a file's first bytes to *hash. That of a large file is remembered for as long as its stamp
 * holds. */
bool cache_hash_file(cache *store, hash128 *hash, int fd, uint64_t size);

#endif
