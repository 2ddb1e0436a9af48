/* What the user has allowed a Model Context Protocol client, and the tools that it may call. */
#ifndef CLI_MCP_SESSION_H
#define CLI_MCP_SESSION_H

#include "base/containers/array.h"
#include "query/query.h"

typedef struct permissions {
    ARRAY(char *) folders; /* real paths; a relative name is looked for in each in turn */
    bool allows_values;
    bool allows_pause;
    const name_mapping *mapping; /* or null */
} permissions;

/* The real path of a file under the folders, which the caller frees; or null. */
char *permitted_path(const permissions *allowed, const char *name, hl_error *error);

/* As `tools/list` gives them. */
json_t *tools_list(const permissions *allowed);
bool tool_exists(const permissions *allowed, const char *name);

/* The answer, or null. It prints nothing to standard output, and any number may run at once. */
json_t *tool_call(const permissions *allowed, const char *name, json_t *arguments, watcher watch,
                  hl_error *error);

/* Answers the messages on standard input until that ends. */
void mcp_serve(const permissions *allowed);

#endif
