/* HotSpot's attach protocol (attachListener_linux.cpp). */
#ifndef CLI_ATTACH_ATTACH_SOCKET_H
#define CLI_ATTACH_ATTACH_SOCKET_H

#include "cli/attach/target.h"

/* The JVM drops a longer argument without a reply. */
enum { ATTACH_MAX_ARGUMENT = 1024 };

/* A connection to the JVM, or -1. It signals only a HotSpot JVM that is ready to take the signal, and only if
 * that has no socket yet. */
int attach_connect(const target *process, hl_error *error);

/* Loads an agent, and gives what its Agent_OnAttach returned. It closes the connection. */
bool attach_load(int connection, const char *library, const char *options, int *agent_code, hl_error *error);

/* The part of attach_load that reads the JVM's reply. */
bool attach_parse_reply(const char *reply, int *agent_code, hl_error *error);

#endif
