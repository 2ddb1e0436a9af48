#include "cli/attach/jvm_probe.h"

#include "base/containers/array.h"
#include "base/os/clock.h"
#include "base/os/small_file.h"
#include "base/text/text.h"
#include "cli/attach/jvm_options.h"

#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct thread_names {
    bool has_vm_thread;
    bool has_dispatcher;
} thread_names;

static thread_names read_thread_names(const target *process, buffer *scratch) {
    thread_names found = {0};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/task", process->proc);
    DIR *tasks = opendir(path);
    for (struct dirent *task = NULL;
         tasks && !(found.has_vm_thread && found.has_dispatcher) && (task = readdir(tasks));) {
        snprintf(path, sizeof path, "%s/task/%s", process->proc, task->d_name);
        const char *name = task->d_name[0] == '.' ? NULL : small_file_read(scratch, path, "comm");
        found.has_vm_thread |= name && strcmp(name, "VM Thread\n") == 0;
        /* The kernel keeps 15 characters, and from JDK 26 the JVM drops those in the middle. */
        found.has_dispatcher |=
            name && (text_starts_with(name, "Signal Dispatch") || text_starts_with(name, "Signal ..atcher"));
    }
    if (tasks) closedir(tasks);
    return found;
}

static uint64_t age_of(const target *process, buffer *scratch) {
    enum { SPACES_FROM_NAME_TO_START_TIME = 20 };
    const char *stat = small_file_read(scratch, process->proc, "stat");
    const char *at = stat ? strrchr(stat, ')') : NULL;
    for (int i = 0; at && i < SPACES_FROM_NAME_TO_START_TIME; i++) at = strchr(at + 1, ' ');
    if (!at) return UINT64_MAX;
    uint64_t started = strtoull(at, NULL, 10) * (SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
    uint64_t now = clock_read_ns(CLOCK_BOOTTIME);
    return now > started ? now - started : 0;
}

jvm_probe jvm_probe_of(const target *process) {
    buffer scratch = {0};
    jvm_probe probe = {.age_ns = age_of(process, &scratch)};
    const char *status = small_file_read(&scratch, process->proc, "status");
    const char *state = status ? line_value(status, "State:") : NULL;
    const char *caught = status ? line_value(status, "SigCgt:") : NULL;
    probe.has_ended = !state || *state == 'Z' || *state == 'X';
    probe.is_stopped = state && (*state == 'T' || *state == 't');
    bool catches_quit = caught && strtoull(caught, NULL, 16) >> (SIGQUIT - 1) & 1;

    const char *maps = small_file_read(&scratch, process->proc, "maps");
    bool maps_are_hidden = !maps;
    if (maps && strstr(maps, "/libjvm.so")) probe.kind = JVM_HOTSPOT;
    if (maps && strstr(maps, "/libj9vm")) probe.kind = JVM_OPENJ9;
    probe.has_debug_agent = maps && strstr(maps, "/libjdwp.so");
    if (probe.kind == JVM_HOTSPOT || maps_are_hidden) {
        thread_names names = read_thread_names(process, &scratch);
        if (names.has_vm_thread) probe.kind = JVM_HOTSPOT;
        /* Early updates of JDK 8 name no threads. The Java launcher itself catches no signal. */
        const char *name = names.has_vm_thread ? NULL : small_file_read(&scratch, process->proc, "comm");
        bool is_unnamed_java = name && strcmp(name, "java\n") == 0 && probe.age_ns > 2 * SECOND;
        probe.takes_attach_signal =
            probe.kind == JVM_HOTSPOT && catches_quit &&
            (names.has_vm_thread ? names.has_dispatcher
                                 : is_unnamed_java && !jvm_has_option(process, "-Xrs", NULL));
        probe.attach_is_disabled =
            jvm_has_option(process, "-XX:+DisableAttachMechanism", "-XX:-DisableAttachMechanism");
    }
    buffer_free(&scratch);
    return probe;
}
