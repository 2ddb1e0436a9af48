#include "cli/attach/own_user.h"

#include <grp.h>
#include <unistd.h>

own_user become_user_of(const target *process) {
    own_user saved = {geteuid(), getegid()};
    if (saved.uid != 0) return saved;
    /* Without the right to, root carries on as itself, which JDK 10 and later accept. */
    if (process->uid != 0) setgroups(0, NULL);
    (void)!setegid(process->gid);
    (void)!seteuid(process->uid);
    return saved;
}

void return_to_own_user(own_user saved) {
    (void)!seteuid(saved.uid);
    (void)!setegid(saved.gid);
}
