#include "cli/arguments/help.h"

void print_overview(FILE *out) {
    fprintf(out, TAGLINE ".\n\nUsage: heaplapse COMMAND [options]\n\nCommands:\n");
    for (const command *const *each = all_commands; *each; each++)
        fprintf(out, "  %-13s %s\n", (*each)->name, (*each)->summary);
    fprintf(out, "\nExamples:\n" FIRST_EXAMPLES
                 "\nheaplapse COMMAND --help describes a command; heaplapse --version prints the version.\n");
}

void print_help(const command *self) {
    enum { HELP_COLUMN = 26 };
    printf("%s.\n\nUsage: heaplapse %s [options] %s\n\nOptions:\n", self->summary, self->name,
           self->operands);
    for (flag_iterator iterator = {.of = self}; next_flag(&iterator);) {
        int width =
            printf("  --%s %s", iterator.current.name, iterator.current.form ? iterator.current.form : "");
        if (width >= HELP_COLUMN) width = printf("\n") - 1;
        printf("%*s%s", HELP_COLUMN - width, "", iterator.current.help);
        if (iterator.initial) printf(" (default: %s)", iterator.initial);
        printf("\n");
    }
    printf("%s\nExamples:\n%s", next_flag(&(flag_iterator){.of = self}) ? "" : "  (none)\n", self->examples);
}
