/* The file has the size of each column, the columns, and last a hash of all that and of the set's key and
 * name. Beside a large one lies a note with the stamp that it had when that hash was last found right. */
#include "snapshot/cache/column_set.h"

#include "base/os/bulk.h"
#include "base/os/clock.h"
#include "base/os/quiet_thread.h"
#include "base/os/temporary_file.h"
#include "snapshot/cache/stamp.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_ALIGNMENT = 16, SETTLING_MS = 20 };

typedef struct file_layout {
    uint64_t sizes[MOST_SET_COLUMNS];
    uint64_t offsets[MOST_SET_COLUMNS];
    uint64_t end; /* where the hash is */
} file_layout;

static file_layout layout_of(const column *columns) {
    file_layout layout = {.end = sizeof layout.sizes};
    for (size_t i = 0; i < MOST_SET_COLUMNS; i++) {
        uint64_t unit = columns[i].bytes >= BULK_PAGE_BYTES ? BULK_PAGE_BYTES : SMALL_ALIGNMENT;
        layout.sizes[i] = columns[i].bytes;
        layout.offsets[i] = (layout.end + unit - 1) / unit * unit;
        layout.end = layout.offsets[i] + layout.sizes[i];
    }
    return layout;
}

static hash128 identity_of(const column_set *set) {
    return hash_text(hash_bytes(set->store->version, &set->key, sizeof set->key), set->name);
}

typedef struct file_name {
    char text[80];
} file_name;

static file_name name_with(const column_set *set, const char *suffix) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", set->name, suffix);
    return name;
}

static int open_in(int entry, file_name name, int flags) {
    return openat(entry, name.text, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
}

/* Reads the note, or writes it. Either way it is true if the note has this stamp. */
static bool note_stamp(const column_set *set, int entry, file_stamp stamp, bool writes) {
    hash128 expected = hash_bytes(identity_of(set), &stamp.value, sizeof stamp.value);
    hash128 found = expected;
    int note = stamp.is_settled
                   ? open_in(entry, name_with(set, ".checked"), writes ? O_WRONLY | O_CREAT : O_RDONLY)
                   : -1;
    if (note < 0) return false;
    ssize_t count = writes ? write(note, &found, sizeof found) : read(note, &found, sizeof found);
    close(note);
    return count == sizeof found && hashes_match(found, expected);
}

static bool is_sound(const column_set *set, int entry, int fd, uint64_t end) {
    file_stamp stamp = end >= LEAST_STAMPED_BYTES ? stamp_of(fd) : (file_stamp){0};
    if (note_stamp(set, entry, stamp, false)) return true;
    hash128 expected = identity_of(set);
    hash128 found;
    if (!hash_file(&expected, fd, 0, end) || pread(fd, &found, sizeof found, (off_t)end) != sizeof found ||
        !hashes_match(found, expected))
        return false;
    if (cache_make_room(set->store, 0)) note_stamp(set, entry, stamp, true);
    return true;
}

static bool map_file(column_set *set, int entry, int fd) {
    column columns[MOST_SET_COLUMNS];
    uint64_t sizes[MOST_SET_COLUMNS];
    struct stat file;
    if (fstat(fd, &file) != 0 || pread(fd, sizes, sizeof sizes, 0) != sizeof sizes) return false;
    for (size_t i = 0; i < MOST_SET_COLUMNS; i++) columns[i].bytes = sizes[i];
    file_layout layout = layout_of(columns);
    if (layout.end + sizeof(hash128) != (uint64_t)file.st_size || !is_sound(set, entry, fd, layout.end))
        return false;
    char *mapping = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED) return false;
    for (size_t i = 0; i < MOST_SET_COLUMNS; i++)
        set->columns[i] = (column){mapping + layout.offsets[i], sizes[i]};
    set->mapping = mapping;
    set->mapped_bytes = (size_t)file.st_size;
    return true;
}

bool column_set_load(column_set *set, cache *store, hash128 key, const char *kind, hash128 variant) {
    *set = (column_set){.store = store, .key = key};
    snprintf(set->name, sizeof set->name, "%.20s-%016" PRIx64 "%016" PRIx64, kind, variant.high, variant.low);
    if (hashes_match(variant, NO_HASH)) set->name[strlen(kind)] = 0;
    int entry = store ? cache_open_entry(store, key, false) : -1;
    int fd = entry < 0 ? -1 : open_in(entry, name_with(set, ""), O_RDONLY);
    bool ok = fd >= 0 && map_file(set, entry, fd);
    if (fd >= 0) close(fd);
    if (entry >= 0) close(entry);
    return ok;
}

/* -1 if another command is writing it. What a killed command left is used again. */
static int claim_draft(int entry, file_name draft) {
    int fd = open_in(entry, draft, O_RDWR | O_CREAT);
    struct stat opened;
    struct stat named;
    if (fd < 0 || (flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &opened) == 0 &&
                   fstatat(entry, draft.text, &named, 0) == 0 && opened.st_ino == named.st_ino &&
                   ftruncate(fd, 0) == 0))
        return fd;
    close(fd);
    return -1;
}

