/* Asks an agent to stop through its abstract socket, without the command line's own checks, and prints the
 * reply's first value. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(int count, char **arguments) {
    static const char request[] = "command\0stop";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", arguments[count - 1]);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (connect(fd, (struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length))) {
        return 1;
    }
    send(fd, request, sizeof request, MSG_NOSIGNAL);
    char reply[512] = "";
    /* A close with our request unread is reported once, ahead of the reply. */
    if (recv(fd, reply, sizeof reply - 2, 0) < 0) recv(fd, reply, sizeof reply - 2, 0);
    puts(reply + strlen(reply) + 1);
    return 0;
}
