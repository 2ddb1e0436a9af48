/* The viewer as one HTML page, with its script and styles inside. */
#ifndef CLI_VIEW_PAGE_H
#define CLI_VIEW_PAGE_H

#include "base/containers/buffer.h"

#include <jansson.h>

typedef struct secret {
    char text[33];
} secret;

/* 128 random bits. */
secret secret_create(void);

/* With `embedded` it is a report, and asks no server. The caller frees it. */
buffer page_create(const json_t *embedded);

#endif
