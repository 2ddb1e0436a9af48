#include "base/text/net_address.h"

#include "base/text/quantity.h"

#include <stdio.h>
#include <string.h>

bool net_address_parse(net_address *address, const char *text) {
    const char *colon = strrchr(text, ':');
    const char *host = colon ? text : "127.0.0.1";
    size_t length = colon ? (size_t)(colon - text) : strlen(host);
    if (length >= 2 && host[0] == '[' && host[length - 1] == ']') {
        host++;
        length -= 2;
    } else if (memchr(host, ':', length)) {
        return false;
    }
    uint64_t port = 0;
    if (length == 0 || length >= sizeof address->host || !parse_count(colon ? colon + 1 : text, &port) ||
        port > UINT16_MAX) {
        return false;
    }
    snprintf(address->host, sizeof address->host, "%.*s", (int)length, host);
    snprintf(address->port, sizeof address->port, "%u", (unsigned)(uint16_t)port);
    return true;
}
