/* [HOST:]PORT, with an IPv6 host in brackets. */
#ifndef BASE_TEXT_NET_ADDRESS_H
#define BASE_TEXT_NET_ADDRESS_H

#include <stdbool.h>

typedef struct net_address {
    char host[256]; /* 127.0.0.1 if none is named */
    char port[8];
} net_address;

bool net_address_parse(net_address *address, const char *text);

#endif
