#include "cli/view/tile_feed.h"

#include "base/os/quiet_thread.h"
#include "cli/commands/gcspy/playable.h"
#include "cli/output/output.h"
#include "gcspy/client.h"
#include "gcspy/sockets.h"
#include "gcspy/tap.h"
#include "gcspy/trace.h"
#include "parser/input_file.h"
#include "parser/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LOOK_AGAIN_MS = 100 };

void feed_open(tile_feed *feed, const subject *file, bool follows) {
    *feed = (tile_feed){.file = file,
                        .follows = follows,
                        .stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                        .requests_fd = -1};
    tape_open(&feed->reel);
    pthread_mutex_init(&feed->steering, NULL);
    pthread_mutex_init(&feed->lock, NULL);
}

void feed_close(tile_feed *feed) {
    feed_stop(feed);
    tape_close(&feed->reel);
    close(feed->stop_fd);
}

static bool is_told_to_stop(const tile_feed *feed, int wait_ms) {
    return poll(&(struct pollfd){feed->stop_fd, POLLIN, 0}, 1, wait_ms) > 0;
}

static bool on_event_unless_stopped(void *context, gcspy_model *model, const gcspy_event *event) {
    return !is_told_to_stop(context, 0) && tape_reader(context).on_event(context, model, event);
}

static void play_trace(tile_feed *feed, const input *dumps, hl_error *error) {
    update_reader reader = tape_reader(&feed->reel);
    reader.on_event = on_event_unless_stopped;
    FILE *file = open_trace(dumps, error);
    if (file) trace_read(file, &reader, error);
    if (file) fclose(file);
    model_free(&reader.model);
}

typedef struct conversion {
    tile_feed *feed;
    hl_parser *parser;
} conversion;

static int feed_converted(void *context, const void *bytes, size_t size) {
    const conversion *self = context;
    return !is_told_to_stop(self->feed, 0) && hl_parser_feed(self->parser, bytes, size) == HL_OK ? 0
                                                                                                 : ECANCELED;
}

static bool goes_on(const void *feed, hl_error *error) {
    return !is_told_to_stop(feed, 0) || fail(error, HL_CANCELLED, "the playing was stopped");
}

static void feed_parser(tile_feed *feed, const input *dumps, hl_parser *parser) {
    char bytes[1 << 16];
    for (off_t offset = 0; !is_told_to_stop(feed, 0);) {
        bool may_grow = feed->follows && file_is_being_written(dumps->fd);
        ssize_t count = pread(dumps->fd, bytes, sizeof bytes, offset);
        if (count > 0 && hl_parser_feed(parser, bytes, (size_t)count) != HL_OK) return;
        if (count > 0) offset += count;
        if (count <= 0 && !may_grow && feed->follows && !parser->ended && input_catch_up(dumps)) {
            if (!stream_resume(parser, -1)) return;
            offset = 0;
        } else if (count <= 0 && !may_grow) {
            hl_parser_finish(parser);
            return;
        }
        if (count <= 0) is_told_to_stop(feed, LOOK_AGAIN_MS);
    }
}

static void play_recording(tile_feed *feed, const input *dumps, hl_error *error) {
    update_reader reader = tape_reader(&feed->reel);
    tap driver;
    hl_parser *parser = hl_parser_create();
    require_memory(tap_open(&driver, &reader, feed->file->name) && parser);
    for (size_t i = 0; i < COUNT_OF(driver.listeners); i++)
        require_memory(hl_parser_add_listener(parser, &driver.listeners[i]) == HL_OK);
    input watched = *dumps;
    watched.watch = (read_watch){goes_on, feed};
    if (dumps->is_hprof)
        input_convert(&watched, HPROF_ARRAY_ELEMENTS, feed_converted, &(conversion){feed, parser}, error);
    if (!dumps->is_hprof) feed_parser(feed, dumps, parser);
    if (hl_parser_error(parser)->status != HL_OK || is_told_to_stop(feed, 0))
        *error = *hl_parser_error(parser);
    hl_parser_free(parser);
    tap_close(&driver);
}

static bool on_pause(void *context) {
    tile_feed *feed = context;
    pthread_mutex_lock(&feed->lock);
    feed->phase = FEED_PAUSED;
    pthread_mutex_unlock(&feed->lock);
    return true;
}

/* A server that is paused sends nothing. */
static void on_counts(void *context) {
    tile_feed *feed = context;
    pthread_mutex_lock(&feed->lock);
    if (feed->phase == FEED_PAUSED) feed->phase = FEED_RUNNING;
    pthread_mutex_unlock(&feed->lock);
}

/* A step ends at its event, and no message confirms that. */
static bool on_live_event(void *context, gcspy_model *model, const gcspy_event *event) {
    tile_feed *feed = context;
    pthread_mutex_lock(&feed->lock);
    if (feed->phase == FEED_STEPPING) feed->phase = FEED_PAUSED;
    pthread_mutex_unlock(&feed->lock);
    return tape_reader(context).on_event(context, model, event);
}

static void follow_server(tile_feed *feed, hl_error *error) {
    update_reader reader = tape_reader(&feed->reel);
    reader.on_event = on_live_event;
    reader.on_pause = on_pause;
    reader.on_counts = on_counts;
    gcspy_follow(feed->connection, &reader, feed->stop_fd, feed->pauses_at_start, error);
    model_free(&reader.model);
}

