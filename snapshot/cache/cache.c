#include "snapshot/cache/cache.h"

#include "base/os/clock.h"
#include "base/os/temporary_file.h"
#include "base/text/quantity.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define DEFAULT_CAP "20g"
#define ENTRY_SUFFIX ".snapshot"
#define ORIGIN_NOTE "origin"

/* The second keeps a question about thousands of small dumps from spending its time on files. */
enum { MOST_ENTRIES = 4000, MOST_STORED_FOR_A_QUESTION = 400 };
enum { KEY_DIGITS = 32, ENTRY_OVERHEAD_BYTES = 16 << 10 };

static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, ENTRY_SUFFIX) == 0;
}

/* -1 unless it is this user's. */
static int open_own_folder(int parent, const char *name, int flags) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);
    struct stat folder;
    if (fd < 0 || (fstat(fd, &folder) == 0 && folder.st_uid == geteuid())) return fd;
    close(fd);
    errno = EACCES;
    return -1;
}

static DIR *list_folder(const cache *store, const char *name) {
    int fd = open_own_folder(store->folder, name, O_NOFOLLOW);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing && fd >= 0) close(fd);
    return listing;
}

/* The name of its next file, or null. */
static const char *next_name(DIR *listing) {
    const struct dirent *each = NULL;
    do each = listing ? readdir(listing) : NULL;
    while (each && (strcmp(each->d_name, ".") == 0 || strcmp(each->d_name, "..") == 0));
    return each ? each->d_name : NULL;
}

/* A folder that also holds other things keeps its mode. The entries in it are private all the same. */
static void make_private(const cache *store) {
    struct stat folder;
    if (fstat(store->folder, &folder) != 0 || !(folder.st_mode & 077)) return;
    DIR *listing = list_folder(store, ".");
    const char *name = next_name(listing);
    while (name && is_entry_name(name)) name = next_name(listing);
    if (listing && !name) fchmod(store->folder, folder.st_mode & 0700);
    if (listing) closedir(listing);
}

static bool choose_path(cache *store, const char *chosen, hl_error *error) {
    const char *shared = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (chosen && *chosen) {
        snprintf(store->path, sizeof store->path, "%s", chosen);
    } else if (shared && *shared == '/') {
        snprintf(store->path, sizeof store->path, "%s/heaplapse", shared);
    } else if (home && *home) {
        snprintf(store->path, sizeof store->path, "%s/.cache/heaplapse", home);
    }
    return *store->path ||
           fail(error, HL_IO_ERROR, "there is no home folder for the cache; set HEAPLAPSE_CACHE");
}

static bool open_folder(cache *store, hl_error *error) {
    for (char *slash = store->path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(store->path, 0700);
    }
    if (mkdir(store->path, 0700) == 0 || errno == EEXIST)
        store->folder = open_own_folder(AT_FDCWD, store->path, 0);
    if (store->folder < 0)
        return fail(error, HL_IO_ERROR,
                    "cannot use %.300s as the cache: %s; set HEAPLAPSE_CACHE to a folder of your own",
                    store->path, strerror(errno));
    make_private(store);
    return true;
}

static bool read_cap(cache *store, hl_error *error) {
    const char *text = getenv("HEAPLAPSE_CACHE_SIZE");
    return parse_size(text && *text ? text : DEFAULT_CAP, &store->cap) ||
           fail(error, HL_INVALID, "HEAPLAPSE_CACHE_SIZE takes a size such as 500m or 20g, not '%.100s'",
                text);
}

static bool hash_this_program(cache *store, hl_error *error) {
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    struct stat program;
    bool ok =
        fd >= 0 && fstat(fd, &program) == 0 && hash_file(&store->version, fd, 0, (uint64_t)program.st_size);
    if (fd >= 0) close(fd);
    return ok || fail(error, HL_IO_ERROR, "the cache needs to read /proc/self/exe: %s", strerror(errno));
}

cache *cache_open(const char *origin, hl_error *error) {
    const char *chosen = getenv("HEAPLAPSE_CACHE");
    if (chosen && strcmp(chosen, "off") == 0) return NULL;
    cache *store = malloc(sizeof *store);
    if (!store) return (void)fail_memory(error), NULL;
    *store = (cache){.folder = -1,
                     .opened_ns = clock_read_ns(CLOCK_REALTIME_COARSE),
                     .guarded_fd = -1,
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!realpath(origin, store->origin)) snprintf(store->origin, sizeof store->origin, "%s", origin);
    if (read_cap(store, error) && choose_path(store, chosen, error) && open_folder(store, error) &&
        hash_this_program(store, error))
        return store;
    cache_close(store);
    return NULL;
}

int cache_open_entry(const cache *store, hash128 key, bool creates) {
    char name[KEY_DIGITS + sizeof ENTRY_SUFFIX];
    key = hash_bytes(store->version, &key, sizeof key);
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, key.high, key.low);
    bool is_new = creates && mkdirat(store->folder, name, 0700) == 0;
    int entry = open_own_folder(store->folder, name, O_NOFOLLOW);
    int note = is_new && entry >= 0 ? openat(entry, ORIGIN_NOTE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (note >= 0) write_whole(note, store->origin, strlen(store->origin));
    if (note >= 0) close(note);
    if (entry >= 0) futimens(entry, NULL);
    return entry;
}

