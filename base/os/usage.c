#include "base/os/usage.h"

#include "base/os/small_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

resident_set resident_set_read(void) {
    buffer contents = {0};
    const char *status = small_file_read(&contents, "/proc/self", "status");
    resident_set set = {
        line_number(status, "RssAnon:", 0) * 1024, line_number(status, "HugetlbPages:", 0) * 1024,
        line_number(status, "RssFile:", 0) * 1024, line_number(status, "RssShmem:", 0) * 1024};
    buffer_free(&contents);
    return set;
}

uint64_t resident_bytes_in(uintptr_t start, uint64_t bytes) {
    enum { PAGES_AT_ONCE = 4096 };
    const uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t resident = 0;
    for (uint64_t left = bytes / page_bytes; left > 0;) {
        unsigned char states[PAGES_AT_ONCE];
        uint64_t count = left < PAGES_AT_ONCE ? left : PAGES_AT_ONCE;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (mincore((void *)start, count * page_bytes, states) != 0) return 0;
        for (uint64_t i = 0; i < count; i++) resident += states[i] & 1;
        start += count * page_bytes;
        left -= count;
    }
    return resident * page_bytes;
}

/* A line is: start-end permissions offset device inode path. */
static bool is_anonymous(char *line, address_range *range) {
    enum { FIELDS_BEFORE_INODE = 3 };
    char *rest = NULL;
    range->start = strtoull(line, &rest, 16);
    if (*rest != '-') return false;
    range->end = strtoull(rest + 1, &rest, 16);
    if (strncmp(rest, " rw", 3) != 0) return false;
    for (int i = 0; rest && i < FIELDS_BEFORE_INODE; i++) rest = strchr(rest + 1, ' ');
    return rest && strtoull(rest, NULL, 10) == 0;
}

bool anonymous_ranges_read(address_ranges *ranges) {
    buffer contents = {0};
    char *rest = small_file_read(&contents, "/proc/self", "maps");
    bool ok = rest != NULL;
    while (ok && rest) {
        address_range range;
        if (!is_anonymous(strsep(&rest, "\n"), &range)) continue;
        if (ranges->count > 0 && range.start <= ranges->items[ranges->count - 1].end) {
            address_range *last = &ranges->items[ranges->count - 1];
            if (range.end > last->end) last->end = range.end;
        } else {
            ok = array_push(ranges, range);
        }
    }
    buffer_free(&contents);
    return ok;
}

uint64_t open_descriptors(void) {
    /* From Linux 6.2 the folder's size is the count. */
    struct stat folder;
    if (stat("/proc/self/fd", &folder) == 0 && folder.st_size > 0) return (uint64_t)folder.st_size;
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) return errno == EMFILE ? descriptor_limit() : 0;
    uint64_t count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) count += entry->d_name[0] != '.';
    closedir(listing);
    return count > 0 ? count - 1 : 0; /* less the listing's own */
}

uint64_t descriptor_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : 0;
}
