/* An HTTP server that answers only to its own pages, and unless it is open only for a secret first segment of
 * the path. */
#ifndef CLI_VIEW_HTTP_H
#define CLI_VIEW_HTTP_H

#include "base/text/error.h"
#include "base/text/net_address.h"
#include "cli/view/mhd.h"
#include "cli/view/page.h"

typedef struct request {
    struct MHD_Connection *connection;
    const char *path; /* after any secret, and a slash */
    bool is_post;
    buffer body;
} request;

typedef struct reply {
    unsigned status;
    struct MHD_Response *response;
} reply;

/* Set the first group and zero the rest. */
typedef struct http_server {
    void *context;
    reply (*answer)(void *context, const request *asked); /* on any thread */
    bool is_open; /* beyond loopback it then answers to any name, as a scraper may use one */

    struct MHD_Daemon *daemon;
    net_address named;
    secret token;
    char url[400];
} http_server;

/* The address is [HOST:]PORT. */
bool http_start(http_server *server, const char *address, hl_error *error);
void http_stop(http_server *server);

/* Null if it is absent. */
const char *request_value(const request *asked, const char *key);

/* These free what they are given. */
reply reply_with(unsigned status, const char *type, buffer body);
reply reply_json(unsigned status, json_t *document);

/* Status 404 and 422. The body has the message as `error`, and the name of an hl_status as `code`. */
reply reply_not_found(const char *message);
reply reply_failure(const hl_error *error);

#endif
