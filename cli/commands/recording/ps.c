#include "cli/attach/agent_client.h"
#include "cli/attach/jvm_options.h"
#include "cli/attach/jvm_probe.h"
#include "cli/output/table.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct listing {
    table rows;
    json_t *entries; /* null for text */
} listing;

static void list_jvm(listing *out, const target *process, const jvm_probe *probe) {
    hl_error no_access = {0};
    bool is_known = target_check_access(process, &no_access) && !probe->is_stopped;
    int connection = is_known ? agent_connect(process) : -1;
    if (connection >= 0) close(connection);
    buffer main_name = {0};
    jvm_put_main(&main_name, process);
    if (out->entries) {
        json_t *entry = append_object(out->entries);
        put_number(entry, "pid", (uint64_t)process->pid);
        put_text(entry, "user", user_name(process->uid));
        put_text(entry, "main", buffer_string(&main_name));
        put_text(entry, "vm", probe->kind == JVM_OPENJ9 ? "OpenJ9" : "HotSpot");
        if (is_known) put_flag(entry, "recording", connection >= 0);
    } else {
        const char *state = connection >= 0 ? "yes" : "no";
        table_cell(&out->rows, "%d", process->pid);
        table_cell(&out->rows, "%s", user_name(process->uid));
        table_cell(&out->rows, "%s", is_known ? state : "?");
        table_cell(&out->rows, "%s%s", buffer_string(&main_name),
                   probe->kind == JVM_OPENJ9 ? " (OpenJ9)" : "");
    }
    buffer_free(&main_name);
}

static int run(const invocation *call) {
    DIR *processes = opendir("/proc");
    if (!processes) {
        say("cannot read /proc: %s", strerror(errno));
        return EXIT_FAILED;
    }
    json_t *document = flag_value(call, "json") ? json_object() : NULL;
    listing out = {.entries = document ? put_array(document, "jvms") : NULL};
    if (!document) table_columns(&out.rows, "PID|<User|<Recording|<Program");
    for (struct dirent *entry = NULL; (entry = readdir(processes));) {
        uint64_t pid = 0;
        target process;
        hl_error gone = {0};
        if (!parse_count(entry->d_name, &pid) || !target_open(&process, (pid_t)pid, &gone)) continue;
        jvm_probe probe = jvm_probe_of(&process);
        if (probe.kind != NOT_A_JVM) list_jvm(&out, &process, &probe);
        target_close(&process);
    }
    closedir(processes);
    if (document) {
        print_json(document);
    } else {
        table_print(&out.rows);
    }
    return EXIT_DONE;
}

const command ps_command = {.name = "ps",
                            .operands = "",
                            .summary = "List the JVMs on this machine, and whether each is being recorded",
                            .examples = "  heaplapse ps\n"
                                        "  heaplapse ps --json | jq '.jvms[].pid'\n",
                            .flags = (const flag[]){FLAG_JSON, {0}},
                            .run = run};
