#include "snapshot/cache/stamp.h"

#include "base/os/clock.h"
#include "base/os/small_file.h"

#include <sys/stat.h>

static uint64_t ns_of(struct timespec time) {
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

file_stamp stamp_of(int fd) {
    uint64_t now = clock_read_ns(CLOCK_REALTIME_COARSE);
    struct stat file;
    if (fstat(fd, &file) != 0) return (file_stamp){0};
    buffer boot = {0};
    bool knows_boot = small_file_read(&boot, "/proc/sys/kernel/random", "boot_id");
    const uint64_t facts[] = {file.st_dev, file.st_ino, (uint64_t)file.st_size, ns_of(file.st_mtim),
                              ns_of(file.st_ctim)};
    /* Some file systems count in one or two whole seconds. */
    uint64_t tick = file.st_ctim.tv_nsec == 0 ? 2 * SECOND : 0;
    file_stamp stamp = {hash_bytes(hash_text(NO_HASH, buffer_string(&boot)), facts, sizeof facts),
                        knows_boot && now > ns_of(file.st_ctim) + tick};
    buffer_free(&boot);
    return stamp;
}
