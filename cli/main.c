#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define COMMAND_ADDRESS(name) &name##_command,
static const command *const commands[] = {COMMANDS(COMMAND_ADDRESS)};

static void print_overview(FILE *out) {
    fprintf(out, "Time-lapse heap dumps for the JVM, in which each object keeps one id for life.\n\n"
                 "Usage: heaplapse COMMAND [options]\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    fprintf(out, "\nExamples:\n"
                 "  heaplapse run --interval 30s --file app.lapse -- java -jar app.jar\n"
                 "  heaplapse attach 4242 --interval 5m --count 6\n"
                 "  heaplapse histogram app.lapse --sort growth --top 10\n\n"
                 "heaplapse COMMAND --help describes a command; heaplapse --version prints the version.\n");
}

static const command *find_command(const char *name) {
    nearest_word nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
        nearest_word_offer(&nearest, commands[i]->name);
    }
    nearest_word_offer(&nearest, "--help");
    nearest_word_offer(&nearest, "--version");
    say("unknown command '%s'; did you mean '%s'? heaplapse --help lists them all", name, nearest.best);
    return NULL;
}

static int dispatch(char **arguments) {
    if (!arguments[0]) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        printf("heaplapse %s\n", hl_version());
        return EXIT_DONE;
    }
    bool wants_help = strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0 ||
                      strcmp(arguments[0], "help") == 0;
    if (wants_help && !arguments[1]) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    invocation call = {.command = find_command(arguments[wants_help])};
    int status = EXIT_DONE;
    if (!call.command || (!wants_help && !invocation_parse(&call, arguments + 1))) {
        status = EXIT_USAGE;
    } else if (wants_help || flag_value(&call, "help")) {
        command_print_help(call.command);
    } else {
        status = call.command->run(&call);
    }
    array_free(&call.flags);
    return status;
}

int main(int count, char **arguments) {
    int status = dispatch(arguments + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    say("cannot write the output: %s", strerror(errno));
    return EXIT_FAILED;
}
