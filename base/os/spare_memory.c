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

/* Of one group. UINT64_MAX if it has no limit. */
typedef uint64_t group_figure(const char *folder, const cgroup_version *version);

static uint64_t limit_in(const char *folder, const cgroup_version *version) {
    return number_in(folder, version->limit, "", UINT64_MAX);
}

static uint64_t room_in(const char *folder, const cgroup_version *version) {
    uint64_t limit = least(limit_in(folder, version), number_in(folder, "memory.high", "", UINT64_MAX));
    if (limit == UINT64_MAX) return limit;
    uint64_t used = number_in(folder, version->usage, "", 0);
    used -= least(used, number_in(folder, "memory.stat", version->reclaimable, 0));
    return limit - least(limit, used);
}

/* A container sees its own group at the mount point, under a path that may not exist: climbing finds it. */
static uint64_t least_above(const char *root, const cgroup_version *version, const char *path,
                            group_figure *figure) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", root, version->mount, path);
    size_t top = strlen(root) + strlen(version->mount);
    uint64_t result = figure(folder, version);
    for (char *slash = NULL; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) >= top;) {
        *slash = 0;
        result = least(result, figure(folder, version));
    }
    return result;
}

/* A line is id:controllers:path. */
static uint64_t least_for_line(const char *root, char *line, group_figure *figure) {
    char *controllers = strchr(line, ':');
    char *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path) return UINT64_MAX;
    *path++ = 0;
    if (*controllers == 0) return least_above(root, &version_2, path, figure);
    return strstr(controllers, "memory") ? least_above(root, &version_1, path, figure) : UINT64_MAX;
}

static uint64_t least_of_groups(const char *root, group_figure *figure) {
    uint64_t result = UINT64_MAX;
    buffer groups = {0};
    char *rest = small_file_read(&groups, root, "proc/self/cgroup");
    while (rest) result = least(result, least_for_line(root, strsep(&rest, "\n"), figure));
    buffer_free(&groups);
    return result;
}

static uint64_t bytes_in(const char *root, const char *name, const char *key) {
    uint64_t kibibytes = number_in(root, name, key, UINT64_MAX);
    return kibibytes > UINT64_MAX / 1024 ? UINT64_MAX : kibibytes * 1024;
}

/* UINT64_MAX if either is unknown. */
static uint64_t room_under(uint64_t limit, uint64_t used) {
    return limit == UINT64_MAX || used == UINT64_MAX ? UINT64_MAX : limit - least(limit, used);
}

static uint64_t room_under_ulimit(const char *root, const char *limit, const char *usage) {
    return room_under(number_in(root, "proc/self/limits", limit, UINT64_MAX),
                      bytes_in(root, "proc/self/status", usage));
}

static uint64_t room_to_commit(const char *root) {
    enum { STRICT = 2 };
    if (number_in(root, "proc/sys/vm/overcommit_memory", "", 0) != STRICT) return UINT64_MAX;
    return room_under(bytes_in(root, "proc/meminfo", "CommitLimit:"),
                      bytes_in(root, "proc/meminfo", "Committed_AS:"));
}

uint64_t spare_memory(const char *root) {
    return least(least(bytes_in(root, "proc/meminfo", "MemAvailable:"), least_of_groups(root, room_in)),
                 least(room_under_ulimit(root, "Max data size", "VmData:"), room_to_commit(root)));
}

uint64_t spare_address_space(const char *root) {
    return room_under_ulimit(root, "Max address space", "VmSize:");
}

uint64_t memory_limit(const char *root) {
    uint64_t limit = least_of_groups(root, limit_in);
    /* Version 1 writes nearly 2^63 for none. */
    return limit >> 62 ? 0 : limit;
}

uint64_t resident_memory(void) {
    return number_in("/proc/self", "status", "VmRSS:", 0) * 1024;
}
