/* Gives a JVM a path from which it can load the agent: ours if it can read that, or else a copy. */
#ifndef CLI_ATTACH_STAGING_H
#define CLI_ATTACH_STAGING_H

#include "cli/attach/target.h"

#include <limits.h>

typedef struct staged_agent {
    char path[PATH_MAX]; /* as the JVM sees it */
    int folder;          /* of the copy, or -1 */
} staged_agent;

bool stage_agent(staged_agent *staged, const target *process, const char *library, hl_error *error);

/* Once loaded, the copy is not needed. */
void unstage_agent(staged_agent *staged);

#endif
