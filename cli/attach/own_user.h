/* Root acts as the JVM's user in its folders and on its socket: JDK 8 accepts no one else, and links that the
 * user planted then lead nowhere that the user could not go. */
#ifndef CLI_ATTACH_OWN_USER_H
#define CLI_ATTACH_OWN_USER_H

#include "cli/attach/target.h"

typedef struct own_user {
    uid_t uid;
    gid_t gid;
} own_user;

/* Does nothing unless we are root and may change our ids. */
own_user become_user_of(const target *process);
void return_to_own_user(own_user saved);

#endif
