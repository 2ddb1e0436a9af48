#include "cli/attach/agent_client.h"

#include "base/os/clock.h"
#include "cli/attach/jvm_probe.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int open_process(const invocation *call, const char *pid_text, target *process) {
    uint64_t pid = 0;
    if (!parse_count(pid_text, &pid) || pid == 0 || pid > INT32_MAX) {
        return usage_error(call, "'%s' is not a pid; heaplapse ps lists the JVMs", pid_text);
    }
    hl_error error = {0};
    if (!target_open(process, (pid_t)pid, &error)) return say_failure(&error);
    if (target_check_access(process, &error)) return EXIT_DONE;
    target_close(process);
    return say_failure(&error);
}

int agent_connect(const target *process) {
    char path[64];
    snprintf(path, sizeof path, "%s/ns/pid", process->proc);
    control_name name =
        control_name_of(access(path, F_OK) == 0 ? process->proc : "/proc/self", process->own_pid);
    int fd = socket_connect_to(SOCK_SEQPACKET, path_of_fd(process->tmp).text, name.text, process->pid);
    return fd >= 0 ? fd : socket_connect_to(SOCK_SEQPACKET, NULL, name.text, process->pid);
}

/* A debugger suspends the agent's thread with the program's. */
static void await_answer(const target *process, int connection) {
    enum { PATIENCE_MS = 3000 };
    if (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, PATIENCE_MS) == 0 &&
        jvm_probe_of(process).has_debug_agent)
        say("JVM %d has not answered yet. If a debugger has suspended it, this waits until it is resumed",
            process->pid);
}

bool agent_ask(const target *process, int connection, const char *command_name, const char *label,
               buffer *reply, hl_error *error) {
    buffer request = {0};
    packet_put(&request, "command", command_name);
    if (label) packet_put(&request, "label", label);
    packet_send(connection, &request);
    buffer_free(&request);
    await_answer(process, connection);
    bool is_answered = packet_receive(connection, reply);
    close(connection);
    if (!is_answered) return fail(error, HL_IO_ERROR, "the JVM or its recording ended before it answered");
    const char *refusal = packet_get(reply, "error");
    if (refusal) return fail(error, HL_IO_ERROR, "%s failed: %s", command_name, refusal);
    return packet_get(reply, "file") || fail(error, HL_IO_ERROR, "the agent's answer is not understood");
}

void put_engine(json_t *document, const buffer *reply) {
    put_text(document, "engine", packet_get(reply, "engine"));
    if (packet_get(reply, "engine_reason"))
        put_text(document, "engine_reason", packet_get(reply, "engine_reason"));
    if (packet_get(reply, "expected_pause_ns"))
        put_milliseconds(document, "expected_pause_ms", packet_get_number(reply, "expected_pause_ns"));
}

/* An agent of an earlier release gives no reason. */
void print_engine(const char *prefix, const buffer *reply) {
    const char *reason = packet_get(reply, "engine_reason");
    print_line("%s%s%s%s", prefix, packet_get(reply, "engine"), reason ? ", because " : "",
               reason ? reason : "");
}

