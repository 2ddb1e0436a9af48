#include "cli/attach/jvm_probe.h"

#include "base/containers/array.h"
#include "base/os/clock.h"
#include "base/os/small_file.h"
#include "base/text/text.h"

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
        found.has_dispatcher |= name && text_starts_with(name, "Signal Dispatch");
    }
    if (tasks) closedir(tasks);
    return found;
}

static bool contains_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || strchr("= \t\"'", at[-1])) && strchr(" \t\r\n\"'", at[strlen(word)])) return true;
    }
    return false;
}

/* On its command line, or in a variable that a JVM reads. One in an options file goes unseen. */
static bool has_option(const target *process, const char *option, buffer *scratch) {
    const char *all = small_file_read(scratch, process->proc, "cmdline");
    for (size_t at = 0; all && at < scratch->size; at += strlen(all + at) + 1) {
        if (strcmp(all + at, option) == 0) return true;
    }
    all = small_file_read(scratch, process->proc, "environ");
    for (size_t at = 0; all && at < scratch->size; at += strlen(all + at) + 1) {
        const char *variable = all + at;
        bool is_read = text_starts_with(variable, "JAVA_TOOL_OPTIONS=") ||
                       text_starts_with(variable, "_JAVA_OPTIONS=") ||
                       text_starts_with(variable, "JDK_JAVA_OPTIONS=");
        if (is_read && contains_word(variable, option)) return true;
    }
    return false;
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
    if (probe.kind == JVM_HOTSPOT || maps_are_hidden) {
        thread_names names = read_thread_names(process, &scratch);
        if (names.has_vm_thread) probe.kind = JVM_HOTSPOT;
        /* Early updates of JDK 8 name no threads. The Java launcher itself catches no signal. */
        const char *name = names.has_vm_thread ? NULL : small_file_read(&scratch, process->proc, "comm");
        bool is_unnamed_java = name && strcmp(name, "java\n") == 0 && probe.age_ns > 2 * SECOND;
        probe.takes_attach_signal =
            probe.kind == JVM_HOTSPOT && catches_quit &&
            (names.has_vm_thread ? names.has_dispatcher
                                 : is_unnamed_java && !has_option(process, "-Xrs", &scratch));
        probe.attach_is_disabled = has_option(process, "-XX:+DisableAttachMechanism", &scratch);
    }
    buffer_free(&scratch);
    return probe;
}

static bool takes_separate_value(const char *option) {
    if (strcmp(option, "-cp") == 0 || strcmp(option, "-classpath") == 0 || strcmp(option, "-p") == 0)
        return true;
    bool is_bare = strcmp(option, "--module") == 0 || strcmp(option, "--enable-preview") == 0 ||
                   strcmp(option, "--show-version") == 0;
    return text_starts_with(option, "--") && !strchr(option, '=') && !is_bare;
}

/* Null if it is in an options file, after which only arguments would follow. */
static const char *main_argument(const char *arguments, const char *end) {
    for (const char *at = arguments; at < end && *at != '@'; at += strlen(at) + 1) {
        if (*at != '-') return at;
        if (text_starts_with(at, "--module=")) return at + strlen("--module=");
        if (takes_separate_value(at)) at += strlen(at) + 1;
        if (at >= end) break;
    }
    return NULL;
}

void jvm_put_main(buffer *out, const target *process) {
    buffer contents = {0};
    const char *program = small_file_read(&contents, process->proc, "cmdline");
    if (program) {
        bool is_launcher = strcmp(basename(program), "java") == 0;
        const char *found =
            is_launcher ? main_argument(program + strlen(program) + 1, program + contents.size) : NULL;
        buffer_put_string(out, found ? found : basename(program));
    }
    buffer_free(&contents);
}
