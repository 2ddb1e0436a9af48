/* Another process, as /proc shows it. It may be in other pid and mount namespaces. */
#ifndef CLI_ATTACH_TARGET_H
#define CLI_ATTACH_TARGET_H

#include "base/containers/buffer.h"
#include "base/os/temporary_file.h"
#include "base/text/error.h"

#include <sys/types.h>

typedef struct target {
    pid_t pid;
    long own_pid; /* the pid that it sees */
    uid_t uid;
    gid_t gid;
    int pidfd;     /* -1 before Linux 5.3 */
    int root;      /* its root folder, or ours if we may not open that */
    int tmp;       /* its /tmp, or -1 */
    char proc[32]; /* its folder in /proc */
} target;

bool target_open(target *process, pid_t pid, hl_error *error);
void target_close(target *process);

/* False unless we are root or its user. */
bool target_check_access(const target *process, hl_error *error);

/* Opens one of its absolute paths, resolving links as it would. */
int target_open_path(const target *process, const char *path, int flags);

/* Whether one of our absolute paths means the same file to it. */
bool target_shares_path(const target *process, const char *path);

/* Appends how we reach one of its absolute paths. */
void target_put_path(buffer *out, const target *process, const char *path);

/* The name, or the number. Valid until the next call. */
const char *user_name(uid_t uid);

/* The number of its "pid" or "net" namespace, or 0 if we may not know. */
uintmax_t target_namespace(const target *process, const char *kind);
bool target_shares_network(const target *process);

#endif
