#include "base/os/spare_memory.h"

#include "base/os/small_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct cgroup_version {
    const char *mount;
    const char *limit;
    const char *usage;
    const char *reclaimable; /* a key in memory.stat */
} cgroup_version;

static const cgroup_version version_1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                         "memory.usage_in_bytes", "total_inactive_file "};
static const cgroup_version version_2 = {"/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t number_in(const char *folder, const char *name, const char *key, uint64_t otherwise) {
    buffer contents = {0};
    const char *text = small_file_read(&contents, folder, name);
    uint64_t number = text ? line_number(text, key, otherwise) : otherwise;
    buffer_free(&contents);
    return number;
}

static uint64_t room_in(const char *folder, const cgroup_version *version) {
    uint64_t limit = number_in(folder, version->limit, "", UINT64_MAX);
    if (limit == UINT64_MAX) return limit;
    uint64_t used = number_in(folder, version->usage, "", 0);
    used -= least(used, number_in(folder, "memory.stat", version->reclaimable, 0));
    return limit - least(limit, used);
}

/* A container sees its own group at the mount point, under a path that may not exist: climbing finds it. */
static uint64_t room_above(const char *root, const cgroup_version *version, const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", root, version->mount, path);
    size_t top = strlen(root) + strlen(version->mount);
    uint64_t room = room_in(folder, version);
    for (char *slash = NULL; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) >= top;) {
        *slash = 0;
        room = least(room, room_in(folder, version));
    }
    return room;
}

/* A line is id:controllers:path. */
static uint64_t room_for_line(const char *root, char *line) {
    char *controllers = strchr(line, ':');
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path) return UINT64_MAX;
    *path++ = 0;
    if (*controllers == 0) return room_above(root, &version_2, path);
    return strstr(controllers, "memory") ? room_above(root, &version_1, path) : UINT64_MAX;
}

uint64_t spare_memory(const char *root) {
    uint64_t kibibytes = number_in(root, "proc/meminfo", "MemAvailable:", UINT64_MAX);
    uint64_t room = kibibytes > UINT64_MAX / 1024 ? UINT64_MAX : kibibytes * 1024;
    buffer groups = {0};
    char *rest = small_file_read(&groups, root, "proc/self/cgroup");
    while (rest) room = least(room, room_for_line(root, strsep(&rest, "\n")));
    buffer_free(&groups);
    return room;
}

uint64_t resident_memory(void) {
    return number_in("/proc/self", "status", "VmRSS:", 0) * 1024;
}
