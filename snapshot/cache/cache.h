/* The folder in which columns are kept. It has an entry for each dump, and one for what concerns a whole
 * file. An entry is named by a hash of the bytes that it was made from and of this program, so it is never
 * out of date; it is only no longer asked for. docs/reference/cache.md has the rules. */
#ifndef SNAPSHOT_CACHE_CACHE_H
#define SNAPSHOT_CACHE_CACHE_H

#include "base/containers/array.h"
#include "base/text/error.h"
#include "snapshot/cache/hash.h"

#include <limits.h>
#include <pthread.h>

/* Any thread may use it. */
typedef struct cache {
    char path[PATH_MAX];
    int folder;
    uint64_t cap;
    hash128 version;
    uint64_t opened_ns;
    char origin[PATH_MAX]; /* the file that is asked about, for the listing */

    /* If this is a descriptor, nothing is stored once its file has changed. */
    int guarded_fd;
    hash128 guarded_stamp;

    pthread_mutex_t lock;
    uint64_t room; /* 0 until it has been counted */
    size_t stored;
} cache;

/* Null if it is off, and also with the error set if it cannot be used. Close it with cache_close, which
 * accepts null. */
cache *cache_open(const char *origin, hl_error *error);
void cache_close(cache *store);

/* The entry's folder, marked as just used; or -1. */
int cache_open_entry(const cache *store, hash128 key, bool creates);

/* Whether so many more bytes may be stored. It drops the entries that were used longest ago to make room. */
bool cache_make_room(cache *store, uint64_t bytes);

typedef struct cache_entry {
    char name[48];
    uint64_t bytes;
    uint64_t used_ns; /* Unix time */
} cache_entry;

typedef ARRAY(cache_entry) cache_entries;

/* The one used longest ago comes first. */
bool cache_list(const cache *store, cache_entries *entries, hl_error *error);
void cache_read_origin(const cache *store, const cache_entry *entry, char origin[PATH_MAX]);

/* False and errno. */
bool cache_remove(const cache *store, const cache_entry *entry);

#endif
