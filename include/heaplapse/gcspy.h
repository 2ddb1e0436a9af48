/* A GCspy server, for any allocator or collector. docs/reference/gcspy-library.md has a driver.
 *
 * The network is served by a thread of its own, so no client can block the caller except by a pause that it
 * is allowed. Call these functions from one thread at a time; only hl_gcspy_interrupt may come from any.
 * Strings and arrays are copied. Text is sent as ASCII, with ? for anything else. */
#ifndef HEAPLAPSE_GCSPY_H
#define HEAPLAPSE_GCSPY_H

#include <heaplapse/listener.h>

typedef struct hl_gcspy hl_gcspy;

enum { HL_GCSPY_MAX_IDS = 127 /* events, spaces, streams in a space, names in an enumeration */ };
#define HL_GCSPY_FOREVER UINT64_MAX

/* Zero is a sound default for all but struct_size and address. */
typedef struct hl_gcspy_config {
    size_t struct_size;  /* sizeof(hl_gcspy_config) */
    const char *address; /* [HOST:]PORT; loopback unless a host is named. Port 0 takes a free one. */
    const char *name;
    const char *info;
    bool remote_may_pause;
    uint64_t max_hold_ms; /* after this a pause ends by itself; 0 means a minute */
    uint64_t timeout_ms;  /* for a handshake, the rest of a message, or a client to read; 0 means 5 seconds */

    void *context;
    /* Around a pause, on the thread in hl_gcspy_safe_point, to stop the program's other threads. If `hold`
     * returns false the pause is refused. */
    bool (*hold)(void *context);
    void (*release)(void *context);
    /* On the server's thread: a client wants a pause, so call hl_gcspy_safe_point soon. */
    void (*wake)(void *context);
    /* On either thread: a client was refused or dropped, or a pause ran out. */
    void (*log)(void *context, const char *message);
} hl_gcspy_config;

typedef struct hl_gcspy_space {
    size_t struct_size;
    const char *name;
    const char *driver;
    const char *tile_title; /* comes before a tile's number, such as "Block " */
    const char *tile_info;
    bool is_main;
} hl_gcspy_space;

typedef enum hl_gcspy_presentation {
    HL_GCSPY_PLAIN = 0,       /* within min and max */
    HL_GCSPY_PLUS = 1,        /* may pass max */
    HL_GCSPY_MAX_VAR = 2,     /* the client finds the maximum at each event */
    HL_GCSPY_PERCENT = 3,     /* of min to max */
    HL_GCSPY_PERCENT_VAR = 4, /* of the same tile in max_stream, whose values you set first */
    HL_GCSPY_ENUM = 5
} hl_gcspy_presentation;

typedef struct hl_gcspy_stream {
    size_t struct_size;
    const char *name;
    const char *unit; /* comes after a value, such as " bytes" */
    hl_gcspy_presentation presentation;
    int32_t min;
    int32_t max;
    int max_stream;
    uint32_t color; /* 0xRRGGBB, sent as the nearest that the original client knows; 0 is red */
    const char *const *enum_names; /* two or more, and then a null */
} hl_gcspy_stream;

/* One of the first three, with any of the last two. */
enum {
    HL_GCSPY_USED = 1,
    HL_GCSPY_BACKGROUND = 2,
    HL_GCSPY_UNUSED = 4,
    HL_GCSPY_SEPARATOR = 8, /* before this tile */
    HL_GCSPY_LINK = 16      /* after this tile */
};

/* Takes the port. Null on failure, with errno set if the system gave a reason. */
HL_API hl_gcspy *hl_gcspy_create(const hl_gcspy_config *config, hl_error *error);

/* Says goodbye to the client. Accepts null. */
HL_API void hl_gcspy_free(hl_gcspy *server);

/* HOST:PORT, borrowed. */
HL_API const char *hl_gcspy_address(const hl_gcspy *server);

/* Before hl_gcspy_start. Each returns the new id, counting from 0, or -1. A space starts with no tiles, and
 * needs a stream. */
HL_API int hl_gcspy_add_event(hl_gcspy *server, const char *name);
HL_API int hl_gcspy_add_space(hl_gcspy *server, const hl_gcspy_space *space);
HL_API int hl_gcspy_add_stream(hl_gcspy *server, int space, const hl_gcspy_stream *stream);

/* Begins to serve clients, one at a time. */
HL_API hl_status hl_gcspy_start(hl_gcspy *server);

/* Clears the space's values. `names` may be null. HL_OVER_LIMIT if a message would not fit the client's 4
 * MiB. */
HL_API hl_status hl_gcspy_resize(hl_gcspy *server, int space, uint32_t tiles, const char *const *names);

/* A value or a set of control bits for each tile. Values are kept within what the stream allows. The summary
 * is worked out from them, until hl_gcspy_set_summary gives another. */
HL_API hl_status hl_gcspy_set_values(hl_gcspy *server, int space, int stream, const int64_t *values);
HL_API hl_status hl_gcspy_set_controls(hl_gcspy *server, int space, const uint8_t *controls);

/* The total; or the part and the whole, for a percentage; or a count for each name of an enumeration. */
HL_API hl_status hl_gcspy_set_summary(hl_gcspy *server, int space, int stream, const int64_t *values,
                                      size_t count);
HL_API hl_status hl_gcspy_set_info(hl_gcspy *server, int space, const char *text);

/* Whether the next such event would be sent, and so is worth gathering values for. */
HL_API bool hl_gcspy_wants(hl_gcspy *server, int event);

/* Counts the event, and sends it with all that has changed if the client's filter allows. It never waits: a
 * client that is far behind misses events. `gathering_ms` is the time spent on its values. */
HL_API hl_status hl_gcspy_send(hl_gcspy *server, int event, uint32_t gathering_ms);

/* Waits for as long as the client's pause or delay lasts. Call it after each event. */
HL_API void hl_gcspy_safe_point(hl_gcspy *server);

/* False if it was interrupted. */
HL_API bool hl_gcspy_wait_for_client(hl_gcspy *server);

/* Ends any wait, now and from now on. */
HL_API void hl_gcspy_interrupt(hl_gcspy *server);

/* The driver that shows a recording: docs/reference/gcspy.md describes its spaces. It takes a server with
 * nothing added, and starts it at the `recording` event. It sends events and leaves the safe points to the
 * caller. */
typedef struct hl_gcspy_driver hl_gcspy_driver;

/* Null if memory is short. */
HL_API hl_gcspy_driver *hl_gcspy_driver_create(hl_gcspy *server);
HL_API void hl_gcspy_driver_free(hl_gcspy_driver *driver);

/* Borrowed. It stops the events only if memory is short. */
HL_API const hl_listener *hl_gcspy_driver_listener(hl_gcspy_driver *driver);

#endif
