/* What gcspy print and gcspy record share. */
#ifndef CLI_COMMANDS_GCSPY_FOLLOWING_H
#define CLI_COMMANDS_GCSPY_FOLLOWING_H

#include "cli/arguments/command.h"
#include "gcspy/updates.h"

#define FLAG_EVENTS \
    { "events", "N", "Leave after this many events (default: when the server ends, or at Ctrl-C)" }

/* Follows the server that the first operand names, with the reader's two callbacks. Returns an exit status.
 */
int follow_server(const invocation *call, const update_reader *reader);

#endif
