/* A GCspy client that shares no code with the library, and fails the test on whatever would break the
 * original client. */
#ifndef TESTS_SUPPORT_STRICT_CLIENT_H
#define TESTS_SUPPORT_STRICT_CLIENT_H

#include "tests/support/shell.h"

enum { SPY_MAX_SPACES = 4, SPY_MAX_STREAMS = 24, SPY_MAX_EVENTS = 4, SPY_MAX_TILES = 4096 };
enum { SPY_CLOSED = 0, SPY_PAUSE_REQ = 1, SPY_PAUSE = 2, SPY_RESTART = 3, SPY_PLAY_ONE = 4 };
enum { SPY_SHUTDOWN_REQ = 5, SPY_SHUTDOWN = 6, SPY_EVENT = 8 };

typedef struct spy_stream {
    const char *name;
    int type, min, max, presentation, max_stream, enum_count;
    bool has_values;
    int32_t values[SPY_MAX_TILES];
    int32_t summary[16];
    int summary_count;
} spy_stream;

typedef struct spy_space {
    const char *name;
    const char *info;
    int tiles, stream_count, resizes;
    spy_stream streams[SPY_MAX_STREAMS];
    const char *tile_names[SPY_MAX_TILES];
    uint8_t controls[SPY_MAX_TILES];
} spy_space;

typedef struct spy {
    int fd;
    const char *server_name;
    int space_count, event_count;
    spy_space spaces[SPY_MAX_SPACES];
    const char *event_names[SPY_MAX_EVENTS];
    bool has_counts;
    int32_t counts[SPY_MAX_EVENTS];
    int event, elapsed_ms, compensation_ms; /* the latest */
} spy;

typedef struct spy_filter {
    bool is_off;
    int delay_ms;
    bool pauses;
    int period; /* 0 is sent as 1 */
} spy_filter;

/* An IPv4 HOST:PORT. Both last until the test ends, unless hung up. */
spy *spy_dial(const char *address);
spy *spy_connect(const char *address, bool pause_at_start);
void spy_hang_up(spy *client);

/* Reads up to the next SPY_EVENT, SPY_PAUSE, SPY_SHUTDOWN or SPY_CLOSED. */
int spy_next(spy *client);

/* Passes over events until it meets the command, or the event with this name. */
void spy_await(spy *client, int command);
void spy_await_event(spy *client, const char *name);

bool spy_is_silent_for(const spy *client, int ms);

void spy_send(const spy *client, int command);
void spy_send_bytes(const spy *client, const void *bytes, size_t size);
void spy_send_filters(const spy *client, const spy_filter *one_for_each_event);

const spy_space *spy_space_named(const spy *client, const char *name);
const spy_stream *spy_stream_named(const spy_space *space, const char *name);

/* The sum of the tiles, which must also be the stream's summary. */
int64_t spy_sum(const spy_space *space, const char *stream);

#endif
