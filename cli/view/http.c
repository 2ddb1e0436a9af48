#include "cli/view/http.h"

#include "base/text/text.h"
#include "cli/output/output.h"
#include "gcspy/sockets.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BODY_BYTES = 1 << 20, MOST_CONNECTIONS = 128, IDLE_SECONDS = 60 };

reply reply_with(unsigned status, const char *type, buffer body) {
    require_memory(!body.failed);
    struct MHD_Response *response =
        mhd.create_response_from_buffer(body.size, body.bytes, MHD_RESPMEM_MUST_FREE);
    require_memory(response);
    mhd.add_response_header(response, "Content-Type", type);
    return (reply){status, response};
}

reply reply_json(unsigned status, json_t *document) {
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    require_memory(text);
    return reply_with(status, "application/json", (buffer){.bytes = (uint8_t *)text, .size = strlen(text)});
}

static reply reply_error(unsigned status, hl_status code, const char *message) {
    json_t *document = json_object();
    put_text(document, "error", message);
    put_text(document, "code", hl_status_name(code));
    return reply_json(status, document);
}

reply reply_not_found(const char *message) {
    return reply_error(MHD_HTTP_NOT_FOUND, HL_NOT_FOUND, message);
}

reply reply_failure(const hl_error *error) {
    return reply_error(MHD_HTTP_UNPROCESSABLE_CONTENT, error->status, error->message);
}

static reply refuse(const char *why) {
    buffer text = {0};
    buffer_put_string(&text, why);
    return reply_with(MHD_HTTP_FORBIDDEN, "text/plain", text);
}

const char *request_value(const request *asked, const char *key) {
    return mhd.lookup_connection_value(asked->connection, MHD_GET_ARGUMENT_KIND, key);
}

/* Any other name could be one that somebody has pointed at this machine. The port may differ, as through ssh.
 */
static bool is_own_host(const http_server *server, const char *header) {
    char name[sizeof server->named.host];
    bool is_bracketed = *header == '[';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(header + is_bracketed, is_bracketed ? "]" : ":"),
             header + is_bracketed);
    struct in6_addr number;
    return inet_pton(is_bracketed ? AF_INET6 : AF_INET, name, &number) == 1 ||
           strcasecmp(name, "localhost") == 0 || strcasecmp(name, server->named.host) == 0;
}

/* In the same time wherever it differs. */
static bool has_token(const http_server *server, const char *url) {
    size_t length = strlen(server->token.text);
    if (strlen(url) < length + 2 || url[0] != '/' || url[length + 1] != '/') return false;
    int difference = 0;
    for (size_t i = 0; i < length; i++) difference |= url[i + 1] ^ server->token.text[i];
    return difference == 0;
}

/* Null if the request may go on. */
static const char *objection_to(const http_server *server, struct MHD_Connection *connection,
                                const char *url) {
    const char *host = mhd.lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = mhd.lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    if (server->is_open && url[0] == '/' &&
        (strcmp(server->named.host, "127.0.0.1") != 0 || (host && is_own_host(server, host))))
        return NULL;
    if (server->is_open) return "On loopback this answers only to its own address.\n";
    if (!host || !is_own_host(server, host))
        return "The viewer answers only to its own address. Open the URL that heaplapse view printed.\n";
    if (origin && (!text_starts_with(origin, "http://") || strcmp(origin + strlen("http://"), host) != 0))
        return "The viewer answers only to its own pages.\n";
    return has_token(server, url)
               ? NULL
               : "Open the whole URL that heaplapse view printed. It changes at each start.\n";
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, reply answer) {
    mhd.add_response_header(answer.response, "Cache-Control", "no-store");
    mhd.add_response_header(answer.response, "Referrer-Policy", "same-origin");
    mhd.add_response_header(answer.response, "X-Content-Type-Options", "nosniff");
    mhd.add_response_header(answer.response, "X-Frame-Options", "DENY");
    enum MHD_Result result = mhd.queue_response(connection, answer.status, answer.response);
    mhd.destroy_response(answer.response);
    return result;
}

/* It is called with the headers, with each part of the body, and once more at the end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *part,
                                  size_t *part_size, void **kept) {
    (void)version;
    const http_server *server = context;
    request *asked = *kept;
    if (!asked) {
        const char *objection = objection_to(server, connection, url);
        if (objection) return send_reply(connection, refuse(objection));
        *kept = calloc(1, sizeof *asked);
        return *kept ? MHD_YES : MHD_NO;
    }
    if (*part_size > 0) {
        buffer_put(&asked->body, part, *part_size);
        *part_size = 0;
        return asked->body.size <= MOST_BODY_BYTES && !asked->body.failed ? MHD_YES : MHD_NO;
    }
    *asked = (request){connection, url + (server->is_open ? 1 : strlen(server->token.text) + 2),
                       strcmp(method, "POST") == 0, asked->body};
    if (!asked->is_post && strcmp(method, "GET") != 0)
        return send_reply(connection,
                          reply_error(MHD_HTTP_METHOD_NOT_ALLOWED, HL_WRONG_USAGE, "use GET or POST"));
    return send_reply(connection, server->answer(server->context, asked));
}

static void on_completion(void *context, struct MHD_Connection *connection, void **kept,
                          enum MHD_RequestTerminationCode why) {
    (void)context, (void)connection, (void)why;
    request *asked = *kept;
    if (asked) buffer_free(&asked->body);
    free(asked);
}

bool http_start(http_server *server, const char *address, hl_error *error) {
    int listener = mhd_load(error) ? socket_listen(address, error) : -1;
    if (listener < 0) return false;
    net_address_parse(&server->named, address);
    server->token = secret_create();
    snprintf(server->url, sizeof server->url, "http://%s/%s%s", socket_own_address(listener).text,
             server->is_open ? "" : server->token.text, server->is_open ? "" : "/");
    server->daemon = mhd.start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC, 0, NULL,
        NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED,
        on_completion, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || fail(error, HL_IO_ERROR, "cannot start the web server");
}

void http_stop(http_server *server) {
    if (server->daemon) mhd.stop_daemon(server->daemon);
}
