#include "cli/attach/launch.h"
#include "cli/attach/target.h"
#include "cli/output/output.h"
#include "control/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The agent would only log this and let the program run unrecorded. Here there is still time to refuse. */
static int foresee_file_problem(const char *path, bool overwrite) {
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode)) return EISDIR;
        if (S_ISREG(file.st_mode) && !overwrite) return EEXIST;
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT) return errno;
    const char *slash = strrchr(path, '/');
    char *folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
    require_memory(folder);
    int problem = access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    free(folder);
    return problem;
}

static void put_agent_argument(buffer *out, const invocation *call, const char *library, const char *file) {
    buffer options = {0};
    put_agent_options(&options, call, file);
    buffer_put_string(out, "-agentpath:");
    /* The JVM ends the path at its first '='. */
    buffer_put_string(out, strchr(library, '=') ? path_of_fd(open(library, O_RDONLY)).text : library);
    buffer_put_byte(out, '=');
    buffer_put_string(out, buffer_string(&options));
    buffer_free(&options);
}

static void exec_java(char **operands, const char *agent_argument) {
    ARRAY(const char *) arguments = {0};
    require_memory(array_push(&arguments, operands[0]) && array_push(&arguments, agent_argument));
    do {
        require_memory(array_push(&arguments, *++operands));
    } while (*operands);
    execvp(arguments.items[0], (char **)arguments.items);
    array_free(&arguments);
}

/* Every JVM that the program starts reads this variable. It has quotes but no escapes. */
static void exec_other(char **operands, const char *agent_argument) {
    buffer variable = {0};
    const char *existing = getenv("JAVA_TOOL_OPTIONS");
    buffer_put_string(&variable, existing ? existing : "");
    buffer_put_string(&variable, existing ? " \"" : "\"");
    for (const char *at = agent_argument; *at; at++) {
        if (*at == '"') {
            buffer_put_string(&variable, "\"'\"'\"");
        } else {
            buffer_put_byte(&variable, (uint8_t)*at);
        }
    }
    buffer_put_byte(&variable, '"');
    require_memory(setenv("JAVA_TOOL_OPTIONS", buffer_string(&variable), 1) == 0);
    buffer_free(&variable);
    execvp(operands[0], operands);
}

/* The JVM takes over this process, and with it its pid, its signals and its exit status. */
static int run(const invocation *call) {
    char library[PATH_MAX];
    hl_error error = {0};
    if (!find_agent(library, &error)) return say_failure(&error);
    bool is_java = strcmp(basename(call->operands[0]), "java") == 0;
    /* A descriptor in its place would not reach every JVM, and one that it missed would not start. */
    if (!is_java && strchr(library, '=')) {
        say("a JVM cannot be given the agent in a path with '=', %s; copy it elsewhere and set "
            "HEAPLAPSE_AGENT",
            library);
        return EXIT_FAILED;
    }
    buffer file = {0};
    buffer argument = {0};
    put_file_name(&file, call, NULL, getpid());
    int problem = foresee_file_problem(buffer_string(&file), call->options.overwrite);
    if (problem != 0) {
        say("cannot create %s: %s; %s", buffer_string(&file), strerror(problem), dump_file_advice(problem));
    } else {
        put_agent_argument(&argument, call, library, is_java ? buffer_string(&file) : NULL);
        if (!flag_value(call, "file"))
            say("recording to %s", is_java ? buffer_string(&file) : call->options.file);
        (is_java ? exec_java : exec_other)(call->operands, buffer_string(&argument));
        say("cannot run %s: %s", call->operands[0], strerror(errno));
    }
    buffer_free(&file);
    buffer_free(&argument);
    return EXIT_FAILED;
}

const command run_command = {.name = "run",
                             .operands = "-- java ...",
                             .operand_count = 1,
                             .takes_command_line = true,
                             .takes_recording_options = true,
                             .summary = "Start a JVM with the agent",
                             .examples =
                                 "  heaplapse run --interval 30s --file app.lapse -- java -jar app.jar\n"
                                 "  heaplapse run --interval off --on-oom on -- ./start-server.sh\n",
                             .flags = (const flag[]){{0}},
                             .run = run};
