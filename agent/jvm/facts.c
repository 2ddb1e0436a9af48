#include "agent/jvm/facts.h"

#include "agent/jvm/log.h"
#include "agent/jvm/vm_structs.h"
#include "base/os/clock.h"
#include "base/os/small_file.h"
#include "base/text/quantity.h"
#include "base/text/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PROPERTIES = 24, MAX_PROPERTY_BYTES = 256 };

typedef struct property_list {
    hl_property items[MAX_PROPERTIES];
    buffer values[MAX_PROPERTIES];
    size_t count;
} property_list;

static jmethodID long_getter(const jvm *vm, jclass type, const char *name) {
    jmethodID method = JNI(vm, GetMethodID, type, name, "()J");
    return jvm_threw(vm) ? NULL : method;
}

bool heap_gauge_open(heap_gauge *gauge, const jvm *vm, hl_error *error) {
    jclass type = jvm_find_class(vm, "java/lang/Runtime");
    gauge->runtime = jvm_static_object(vm, type, "currentRuntime", "Ljava/lang/Runtime;");
    if (gauge->runtime) {
        gauge->free_memory = long_getter(vm, type, "freeMemory");
        gauge->total_memory = long_getter(vm, type, "totalMemory");
        gauge->max_memory = long_getter(vm, type, "maxMemory");
    }
    return (gauge->free_memory && gauge->total_memory && gauge->max_memory) ||
           fail(error, HL_UNSUPPORTED, "this JVM's java.lang.Runtime does not tell the heap's size");
}

static uint64_t read_long(const heap_gauge *gauge, const jvm *vm, jmethodID getter) {
    jlong value = JNI(vm, CallLongMethod, gauge->runtime, getter);
    return jvm_threw(vm) || value < 0 ? 0 : (uint64_t)value;
}

heap_usage heap_gauge_read(const heap_gauge *gauge, const jvm *vm) {
    uint64_t committed = read_long(gauge, vm, gauge->total_memory);
    uint64_t unused = read_long(gauge, vm, gauge->free_memory);
    return (heap_usage){committed > unused ? committed - unused : 0, committed,
                        read_long(gauge, vm, gauge->max_memory)};
}

static bool flag_is_on(const jvm *vm, const char *name) {
    return vm_flag_is_on(*vm->ti, name);
}

static const char *collector_name(const jvm *vm) {
    static const hl_property collectors[] = {{"UseG1GC", "G1"},          {"UseParallelGC", "Parallel"},
                                             {"UseSerialGC", "Serial"},  {"UseConcMarkSweepGC", "CMS"},
                                             {"UseZGC", "ZGC"},          {"UseShenandoahGC", "Shenandoah"},
                                             {"UseEpsilonGC", "Epsilon"}};
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        if (flag_is_on(vm, collectors[i].key)) return collectors[i].value;
    }
    /* JDK 8 sets no flag when it falls back on this one. */
    return flag_is_on(vm, "UseTLAB") ? "Serial" : "unknown";
}

bool collects_concurrently(const jvm *vm) {
    return flag_is_on(vm, "UseZGC") || flag_is_on(vm, "UseShenandoahGC");
}

bool jvm_is_openj9(const jvm *vm) {
    char *name = NULL;
    JVMTI(vm, GetSystemProperty, "java.vm.name", &name);
    bool is_openj9 = name && strstr(name, "J9");
    jvm_deallocate(vm, name);
    return is_openj9;
}

void jvm_facts_warn(const jvm *vm, const recording_options *options) {
    if (options->on_oom &&
        (flag_is_on(vm, "ExitOnOutOfMemoryError") || flag_is_on(vm, "CrashOnOutOfMemoryError"))) {
        log_line("on-oom will not work for the heap or Metaspace: ExitOnOutOfMemoryError and "
                 "CrashOnOutOfMemoryError end the JVM before it tells any agent; add "
                 "-XX:+HeapDumpOnOutOfMemoryError");
    }
}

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

/* When the JVM's uptime was zero, in Unix ms and to some 10 ms, or 0 if it is not known. The process may have
 * been a script for long before it became java. The launcher makes the JVM in its first new thread, and /proc
 * lists threads from the oldest. */
static uint64_t jvm_start_ms(void) {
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

static void add(property_list *list, const char *key, const char *value) {
    char shortened[MAX_PROPERTY_BYTES];
    snprintf(shortened, sizeof shortened, "%.*s", MAX_PROPERTY_BYTES - 1, value);
    buffer *text = &list->values[list->count];
    text_put_valid(text, shortened);
    list->items[list->count++] = (hl_property){key, buffer_string(text)};
}

/* Up to the first of the `stops`. */
static void add_system_property(property_list *list, const jvm *vm, const char *key, const char *name,
                                const char *stops) {
    char *value = NULL;
    if (JVMTI(vm, GetSystemProperty, name, &value) != JVMTI_ERROR_NONE || !value) return;
    value[strcspn(value, stops)] = 0;
    add(list, key, value);
    jvm_deallocate(vm, value);
}

bool jvm_facts_announce(const jvm *vm, const recording_options *options, uint64_t start_ms,
                        const char *engine, const char *engine_reason, const hub *listeners) {
    property_list list = {0};
    add_system_property(&list, vm, "main", "sun.java.command", " ");
    add_system_property(&list, vm, "jvm_name", "java.vm.name", "");
    add_system_property(&list, vm, "jvm_version", "java.vm.version", "");
    add_system_property(&list, vm, "jvm_vendor", "java.vm.vendor", "");
    add(&list, "collector", collector_name(vm));
    add(&list, "compressed_pointers", flag_is_on(vm, "UseCompressedOops") ? "on" : "off");
    add(&list, "compact_headers", flag_is_on(vm, "UseCompactObjectHeaders") ? "on" : "off");
    char host[MAX_PROPERTY_BYTES] = "";
    if (gethostname(host, sizeof host - 1) == 0) add(&list, "host", host);
    char start[24];
    uint64_t jvm_start = jvm_start_ms();
    snprintf(start, sizeof start, "%llu", (unsigned long long)jvm_start);
    if (jvm_start) add(&list, "jvm_start_ms", start);
    add(&list, "agent_version", HL_VERSION);
    add(&list, "first_engine", engine);
    add(&list, "first_engine_reason", engine_reason);
    add(&list, "interval",
        options->interval_ns == UNLIMITED ? "off" : duration_text(options->interval_ns).text);
    add(&list, "keep", options->keep == UNLIMITED ? "off" : size_text(options->keep).text);
    add(&list, "alloc", options->alloc == UNLIMITED ? "off" : size_text(options->alloc).text);
    add(&list, "calls", *options->calls ? options->calls : "off");
    add(&list, "values", options->values ? "on" : "off");
    add(&list, "addresses", options->addresses ? "on" : "off");
    add(&list, "gc", options->gc ? "on" : "off");
    add(&list, "scan", options->scan == SCAN_FULL ? "full" : "reachable");

    bool ok = hub_recording(listeners, &(hl_recording){start_ms, (uint64_t)getpid(), list.count, list.items});
    for (size_t i = 0; i < list.count; i++) buffer_free(&list.values[i]);
    return ok;
}
