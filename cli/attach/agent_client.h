/* Talks to the agent in a running JVM. */
#ifndef CLI_ATTACH_AGENT_CLIENT_H
#define CLI_ATTACH_AGENT_CLIENT_H

#include "cli/arguments/command.h"
#include "cli/attach/target.h"
#include "cli/output/output.h"
#include "control/protocol.h"

/* Returns an exit status, having said what is wrong. */
int open_process(const invocation *call, const char *pid_text, target *process);

/* A connection, or -1 if it is not being recorded. */
int agent_connect(const target *process);

/* The same, but it waits for a JVM that has only just started, and says why not. */
int agent_connect_patiently(const target *process, hl_error *error);

/* Waits for the answer, and closes the connection. `label` may be null. */
bool agent_ask(const target *process, int connection, const char *command_name, const char *label,
               buffer *reply, hl_error *error);

/* Asks for the recording's state, and puts its file's path from our side. Returns an exit status, having said
 * what is wrong. */
int agent_find_file(const target *process, buffer *state, buffer *path);

/* Gives the recording's state afterwards, and its file's path from our side. `label` and `path` may be null.
 */
bool agent_take_dump(int pid, const char *label, buffer *reply, buffer *path, hl_error *error);

/* What a command says once the agent has answered; `file` is the dump file from our side. */
typedef void (*answer_printer)(const target *process, const buffer *reply, const char *file);

/* The whole of a command that sends its own name to the agent. The answer is the recording's state. */
int run_agent_command(const invocation *call, answer_printer print);

/* Which engine a reply names, and why. */
void put_engine(json_t *document, const buffer *reply);
void print_engine(const char *prefix, const buffer *reply);

#endif
