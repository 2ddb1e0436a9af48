/* Fills a tape, on a thread of its own, from the viewer's file or from a GCspy server. Any thread may call
 * these. */
#ifndef CLI_VIEW_TILE_FEED_H
#define CLI_VIEW_TILE_FEED_H

#include "cli/view/subject.h"
#include "cli/view/tape.h"
#include "gcspy/requests.h"

typedef enum feed_phase {
    FEED_IDLE,
    FEED_RUNNING,
    FEED_PAUSING,
    FEED_PAUSED,
    FEED_STEPPING,
    FEED_ENDED,
    FEED_FAILED
} feed_phase;

typedef struct tile_feed {
    tape reel; /* first, so that a reader's context is both */
    const subject *file;
    bool follows; /* a file that is still growing */

    pthread_mutex_t steering; /* held to start or stop the thread */
    pthread_t thread;
    bool has_thread;
    int stop_fd;
    int connection; /* the thread's */
    bool pauses_at_start;

    pthread_mutex_t lock; /* guards the rest */
    int requests_fd;      /* a copy of the connection, or -1 */
    uint32_t run;         /* counts the starts, each of which empties the tape */
    bool is_server;
    char address[300];
    feed_phase phase;

    char message[sizeof(hl_error)];
    event_filter filters[HL_GCSPY_MAX_IDS];
    size_t filter_count; /* 0 until they are set */
} tile_feed;

void feed_open(tile_feed *feed, const subject *file, bool follows);
void feed_close(tile_feed *feed);

void feed_play_file(tile_feed *feed);

/* If it cannot connect, the tape stays as it was. */
bool feed_connect(tile_feed *feed, const char *address, bool pauses, hl_error *error);

/* The tape stays, and a program that was paused goes on. */
void feed_stop(tile_feed *feed);

/* Until the source has ended. */
void feed_wait(tile_feed *feed);

/* A pause, a restart or a step. Both are false if there is no connection. */
bool feed_request(tile_feed *feed, wire_command request);
bool feed_set_filters(tile_feed *feed, const event_filter *filters, size_t count);

void feed_describe(tile_feed *feed, json_t *object);

#endif