static bool write_at(int fd, uint64_t offset, const void *bytes, size_t size) {
    return lseek(fd, (off_t)offset, SEEK_SET) >= 0 && write_whole(fd, bytes, size);
}

static bool write_columns(const column_set *set, const file_layout *layout, int fd) {
    bool ok = ftruncate(fd, (off_t)layout->end) == 0 && write_at(fd, 0, layout->sizes, sizeof layout->sizes);
    for (size_t i = 0; ok && i < MOST_SET_COLUMNS; i++)
        ok = write_at(fd, layout->offsets[i], set->columns[i].items, layout->sizes[i]);
    hash128 hash = identity_of(set);
    const cache *store = set->store;
    return ok && hash_file(&hash, fd, 0, layout->end) && write_at(fd, layout->end, &hash, sizeof hash) &&
           (store->guarded_fd < 0 || hashes_match(stamp_of(store->guarded_fd).value, store->guarded_stamp));
}

static file_stamp settled_stamp(int fd) {
    file_stamp stamp = stamp_of(fd);
    for (int waited = 0; !stamp.is_settled && waited < SETTLING_MS; waited++) {
        sleep_ns(MILLISECOND);
        stamp = stamp_of(fd);
    }
    return stamp;
}

static void *write_file(void *argument) {
    column_set *set = argument;
    file_layout layout = layout_of(set->columns);
    file_name draft = name_with(set, ".part");
    int entry = cache_make_room(set->store, layout.end) ? cache_open_entry(set->store, set->key, true) : -1;
    set->fd = entry < 0 ? -1 : claim_draft(entry, draft);
    set->is_stored = set->fd >= 0 && write_columns(set, &layout, set->fd) &&
                     renameat(entry, draft.text, entry, set->name) == 0;
    if (set->is_stored && layout.end >= LEAST_STAMPED_BYTES)
        note_stamp(set, entry, settled_stamp(set->fd), true);
    if (!set->is_stored && set->fd >= 0) {
        unlinkat(entry, draft.text, 0);
        close(set->fd);
    }
    if (entry >= 0) close(entry);
    return NULL;
}

void column_set_store(column_set *set) {
    if (!set->store) return;
    set->is_being_stored = layout_of(set->columns).end >= LEAST_STAMPED_BYTES &&
                           quiet_thread_start(&set->writer, "cache writer", write_file, set, &(hl_error){0});
    if (!set->is_being_stored) write_file(set);
}

static void await_writer(column_set *set) {
    if (set->is_being_stored) pthread_join(set->writer, NULL);
    set->is_being_stored = false;
}

void column_set_release(column_set *set, size_t first) {
    await_writer(set);
    file_layout layout = layout_of(set->columns);
    for (size_t i = first; i < MOST_SET_COLUMNS; i++) {
        column *each = &set->columns[i];
        if (each->bytes < BULK_PAGE_BYTES) continue;
        if (set->mapping) madvise(each->items, each->bytes, MADV_DONTNEED);
        if (set->is_stored) bulk_move_to_file(each->items, each->bytes, set->fd, layout.offsets[i]);
    }
}

void column_set_free(column_set *set) {
    await_writer(set);
    if (set->mapping) munmap(set->mapping, set->mapped_bytes);
    for (size_t i = 0; !set->mapping && i < MOST_SET_COLUMNS; i++) bulk_free(set->columns[i].items);
    if (set->is_stored) close(set->fd);
    *set = (column_set){0};
}

/* Each file has one entry for this, however often it changes. */
bool cache_hash_file(cache *store, hash128 *hash, int fd, uint64_t size) {
    struct stat file;
    if (fstat(fd, &file) != 0) return false;
    file_stamp stamp = stamp_of(fd);
    struct {
        hash128 stamp;
        hash128 contents;
    } known = {hash_bytes(stamp.value, &size, sizeof size), NO_HASH};
    bool remembers = stamp.is_settled && size >= LEAST_STAMPED_BYTES && file.st_nlink > 0;
    hash128 key = hash_bytes(NO_HASH, (const uint64_t[]){file.st_dev, file.st_ino}, 2 * sizeof(uint64_t));
    column_set set;
    bool ok = column_set_load(&set, remembers ? store : NULL, key, "hash", NO_HASH) &&
              hashes_match(*(hash128 *)set.columns[0].items, known.stamp);
    if (ok) memcpy(&known, set.columns[0].items, sizeof known);
    if (!ok && (ok = hash_file(&known.contents, fd, 0, size)) && remembers) {
        column_set fresh = {.columns = {{&known, sizeof known}}, .store = store, .key = key, .name = "hash"};
        write_file(&fresh);
        if (fresh.is_stored) close(fresh.fd);
    }
    column_set_free(&set);
    *hash = hash_bytes(*hash, &known.contents, sizeof known.contents);
    return ok;
}
