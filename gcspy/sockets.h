#ifndef GCSPY_SOCKETS_H
#define GCSPY_SOCKETS_H

#include "base/text/error.h"

typedef struct address_text {
    char text[80];
} address_text;

/* Each takes [HOST:]PORT and returns a socket, or -1 and errno. The listener does not block. */
int socket_listen(const char *address, hl_error *error);
int socket_dial(const char *address, hl_error *error);

address_text socket_own_address(int fd);
address_text socket_peer_address(int fd);

typedef enum peer_kind { PEER_OWN_USER_OR_ROOT, PEER_OTHER_USER, PEER_REMOTE } peer_kind;

/* A loopback peer whose user cannot be found counts as another user. */
peer_kind socket_peer_kind(int fd);

#endif
