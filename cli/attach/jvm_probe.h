/* Finds out what a process is without disturbing it. */
#ifndef CLI_ATTACH_JVM_PROBE_H
#define CLI_ATTACH_JVM_PROBE_H

#include "cli/attach/target.h"

typedef enum jvm_kind { NOT_A_JVM, JVM_HOTSPOT, JVM_OPENJ9 } jvm_kind;

typedef struct jvm_probe {
    jvm_kind kind;
    bool is_stopped;
    bool has_ended;
    bool attach_is_disabled;
    bool has_debug_agent;
    bool takes_attach_signal; /* SIGQUIT goes to HotSpot's own dispatcher, and so cannot kill */
    uint64_t age_ns;
} jvm_probe;

jvm_probe jvm_probe_of(const target *process);

#endif
