#include "cli/watch/hook.h"

#include "base/os/clock.h"
#include "base/os/temporary_file.h"
#include "cli/output/output.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE (60 * SECOND)

/* 0, or an errno value. */
static int spawn(pid_t *child, char *const *command, int input) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int problem = posix_spawnp(child, command[0], &actions, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool await(pid_t child, const char *name) {
    int status = 0;
    for (uint64_t deadline = monotonic_ns() + PATIENCE; waitpid(child, &status, WNOHANG) == 0;
         sleep_ns(10 * MILLISECOND)) {
        if (monotonic_ns() > deadline) kill(child, SIGKILL);
    }
    if (WIFSIGNALED(status)) say("warning: %s took over a minute, or was ended by a signal", name);
    if (WIFEXITED(status) && status != 0) say("warning: %s ended with status %d", name, WEXITSTATUS(status));
    return status == 0;
}

bool hook_run(char *const *command, const json_t *event) {
    char *text = json_text(event, true);
    int input = memfd_create("event", MFD_CLOEXEC);
    setenv("HEAPLAPSE_VERDICT", text_at(event, "verdict"), true);
    setenv("HEAPLAPSE_PREVIOUS_VERDICT", text_at(event, "previous_verdict"), true);
    setenv("HEAPLAPSE_OUT_OF_MEMORY", flag_at(event, "ran_out_of_memory") ? "true" : "false", true);
    pid_t child = 0;
    int problem = input >= 0 && write_whole(input, text, strlen(text)) && write_whole(input, "\n", 1) &&
                          lseek(input, 0, SEEK_SET) == 0
                      ? spawn(&child, command, input)
                      : errno;
    free(text);
    if (input >= 0) close(input);
    if (problem != 0) say("warning: cannot run %s: %s", command[0], strerror(problem));
    return problem == 0 && await(child, command[0]);
}
