#ifndef CLI_WATCH_HOOK_H
#define CLI_WATCH_HOOK_H

#include <jansson.h>
#include <stdbool.h>

/* Runs a program with no shell, and with the event as JSON on its standard input. It ends one that takes over
 * a minute. It says what went wrong and returns false. */
bool hook_run(char *const *command, const json_t *event);

#endif
