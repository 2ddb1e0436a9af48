#include "base/text/text.h"
#include "cli/arguments/help.h"
#include "cli/asking.h"
#include "cli/output/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A command's name is one word or two. */
static const command *find_command(char **words) {
    char two_words[128];
    snprintf(two_words, sizeof two_words, "%s %s", words[0], words[1] ? words[1] : "");
    bool is_group = strcmp(words[0], "gcspy") == 0;
    nearest_word nearest = {.typed = is_group ? two_words : words[0]};
    for (const command *const *each = all_commands; *each; each++) {
        if (strcmp((*each)->name, nearest.typed) == 0) return *each;
        nearest_word_offer(&nearest, (*each)->name);
    }
    nearest_word_offer(&nearest, "--help");
    nearest_word_offer(&nearest, "--version");
    if (is_group && (!words[1] || words[1][0] == '-')) {
        say("gcspy needs one of serve, print and record");
    } else {
        say("unknown command '%s'; did you mean '%s'? heaplapse --help lists them all", nearest.typed,
            nearest.best);
    }
    return NULL;
}

static bool asks_for_help(const char *word) {
    return word && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0);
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
    bool wants_help = asks_for_help(arguments[0]);
    if ((wants_help && !arguments[1]) ||
        (strcmp(arguments[0], "gcspy") == 0 && asks_for_help(arguments[1]))) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    invocation call = {.command = find_command(arguments + wants_help)};
    int status = EXIT_DONE;
    if (!call.command ||
        (!wants_help && !invocation_parse(&call, arguments + (strchr(call.command->name, ' ') ? 2 : 1)))) {
        status = EXIT_USAGE;
    } else if (wants_help || flag_value(&call, "help")) {
        print_help(call.command);
    } else {
        hl_error error = {0};
        const char *mapping = flag_value(&call, "mapping");
        if (mapping) call.mapping = name_mapping_read(mapping, &error);
        status = error.status == HL_OK ? call.command->run(&call) : say_failure(&error);
    }
    name_mapping_free(call.mapping);
    array_free(&call.flags);
    return status;
}

int main(int count, char **arguments) {
    complete_question_commands();
    int status = dispatch(arguments + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    say("cannot write the output: %s", strerror(errno));
    return EXIT_FAILED;
}
