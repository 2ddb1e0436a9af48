#include "agent/jvm/start_time.h"

#include "base/os/clock.h"
#include "base/os/small_file.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIELDS_FROM_NAME_TO_START = 20, MOST_THREADS_READ = 8 };

/* In ticks since boot, or 0. */
static uint64_t thread_start(long thread) {
    char folder[48];
    snprintf(folder, sizeof folder, "/proc/self/task/%ld", thread);
    buffer contents = {0};
    const char *at = small_file_read(&contents, folder, "stat");
    if (at) at = strrchr(at, ')');
    for (int i = 0; at && i < FIELDS_FROM_NAME_TO_START; i++) at = strchr(at + 1, ' ');
    uint64_t ticks = at ? strtoull(at, NULL, 10) : 0;
    buffer_free(&contents);
    return ticks;
}

/* The process may have been a script for long before it became java. The launcher makes the JVM in its first
 * new thread, and /proc lists threads from the oldest. */
uint64_t jvm_start_ms(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads) return 0;
    uint64_t ticks = 0;
    const struct dirent *entry = NULL;
    for (int i = 0; ticks == 0 && i < MOST_THREADS_READ && (entry = readdir(threads)); i++) {
        long thread = strtol(entry->d_name, NULL, 10);
        if (thread > 0 && thread != getpid()) ticks = thread_start(thread);
    }
    closedir(threads);
    uint64_t boot_ms = unix_ms() - clock_read_ns(CLOCK_BOOTTIME) / MILLISECOND;
    return ticks ? boot_ms + ticks * 1000 / (uint64_t)sysconf(_SC_CLK_TCK) : 0;
}
