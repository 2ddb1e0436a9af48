#include "base/os/clock.h"
#include "cli/attach/agent_client.h"
#include "cli/attach/attach_socket.h"
#include "cli/attach/interrupts.h"
#include "cli/attach/launch.h"
#include "cli/attach/own_user.h"
#include "cli/attach/staging.h"
#include "control/direct_verdict.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define READY_TIMEOUT (10 * SECOND)

static bool can_write_in(const target *process, const char *folder) {
    own_user saved = become_user_of(process);
    bool can = faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS) == 0;
    return_to_own_user(saved);
    return can;
}

/* A relative name is in our folder if the JVM has that too, and otherwise in its /tmp. */
static void choose_file(buffer *file, const invocation *call, const target *process) {
    char folder[PATH_MAX];
    bool is_usable = getcwd(folder, sizeof folder) && target_shares_path(process, folder) &&
                     (flag_value(call, "file") || can_write_in(process, folder));
    put_file_name(file, call, is_usable ? folder : "/tmp", process->own_pid);
}

static bool explain_code(int code, const target *process, const char *file, hl_error *error) {
    if (code > START_GCSPY_ERROR) {
        return fail(error, HL_IO_ERROR,
                    "the JVM cannot listen for GCspy clients there: %s; choose another address, or port 0 "
                    "for any free one",
                    strerror(code - START_GCSPY_ERROR));
    }
    if (code > START_FILE_ERROR) {
        return fail(error, HL_IO_ERROR, "the JVM (user %s) cannot write %.300s: %s; %s",
                    user_name(process->uid), file, strerror(code - START_FILE_ERROR),
                    dump_file_advice(code - START_FILE_ERROR));
    }
    if (code > START_ENGINE_REFUSED) return fail_direct(error, (direct_verdict)(code - START_ENGINE_REFUSED));
    switch (code) {
    case START_OK: return true;
    case START_ALREADY_RECORDING:
        return fail(error, HL_INVALID,
                    "JVM %d is being recorded already; end that first with heaplapse stop %d", process->pid,
                    process->pid);
    case START_BAD_OPTIONS:
        return fail(error, HL_INVALID,
                    "the JVM has loaded an older agent, which refuses these options; see its output");
    case START_HEAP_IS_FULL:
        return fail(error, HL_NO_MEMORY,
                    "the JVM's heap is too full for the agent to start; next time, start it with heaplapse "
                    "run --on-oom on");
    case START_JVM_NOT_READY: return fail(error, HL_INVALID, "JVM %d is starting or exiting", process->pid);
    default:
        return fail(error, HL_IO_ERROR, "the agent could not start (code %d); the JVM's output says why",
                    code);
    }
}

static bool load_agent(const target *process, const char *library, const char *options, int *code,
                       hl_error *error) {
    for (uint64_t deadline = monotonic_ns() + READY_TIMEOUT;; sleep_ns(100 * MILLISECOND)) {
        int connection = attach_connect(process, error);
        if (connection < 0) return false;
        staged_agent staged;
        if (!stage_agent(&staged, process, library, error)) {
            close(connection);
            return false;
        }
        bool ok = attach_load(connection, staged.path, options, code, error);
        unstage_agent(&staged);
        if (!ok || *code != START_JVM_NOT_READY || monotonic_ns() > deadline || is_interrupted()) return ok;
    }
}

static bool attach(const invocation *call, const target *process, const char *file, hl_error *error) {
    char library[PATH_MAX];
    if (!find_agent(library, error)) return false;
    int existing = agent_connect(process);
    if (existing >= 0) {
        close(existing);
        return explain_code(START_ALREADY_RECORDING, process, file, error);
    }
    buffer options = {0};
    put_agent_options(&options, call, file);
    int code = START_OK;
    defer_interrupts();
    bool ok =
        (options.size <= ATTACH_MAX_ARGUMENT ||
         fail(error, HL_OVER_LIMIT, "the options take %zu bytes and a JVM accepts %d; choose a shorter path",
              options.size, ATTACH_MAX_ARGUMENT)) &&
        load_agent(process, library, buffer_string(&options), &code, error);
    allow_interrupts();
    buffer_free(&options);
    return ok && explain_code(code, process, file, error);
}

static void report(const invocation *call, const target *process, const char *file_in_jvm) {
    buffer file = {0};
    target_put_path(&file, process, file_in_jvm);
    buffer state = {0};
    int connection = agent_connect(process);
    if (connection >= 0) agent_ask(process, connection, "status", NULL, &state, &(hl_error){0});
    const char *gcspy = packet_get(&state, "gcspy");
    if (packet_get(&state, "warning")) say("warning: %s", packet_get(&state, "warning"));
    if (packet_get(&state, "expected_pause_ns")) {
        say("warning: with tags, expect each dump of this heap to pause the program for about %s, or less if "
            "much of it is garbage or large arrays; --max-pause sets a limit",
            duration_text(packet_get_number(&state, "expected_pause_ns")).text);
    }
    if (flag_value(call, "json")) {
        json_t *document = json_object();
        put_number(document, "pid", (uint64_t)process->pid);
        put_flag(document, "recording", true);
        put_text(document, "file", buffer_string(&file));
        put_text(document, "file_in_jvm", file_in_jvm);
        if (packet_get(&state, "engine")) put_engine(document, &state);
        if (gcspy) put_text(document, "gcspy", gcspy);
        print_json(document);
    } else {
        print_line("Recording JVM %d to %s", process->pid, buffer_string(&file));
        if (packet_get(&state, "engine")) print_engine("Engine: ", &state);
        if (gcspy) print_line("GCspy clients can connect to %s.", gcspy);
        if (call->options.interval_ns != UNLIMITED)
            print_line("The first dump comes in %s.", duration_text(call->options.interval_ns).text);
        print_line("Take a dump now with heaplapse dump %d, and end with heaplapse stop %d.", process->pid,
                   process->pid);
    }
    buffer_free(&state);
    buffer_free(&file);
}

static int run(const invocation *call) {
    target process;
    int status = open_process(call, call->operands[0], &process);
    if (status != EXIT_DONE) return status;
    hl_error error = {0};
    buffer file = {0};
    choose_file(&file, call, &process);
    if (attach(call, &process, buffer_string(&file), &error)) {
        report(call, &process, buffer_string(&file));
    } else {
        status = say_failure(&error);
    }
    buffer_free(&file);
    target_close(&process);
    return status;
}

const command attach_command = {
    .name = "attach",
    .operands = "PID",
    .operand_count = 1,
    .takes_recording_options = true,
    .summary = "Start recording a running JVM",
    .examples = "  heaplapse attach 4242 --interval 5m --count 6 --file /var/tmp/app.lapse\n"
                "  heaplapse attach 4242 --interval off --max-pause 5s\n"
                "  heaplapse attach 4242 --engine tags --interval 10m\n",
    .flags = (const flag[]){FLAG_JSON, {0}},
    .run = run};
