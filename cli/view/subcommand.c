#include "cli/view/subcommand.h"

#include "base/containers/array.h"
#include "base/text/text.h"
#include "cli/analysing.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_EVERY_MS = 200 };

typedef struct child {
    pid_t pid;
    struct pollfd pipes[2]; /* its output and its messages */
    buffer line;
    uint32_t dump;
    uint32_t dump_count;
} child;

held_path path_of_held(int fd) {
    held_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", getpid(), fd);
    return path;
}

static int spawn(pid_t *pid, const char *const *arguments, int output, int messages) {
    ARRAY(const char *) words = {0};
    ARRAY(const char *) variables = {0};
    require_memory(array_push(&words, "heaplapse") && array_push(&variables, PROGRESS_VARIABLE "=lines"));
    do require_memory(array_push(&words, *arguments));
    while (*arguments++);
    char **variable = environ;
    do require_memory(array_push(&variables, *variable));
    while (*variable++);

    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int problem = posix_spawn(pid, "/proc/self/exe", &files, &attributes, (char **)words.items,
                              (char **)variables.items);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    array_free(&words);
    array_free(&variables);
    return problem;
}

static int start(child *running, const char *const *arguments) {
    int output[2] = {-1, -1};
    int messages[2] = {-1, -1};
    int problem = pipe2(output, O_CLOEXEC) == 0 && pipe2(messages, O_CLOEXEC) == 0
                      ? spawn(&running->pid, arguments, output[1], messages[1])
                      : errno;
    running->pipes[0] = (struct pollfd){output[0], POLLIN, 0};
    running->pipes[1] = (struct pollfd){messages[0], POLLIN, 0};
    if (output[1] >= 0) close(output[1]);
    if (messages[1] >= 0) close(messages[1]);
    return problem;
}

static void take_line(child *running, subcommand_result *result) {
    static const char own_name[] = "heaplapse: ";
    const char *line = buffer_string(&running->line);
    if (text_starts_with(line, PROGRESS_WORD)) {
        char *rest = NULL;
        running->dump = (uint32_t)strtoul(line + strlen(PROGRESS_WORD), &rest, 10);
        running->dump_count = (uint32_t)strtoul(rest, NULL, 10);
    } else if (text_starts_with(line, own_name)) {
        line += strlen(own_name);
        result->complaint.size = 0;
        if (text_starts_with(line, "/proc/")) {
            line += strcspn(line, ": ");
            if (!text_starts_with(line, ": ")) buffer_put_string(&result->complaint, "the file");
            if (text_starts_with(line, ": ")) line += 2;
        }
        buffer_put_string(&result->complaint, line);
    }
    running->line.size = 0;
}

static void read_from(child *running, size_t which, subcommand_result *result) {
    char bytes[1 << 16];
    ssize_t count = read(running->pipes[which].fd, bytes, sizeof bytes);
    if (count <= 0) {
        close(running->pipes[which].fd);
        running->pipes[which].fd = -1;
    }
    if (count > 0 && which == 0) buffer_put(&result->output, bytes, (size_t)count);
    for (ssize_t i = 0; which == 1 && i < count; i++) {
        if (bytes[i] == '\n') take_line(running, result);
        if (bytes[i] != '\n') buffer_put_byte(&running->line, (uint8_t)bytes[i]);
    }
}

void subcommand_run(subcommand_result *result, const char *const *arguments, subcommand_watcher *watch,
                    void *context) {
    child running = {0};
    int problem = start(&running, arguments);
    while (running.pipes[0].fd >= 0 || running.pipes[1].fd >= 0) {
        int ready = poll(running.pipes, COUNT_OF(running.pipes), WATCH_EVERY_MS);
        for (size_t i = 0; ready > 0 && i < COUNT_OF(running.pipes); i++) {
            if (running.pipes[i].revents) read_from(&running, i, result);
        }
        if (problem == 0 && watch && !watch(context, running.dump, running.dump_count))
            kill(running.pid, SIGKILL);
    }
    int status = 0;
    if (problem == 0) waitpid(running.pid, &status, 0);
    result->has_succeeded = problem == 0 && status == 0 && !result->output.failed;
    if (problem != 0 || WIFSIGNALED(status)) {
        result->complaint.size = 0;
        buffer_put_string(&result->complaint, problem
                                                  ? strerror(problem)
                                                  : "the analysis was killed, perhaps for lack of memory");
    }
    buffer_free(&running.line);
}

void subcommand_run_words(subcommand_result *result, const buffer *words, subcommand_watcher *watch,
                          void *context) {
    require_memory(!words->failed);
    ARRAY(const char *) arguments = {0};
    const char *text = (const char *)words->bytes;
    for (size_t at = 0; at < words->size; at += strlen(text + at) + 1)
        require_memory(array_push(&arguments, text + at));
    require_memory(array_push(&arguments, NULL));
    subcommand_run(result, arguments.items, watch, context);
    array_free(&arguments);
}

void subcommand_result_free(subcommand_result *result) {
    buffer_free(&result->output);
    buffer_free(&result->complaint);
}
