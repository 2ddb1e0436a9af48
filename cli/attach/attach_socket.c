#include "cli/attach/attach_socket.h"

#include "base/os/clock.h"
#include "base/text/text.h"
#include "cli/attach/interrupts.h"
#include "cli/attach/jvm_probe.h"
#include "cli/attach/own_user.h"
#include "control/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How old a process may be and still be on its way to becoming a JVM, or a JVM to becoming ready. */
#define LAUNCH_TIME (2 * SECOND)
#define START_UP_TIME (10 * SECOND)
#define LISTENER_TIMEOUT (10 * SECOND)
#define POLL_TIME (10 * MILLISECOND)

enum { REPLY_TIMEOUT_SECONDS = 120, MAX_REPLY = 4096 };

static int try_connect(const target *process) {
    char name[32];
    snprintf(name, sizeof name, ".java_pid%ld", process->own_pid);
    own_user saved = become_user_of(process);
    int fd = socket_connect_to(SOCK_STREAM, path_of_fd(process->tmp).text, name, process->pid);
    return_to_own_user(saved);
    return fd;
}

/* Why it must not be signalled, or null. *may_change says whether waiting may help. */
static const char *objection_to(const jvm_probe *probe, bool *may_change) {
    *may_change = false;
    if (probe->has_ended) return "has ended";
    if (probe->is_stopped) return "is stopped; let it continue first";
    if (probe->kind == JVM_OPENJ9) return "is an OpenJ9 JVM, and heaplapse needs HotSpot";
    if (probe->attach_is_disabled) {
        return "was started with -XX:+DisableAttachMechanism; restart it without that, or with heaplapse run";
    }
    if (probe->takes_attach_signal) return NULL;
    *may_change = probe->age_ns < (probe->kind == NOT_A_JVM ? LAUNCH_TIME : START_UP_TIME);
    if (probe->kind == NOT_A_JVM) return "is not a JVM; heaplapse ps lists the JVMs";
    return "has no attach socket and does not handle SIGQUIT, so asking for one could kill it. That is "
           "usually "
           "-Xrs after a clean-up of /tmp; restart it, or start it with heaplapse run";
}

static bool send_quit(const target *process) {
    /* A pidfd cannot reach a later process that has the same pid. */
    return (process->pidfd >= 0 ? syscall(SYS_pidfd_send_signal, process->pidfd, SIGQUIT, NULL, 0)
                                : kill(process->pid, SIGQUIT)) == 0;
}

static int await_listener(const target *process, hl_error *error) {
    for (uint64_t deadline = monotonic_ns() + LISTENER_TIMEOUT;
         monotonic_ns() < deadline && !is_interrupted();) {
        int fd = try_connect(process);
        if (fd >= 0) return fd;
        sleep_ns(POLL_TIME);
    }
    error_set(error, HL_IO_ERROR,
              "JVM %d did not open its attach socket. It may be in a long pause, be suspended by a debugger, "
              "have attach disabled in an options file that has changed, or (before JDK 11) have lost the "
              "socket in a clean-up of /tmp",
              process->pid);
    return -1;
}

/* With this file in its /tmp, the JVM takes SIGQUIT as a request to listen. */
static int start_listener(const target *process, hl_error *error) {
    char name[32];
    snprintf(name, sizeof name, ".attach_pid%ld", process->own_pid);
    own_user saved = become_user_of(process);
    unlinkat(process->tmp, name, 0);
    int trigger = openat(process->tmp, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int problem = errno;
    return_to_own_user(saved);
    if (trigger < 0) {
        error_set(error, HL_IO_ERROR,
                  "cannot create %s in the JVM's /tmp: %s. Attaching needs a /tmp that it can write", name,
                  strerror(problem));
        return -1;
    }
    close(trigger);
    bool sent = send_quit(process) ||
                fail(error, HL_IO_ERROR, "cannot signal JVM %d: %s", process->pid, strerror(errno));
    int fd = sent ? await_listener(process, error) : -1;
    unlinkat(process->tmp, name, 0);
    return fd;
}

int attach_connect(const target *process, hl_error *error) {
    for (;; sleep_ns(POLL_TIME)) {
        jvm_probe probe = jvm_probe_of(process);
        int fd = probe.kind == JVM_HOTSPOT && !probe.is_stopped ? try_connect(process) : -1;
        if (fd >= 0) return fd;
        bool may_change = false;
        const char *objection = objection_to(&probe, &may_change);
        if (!objection) return start_listener(process, error);
        if (!may_change || is_interrupted()) {
            error_set(error, HL_INVALID, "process %d %s", process->pid, objection);
            return -1;
        }
    }
}

static bool parse_code(const char *text, int *code) {
    char *end = NULL;
    *code = (int)strtol(text, &end, 10);
    return end != text && (*end == '\n' || *end == 0);
}

/* The first line is the operation's status. From JDK 21 that is 0 even when the load failed. The second has
 * the agent's answer, as a bare number on JDK 8, or else the JVM's complaint. */
bool attach_parse_reply(const char *reply, int *agent_code, hl_error *error) {
    int status = 0;
    const char *rest = strchr(reply, '\n');
    if (!rest || !parse_code(reply, &status)) {
        return fail(error, HL_IO_ERROR, "the JVM closed the connection without an answer; see its output");
    }
    rest++;
    const char *code = text_starts_with(rest, "return code: ") ? rest + strlen("return code: ") : rest;
    if (status == 0 && parse_code(code, agent_code)) return true;
    if (strstr(rest, "live phase")) {
        *agent_code = START_JVM_NOT_READY;
        return true;
    }
    if (strstr(rest, "EnableDynamicAgentLoading")) {
        return fail(error, HL_UNSUPPORTED,
                    "the JVM does not allow agents to be loaded while it runs; restart it with "
                    "-XX:+EnableDynamicAgentLoading, or with heaplapse run");
    }
    error_set(error, HL_IO_ERROR, "the JVM could not load the agent (status %d): %s", status,
              *rest ? rest : "it gave no reason");
    for (char *newline = error->message; (newline = strchr(newline, '\n'));) *newline = ' ';
    return false;
}

bool attach_load(int connection, const char *library, const char *options, int *agent_code, hl_error *error) {
    const char *const words[] = {"1", "load", library, "true", options};
    buffer request = {0};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        buffer_put(&request, words[i], strlen(words[i]) + 1);
    send(connection, request.bytes, request.size, MSG_NOSIGNAL);
    buffer_free(&request);

    char reply[MAX_REPLY] = "";
    size_t size = 0;
    bool has_ended = false;
    for (int waited = 0; !has_ended && waited < REPLY_TIMEOUT_SECONDS && !is_interrupted(); waited++) {
        if (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, 1000) <= 0) continue;
        ssize_t count = read(connection, reply + size, sizeof reply - 1 - size);
        has_ended = count <= 0;
        if (count > 0) size += (size_t)count;
    }
    close(connection);
    if (has_ended) return attach_parse_reply(reply, agent_code, error);
    return fail(error, HL_IO_ERROR,
                "the JVM has not answered. It may still load the agent: check with heaplapse status");
}