static void *run_feed(void *argument) {
    tile_feed *feed = argument;
    hl_error error = {0};
    input dumps = {.fd = -1};
    if (feed->is_server) {
        follow_server(feed, &error);
    } else if (input_reopen(&dumps, &feed->file->dumps, &error)) {
        (feed->file->kind == TRACE ? play_trace : play_recording)(feed, &dumps, &error);
    }
    input_close(&dumps);
    if (feed->reel.error.status != HL_OK) error = feed->reel.error;
    pthread_mutex_lock(&feed->lock);
    if (feed->requests_fd >= 0) close(feed->requests_fd);
    feed->requests_fd = -1;
    feed->phase = error.status == HL_OK || (error.status == HL_TRUNCATED && !feed->is_server) ? FEED_ENDED
                                                                                              : FEED_FAILED;
    snprintf(feed->message, sizeof feed->message, "%s", error.status == HL_OK ? "" : error.message);
    pthread_mutex_unlock(&feed->lock);
    return NULL;
}

/* These two need the steering lock. */
static void end_thread(tile_feed *feed, bool interrupts) {
    if (!feed->has_thread) return;
    if (interrupts) eventfd_write(feed->stop_fd, 1);
    pthread_join(feed->thread, NULL);
    eventfd_read(feed->stop_fd, &(eventfd_t){0});
    feed->has_thread = false;
}

static void start_thread(tile_feed *feed, const char *address) {
    hl_error error = {0};
    pthread_mutex_lock(&feed->lock);
    tape_clear(&feed->reel);
    feed->run++;
    feed->is_server = address != NULL;
    feed->filter_count = 0;
    if (address) snprintf(feed->address, sizeof feed->address, "%s", address);
    if (address) feed->requests_fd = fcntl(feed->connection, F_DUPFD_CLOEXEC, 0);
    feed->has_thread = quiet_thread_start(&feed->thread, "tiles", run_feed, feed, &error);
    if (address && !feed->has_thread) {
        close(feed->connection);
        close(feed->requests_fd);
        feed->requests_fd = -1;
    }
    feed->phase = !feed->has_thread                  ? FEED_FAILED
                  : address && feed->pauses_at_start ? FEED_PAUSING
                                                     : FEED_RUNNING;
    snprintf(feed->message, sizeof feed->message, "%s", error.message);
    pthread_mutex_unlock(&feed->lock);
}

void feed_play_file(tile_feed *feed) {
    pthread_mutex_lock(&feed->steering);
    end_thread(feed, true);
    start_thread(feed, NULL);
    pthread_mutex_unlock(&feed->steering);
}

bool feed_connect(tile_feed *feed, const char *address, bool pauses, hl_error *error) {
    int connection = socket_dial(address, error);
    if (connection < 0) return false;
    pthread_mutex_lock(&feed->steering);
    end_thread(feed, true);
    feed->connection = connection;
    feed->pauses_at_start = pauses;
    start_thread(feed, address);
    pthread_mutex_unlock(&feed->steering);
    return true;
}

void feed_stop(tile_feed *feed) {
    pthread_mutex_lock(&feed->steering);
    end_thread(feed, true);
    pthread_mutex_unlock(&feed->steering);
}

void feed_wait(tile_feed *feed) {
    pthread_mutex_lock(&feed->steering);
    end_thread(feed, false);
    pthread_mutex_unlock(&feed->steering);
}

/* With the lock held. It frees the message. */
static bool send_request(const tile_feed *feed, buffer *message) {
    bool ok = feed->requests_fd >= 0 && send(feed->requests_fd, message->bytes, message->size,
                                             MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)message->size;
    buffer_free(message);
    return ok;
}

bool feed_request(tile_feed *feed, wire_command request) {
    buffer message = {0};
    wire_put_bare_command(&message, request);
    pthread_mutex_lock(&feed->lock);
    bool ok = send_request(feed, &message);
    if (ok && request != COMMAND_PLAY_ONE)
        feed->phase = request == COMMAND_RESTART ? FEED_RUNNING : FEED_PAUSING;
    if (ok && request == COMMAND_PLAY_ONE && feed->phase == FEED_PAUSED) feed->phase = FEED_STEPPING;
    pthread_mutex_unlock(&feed->lock);
    return ok;
}

bool feed_set_filters(tile_feed *feed, const event_filter *filters, size_t count) {
    buffer message = {0};
    requests_put_filters(&message, filters, count);
    pthread_mutex_lock(&feed->lock);
    bool ok = send_request(feed, &message);
    if (ok) memcpy(feed->filters, filters, count * sizeof *filters);
    if (ok) feed->filter_count = count;
    pthread_mutex_unlock(&feed->lock);
    return ok;
}

void feed_describe(tile_feed *feed, json_t *object) {
    static const char *const phases[] = {"idle",     "running", "pausing", "paused",
                                         "stepping", "ended",   "failed"};
    pthread_mutex_lock(&feed->lock);
    put_number(object, "run", feed->run);
    put_flag(object, "is_server", feed->is_server);
    put_text(object, "address", feed->address);
    put_text(object, "phase", phases[feed->phase]);
    put_text(object, "message", feed->message);
    json_t *filters = put_array(object, "filters");
    for (const event_filter *each = feed->filters; each < feed->filters + feed->filter_count; each++) {
        json_t *row = append_object(filters);
        put_flag(row, "enabled", each->is_enabled);
        put_number(row, "delay_ms", each->delay_ms);
        put_flag(row, "pause", each->pauses);
        put_number(row, "period", each->period);
    }
    tape_describe(&feed->reel, object);
    pthread_mutex_unlock(&feed->lock);
}
