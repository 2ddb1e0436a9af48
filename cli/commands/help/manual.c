#include "cli/arguments/help.h"

/* So that no character is a request or turns into a typographic one. */
static void put_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '\n': fputs(text[1] ? "\n\\&" : "\n", stdout); break;
        default: putchar(*text);
        }
    }
}

static void put_examples(const char *examples) {
    fputs(".PP\n.nf\n", stdout);
    put_roff(examples);
    fputs(".fi\n", stdout);
}

static void put_flags(flag_iterator iterator, size_t end) {
    while (iterator.position < end && next_flag(&iterator)) {
        fputs(".TP\n\\fB\\-\\-", stdout);
        put_roff(iterator.current.name);
        fputs("\\fR \\fI", stdout);
        put_roff(iterator.current.form ? iterator.current.form : "");
        fputs("\\fR\n", stdout);
        put_roff(iterator.current.help);
        if (iterator.initial) fputs(" (default: ", stdout);
        if (iterator.initial) put_roff(iterator.initial);
        puts(iterator.initial ? ")" : "");
    }
}

static void put_command(const command *self) {
    printf(".SS %s ", self->name);
    put_roff(self->operands);
    putchar('\n');
    put_roff(self->summary);
    puts(self->takes_recording_options ? ". It takes the recording options." : ".");
    put_flags((flag_iterator){.of = self, .position = self->takes_recording_options ? option_spec_count : 0},
              SIZE_MAX);
    put_examples(self->examples);
}

static int run(const invocation *call) {
    (void)call;
    puts(".TH HEAPLAPSE 1 \"\" \"heaplapse " HL_VERSION "\"\n.nh\n.ad l\n.SH NAME\nheaplapse \\- " TAGLINE
         "\n"
         ".SH SYNOPSIS\n.B heaplapse\n.IR COMMAND \" [\" options ]");
    put_examples(FIRST_EXAMPLES);
    puts(".SH COMMANDS");
    for (const command *const *each = all_commands; *each; each++) put_command(*each);
    puts(".SH RECORDING OPTIONS\nThe agent takes the same as\n.BR "
         "\\-agentpath:libheaplapse\\-agent.so=key=value,key=value .");
    put_flags((flag_iterator){.of = &attach_command}, option_spec_count);
    puts(
        ".SH EXIT STATUS\n0 if it was done, 1 if it failed, 2 for wrong usage, and 3 if\n.B leaks "
        "\\-\\-check\nfound a leak.\n"
        ".SH ENVIRONMENT\n.TP\n.B HEAPLAPSE_AGENT\nThe agent, if it is not beside the command or in ../lib.\n"
        ".TP\n.B HEAPLAPSE_CACHE\nThe cache's folder, in place of heaplapse in $XDG_CACHE_HOME or ~/.cache; "
        "or off.\n"
        ".TP\n.B HEAPLAPSE_CACHE_SIZE\nThe most that the cache takes, in place of 20g.\n"
        ".TP\n.B TMPDIR\nWhere large temporary files go, in place of /var/tmp.\n"
        ".SH SEE ALSO\nThe manual in share/doc/heaplapse, under the prefix that heaplapse is installed in.");
    return EXIT_DONE;
}

const command manual_command = {.name = "manual",
                                .operands = "",
                                .summary = "Print the man page",
                                .examples = "  heaplapse manual | man -l -\n",
                                .flags = (const flag[]){{0}},
                                .run = run};
