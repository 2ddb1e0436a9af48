/* The patterns of accepted growth, from options and from files. */
#ifndef CLI_COMMANDS_LEAKS_IGNORED_H
#define CLI_COMMANDS_LEAKS_IGNORED_H

#include "cli/arguments/command.h"

#define FLAG_IGNORE_FILE \
    { "ignore-file", "FILE", "Accept the patterns in this file, one a line" }

/* Runs a command with all of them joined in one --ignore, as the question takes them. The switch may be null.
 */
int run_with_ignored(const invocation *call, const char *further_switch, int (*run)(const invocation *call));

#endif
