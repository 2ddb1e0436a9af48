/* All that is printed from the table of commands. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments/command.h"

#include <stdio.h>

#define TAGLINE "Time-lapse heap dumps for the JVM, in which each object keeps one id for life"

#define FIRST_EXAMPLES                                                       \
    "  heaplapse run --interval 30s --file app.lapse -- java -jar app.jar\n" \
    "  heaplapse attach 4242 --interval 5m --count 6\n"                      \
    "  heaplapse leaks app.lapse\n"                                          \
    "  heaplapse view app.lapse\n"

void print_overview(FILE *out);
void print_help(const command *self);

#endif
