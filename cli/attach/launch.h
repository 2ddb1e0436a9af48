/* What run and attach both need in order to start the agent. */
#ifndef CLI_ATTACH_LAUNCH_H
#define CLI_ATTACH_LAUNCH_H

#include "cli/arguments/command.h"

/* Its absolute path: $HEAPLAPSE_AGENT, or beside this program, or in ../lib. */
bool find_agent(char library[PATH_MAX], hl_error *error);

/* Appends the file's name with %p and %t filled in. A relative one goes under `folder`, unless that is null.
 */
void put_file_name(buffer *out, const invocation *call, const char *folder, long jvm_pid);

/* Appends the agent's option string. `file` replaces the option of that name, unless it is null. */
void put_agent_options(buffer *out, const invocation *call, const char *file);

#endif
