#include "tests/support/program.h"

#include "base/os/small_file.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_TIMEOUT_MS = 120000 };

static void release_program(void *allocation) {
    program *running = allocation;
    if (!running->has_ended) {
        kill(running->pid, SIGKILL);
        waitpid(running->pid, NULL, 0);
    }
    close(running->input);
    close(running->output);
    free(running);
}

program *program_start(const char *format, ...) {
    static int started;
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *log_path = text_of(".log-%d", ++started);
    const char *command = text_of("exec 2>%s; exec %s", log_path, line);
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    cr_assert(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        signal(SIGQUIT, SIG_DFL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    cr_assert(pid > 0);
    close(input[0]);
    close(output[1]);
    program *running = kept_until_end(calloc(1, sizeof *running), release_program);
    *running = (program){.pid = pid, .input = input[1], .output = output[0], .log_path = log_path};
    return running;
}

const char *program_read_line(program *running) {
    char line[4096];
    for (size_t length = 0;; length++) {
        struct pollfd output = {.fd = running->output, .events = POLLIN};
        if (poll(&output, 1, READ_TIMEOUT_MS) != 1 || read(running->output, &line[length], 1) != 1) {
            cr_assert_fail("the program says no more. Its log: %s", program_log(running));
        }
        if (line[length] == '\n' || length == sizeof line - 1) return text_of("%.*s", (int)length, line);
    }
}

program *when_ready(program *started) {
    while (strcmp(program_read_line(started), "ready") != 0) continue;
    return started;
}

void program_tell(program *running, const char *line) {
    cr_assert(dprintf(running->input, "%s\n", line) > 0, "the program has gone. Its log: %s",
              program_log(running));
}

const char *program_ask(program *running, const char *line) {
    program_tell(running, line);
    return program_read_line(running);
}

int program_finish(program *running) {
    close(running->input);
    running->input = -1;
    int status = 0;
    wait_until(waitpid(running->pid, &status, WNOHANG) == running->pid);
    running->has_ended = true;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *program_log(const program *running) {
    return text_of("%s%.4000s", file_text(running->log_path),
                   file_text(text_of("hs_err_pid%d.log", running->pid)));
}

/* A stray signal would have printed a thread dump first. */
void expect_responsive(program *fixture) {
    const char *answer = program_ask(fixture, "ping");
    cr_expect_str_eq(answer, "pong", "it said: %s", answer);
}

uint64_t process_status(pid_t pid, const char *key) {
    return line_number(file_text(text_of("/proc/%d/status", pid)), key, 0);
}