static void print_state_as_json(const invocation *call, const target *process, const buffer *reply,
                                const char *file) {
    json_t *document = json_object();
    put_number(document, "pid", (uint64_t)process->pid);
    put_flag(document, "recording", file && call->command != &stop_command);
    if (file) {
        put_text(document, "file", file);
        put_text(document, "file_in_jvm", packet_get(reply, "file"));
        put_engine(document, reply);
        if (packet_get(reply, "gcspy")) put_text(document, "gcspy", packet_get(reply, "gcspy"));
        if (packet_get(reply, "gcspy_client"))
            put_text(document, "gcspy_client", packet_get(reply, "gcspy_client"));
        if (packet_get(reply, "tagged")) {
            put_number(document, "tagged", packet_get_number(reply, "tagged"));
            put_number(document, "in_side_table", packet_get_number(reply, "in_side_table"));
        }
        put_flag(document, "ending", packet_get_number(reply, "ending"));
        if (call->command == &stop_command)
            put_milliseconds(document, "release_ms", packet_get_number(reply, "release_ns"));
        put_flag(document, "dumping", packet_get_number(reply, "dumping"));
        static const char *const numbers[] = {"start_ms", "dumps", "abandoned", "file_bytes"};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            put_number(document, numbers[i], packet_get_number(reply, numbers[i]));
        if (call->command == &dump_command) put_number(document, "dump", packet_get_number(reply, "dumps"));
        if (packet_get(reply, "keep_bytes"))
            put_number(document, "keep_bytes", packet_get_number(reply, "keep_bytes"));
        if (packet_get(reply, "stretched_ns"))
            put_milliseconds(document, "stretched_interval_ms", packet_get_number(reply, "stretched_ns"));
        if (packet_get(reply, "limit")) put_text(document, "limit", packet_get(reply, "limit"));
        put_flag(document, "oom_is_armed", packet_get_number(reply, "oom_is_armed"));
        put_milliseconds(document, "pause_ms", packet_get_number(reply, "pause_ns"));
        if (packet_get(reply, "interval_ns")) {
            put_milliseconds(document, "interval_ms", packet_get_number(reply, "interval_ns"));
        }
    }
    print_json(document);
}

int agent_connect_patiently(const target *process, hl_error *error) {
    for (;; sleep_ns(20 * MILLISECOND)) {
        jvm_probe probe = jvm_probe_of(process);
        int connection = probe.is_stopped ? -1 : agent_connect(process);
        if (connection >= 0) return connection;
        if (probe.is_stopped) {
            error_set(error, HL_INVALID, "process %d is stopped; let it continue first", process->pid);
        } else if (probe.age_ns < SECOND && !probe.has_ended && !probe.takes_attach_signal) {
            continue;
        } else if (probe.kind == NOT_A_JVM) {
            error_set(error, HL_INVALID, "process %d is not a JVM; heaplapse ps lists the JVMs",
                      process->pid);
        }
        error_set(error, HL_INVALID,
                  "JVM %d is not being recorded, or has reached its --count; start with heaplapse attach %d",
                  process->pid, process->pid);
        return -1;
    }
}

int agent_find_file(const target *process, buffer *state, buffer *path) {
    hl_error error = {0};
    int connection = agent_connect_patiently(process, &error);
    if (connection < 0 || !agent_ask(process, connection, "status", NULL, state, &error))
        return say_failure(&error);
    target_put_path(path, process, packet_get(state, "file"));
    return EXIT_DONE;
}

bool agent_take_dump(int pid, const char *label, buffer *reply, buffer *path, hl_error *error) {
    target process;
    if (!target_open(&process, pid, error)) return false;
    int connection = target_check_access(&process, error) ? agent_connect_patiently(&process, error) : -1;
    bool ok = connection >= 0 && agent_ask(&process, connection, "dump", label, reply, error);
    if (ok && path) target_put_path(path, &process, packet_get(reply, "file"));
    target_close(&process);
    return ok;
}

int run_agent_command(const invocation *call, answer_printer print) {
    target process = {0};
    int status = open_process(call, call->operands[0], &process);
    if (status != EXIT_DONE) return status;
    hl_error error = {0};
    buffer reply = {0};
    buffer file = {0};
    int connection = agent_connect_patiently(&process, &error);
    if (connection >= 0 &&
        agent_ask(&process, connection, call->command->name, flag_value(call, "label"), &reply, &error)) {
        target_put_path(&file, &process, packet_get(&reply, "file"));
        if (flag_value(call, "json")) {
            print_state_as_json(call, &process, &reply, buffer_string(&file));
        } else {
            print(&process, &reply, buffer_string(&file));
        }
    } else {
        if (connection < 0 && call->command == &status_command && flag_value(call, "json")) {
            print_state_as_json(call, &process, NULL, NULL);
        }
        status = say_failure(&error);
    }
    buffer_free(&file);
    buffer_free(&reply);
    target_close(&process);
    return status;
}