void cache_read_origin(const cache *store, const cache_entry *entry, char origin[PATH_MAX]) {
    snprintf(origin, PATH_MAX, "%s/" ORIGIN_NOTE, entry->name);
    int note = openat(store->folder, origin, O_RDONLY | O_CLOEXEC);
    ssize_t length = note < 0 ? 0 : read(note, origin, PATH_MAX - 1);
    origin[length > 0 ? length : 0] = 0;
    if (note >= 0) close(note);
}

static bool measure(const cache *store, cache_entry *entry) {
    DIR *listing = list_folder(store, entry->name);
    struct stat file;
    if (!listing) return false;
    if (fstat(dirfd(listing), &file) == 0) {
        entry->used_ns = (uint64_t)file.st_mtim.tv_sec * SECOND + (uint64_t)file.st_mtim.tv_nsec;
        entry->bytes = (uint64_t)file.st_size;
    }
    for (const char *name; (name = next_name(listing));) {
        if (fstatat(dirfd(listing), name, &file, AT_SYMLINK_NOFOLLOW) != 0) continue;
        uint64_t on_disk = (uint64_t)file.st_blocks * 512;
        entry->bytes += on_disk > (uint64_t)file.st_size ? on_disk : (uint64_t)file.st_size;
    }
    closedir(listing);
    return true;
}

static int by_use(const void *left, const void *right) {
    return COMPARE(((const cache_entry *)left)->used_ns, ((const cache_entry *)right)->used_ns);
}

bool cache_list(const cache *store, cache_entries *entries, hl_error *error) {
    DIR *listing = list_folder(store, ".");
    bool ok = listing || fail(error, HL_IO_ERROR, "cannot read %.300s: %s", store->path, strerror(errno));
    for (const char *name; ok && (name = next_name(listing));) {
        cache_entry entry = {0};
        if (!is_entry_name(name)) continue;
        memcpy(entry.name, name, KEY_DIGITS + sizeof ENTRY_SUFFIX);
        ok = !measure(store, &entry) || array_push(entries, entry) || fail_memory(error);
    }
    if (listing) closedir(listing);
    array_sort(entries, by_use);
    return ok;
}

/* A command that has these columns mapped keeps them until it ends. */
bool cache_remove(const cache *store, const cache_entry *entry) {
    DIR *listing = list_folder(store, entry->name);
    for (const char *name; (name = next_name(listing));) unlinkat(dirfd(listing), name, 0);
    if (listing) closedir(listing);
    return unlinkat(store->folder, entry->name, AT_REMOVEDIR) == 0 || errno == ENOENT;
}

/* Whatever its cap, it leaves half of the space that it could take to others. */
static uint64_t limit_of(const cache *store, uint64_t used) {
    struct statvfs disk;
    uint64_t half = fstatvfs(store->folder, &disk) == 0 ? (disk.f_bavail * disk.f_frsize + used) / 2 : 0;
    return half < store->cap ? half : store->cap;
}

/* Gives the room that is left. It drops nothing that was used since `spared_ns`, and nothing in vain. */
static uint64_t trim(const cache *store, uint64_t needed, uint64_t spared_ns) {
    cache_entries entries = {0};
    bool is_listed = cache_list(store, &entries, &(hl_error){0});
    uint64_t used = 0;
    uint64_t spared = 0;
    for (size_t i = 0; i < entries.count; i++) {
        used += entries.items[i].bytes;
        spared += entries.items[i].used_ns >= spared_ns ? entries.items[i].bytes : 0;
    }
    uint64_t limit = limit_of(store, used);
    if (spared + needed > limit) needed = 0;
    for (size_t i = 0; i < entries.count && entries.items[i].used_ns < spared_ns &&
                       (used + needed > limit || entries.count - i > MOST_ENTRIES);
         i++)
        used -= cache_remove(store, &entries.items[i]) ? entries.items[i].bytes : 0;
    array_free(&entries);
    return is_listed && used < limit ? limit - used : 0;
}

bool cache_make_room(cache *store, uint64_t bytes) {
    bytes += ENTRY_OVERHEAD_BYTES;
    /* Passing this limit would end the process with a signal. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || bytes > file_size.rlim_cur) return false;
    pthread_mutex_lock(&store->lock);
    bool ok = store->stored++ < MOST_STORED_FOR_A_QUESTION;
    if (ok && bytes > store->room) store->room = trim(store, bytes, store->opened_ns);
    ok = ok && bytes <= store->room;
    if (ok) store->room -= bytes;
    pthread_mutex_unlock(&store->lock);
    return ok;
}

void cache_close(cache *store) {
    if (!store) return;
    /* Other commands may have counted on the same room. */
    if (store->stored > 0) trim(store, 0, UINT64_MAX);
    if (store->folder >= 0) close(store->folder);
    free(store);
}
