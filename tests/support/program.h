/* A program that runs beside a test, such as a JVM with a fixture. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include "tests/support/shell.h"

#include <sys/types.h>

typedef struct program {
    pid_t pid;
    int input;
    int output;
    bool has_ended;
    bool is_direct; /* for attach_to */
    const char *log_path;
} program;

/* A shell command that takes over the shell's process. It is killed when the test ends. */
PRINTF_LIKE(1) program *program_start(const char *format, ...);

/* Reads up to the line `ready`. */
program *when_ready(program *started);

const char *program_read_line(program *running);
void program_tell(program *running, const char *line);
const char *program_ask(program *running, const char *line);

/* Closes its input and waits. Returns its status as a shell would. */
int program_finish(program *running);

/* Its standard error so far, and the start of any crash report. */
const char *program_log(const program *running);

void expect_responsive(program *fixture);

/* A number from its /proc status, such as "Threads:". */
uint64_t process_status(pid_t pid, const char *key);

#endif
