#include "agent/recording/agenda.h"

#include "agent/jvm/log.h"
#include "agent/recording/control_server.h"
#include "base/os/clock.h"
#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gcspy/server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WAITING_CLIENTS = 16, MAX_DOUBLINGS = 10 };

/* The status must fit a packet beside the longest path. A start gives a few warnings, of a line each. */
enum { MAX_WARNINGS_BYTES = CONTROL_MAX_PACKET - PATH_MAX - 1024 };

/* How long an ending recording waits for the disk, and the JVM for a recorder that writes nothing. */
#define CLOSING_GRACE (2 * SECOND)
#define EXIT_PATIENCE (3 * SECOND)
#define CALLS_EXIT_PATIENCE (10 * SECOND)

#define LAST_DUMP_PATIENCE (30 * SECOND)

typedef enum once { NOT_ASKED, ASKED, DONE } once;

typedef struct waiting_client {
    int connection;
    bool wants_stop;
    char label[CONTROL_MAX_LABEL + 1];
} waiting_client;

atomic_bool jvm_is_exiting;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static pthread_once_t initialized = PTHREAD_ONCE_INIT;
static atomic_bool cancelled;
static atomic_int own_process;

static struct agenda {
    const recording_options *options; /* null between recordings */
    file_sink *file;
    uint64_t start_ms;
    hl_gcspy *endpoint;
    char warnings[MAX_WARNINGS_BYTES];
    bool is_running;
    bool is_nudged;
    bool is_ready;
    bool has_go_ahead;
    bool is_dumping;
    bool knows_recorder;
    pthread_t recorder;
    uint64_t next_dump_at;
    uint64_t rest_ns; /* after the last dump, before any that nobody has asked for */
    uint64_t rested_at;
    bool has_grown;
    const char *limit; /* that was reached while on-oom was armed */
    const char *end_reason;
    char oom_label[128];
    const JNIEnv *oom_thread;
    once oom_dump;
    once foreseen_dump;
    once exit_dump;
    waiting_client clients[MAX_WAITING_CLIENTS];
    size_t client_count;
    uint64_t dumps;
    uint64_t abandoned;
    uint32_t abandoned_in_a_row;
    uint64_t last_pause_ns;
    engine_status engine;
    uint64_t release_ns;
} agenda;

static void close_at_process_exit(void);

static void initialize(void) {
    condition_init(&changed);
    atomic_store(&own_process, getpid());
    (void)atexit(close_at_process_exit);
}

static uint64_t longer(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t rest_after_dump(void) {
    const recording_options *options = agenda.options;
    uint64_t rest = options->interval_ns == UNLIMITED ? SECOND : options->interval_ns;
    /* What made a dump fail is likely to last, and each attempt costs a pause. */
    for (uint32_t i = 0; i < agenda.abandoned_in_a_row && i < MAX_DOUBLINGS && rest < UNLIMITED / 4; i++)
        rest = 2 * longer(rest, agenda.last_pause_ns);
    uint64_t share = options->pause_budget;
    return longer(agenda.abandoned_in_a_row ? rest : 0,
                  share == UNLIMITED ? 0 : agenda.last_pause_ns / share * (WHOLE_SHARE - share));
}

static uint64_t time_after(uint64_t span) {
    uint64_t now = monotonic_ns();
    return span < UNLIMITED - now ? now + span : UNLIMITED;
}

static void schedule_next_dump(void) {
    agenda.rest_ns = rest_after_dump();
    agenda.rested_at = time_after(agenda.rest_ns);
    agenda.next_dump_at =
        agenda.limit ? UNLIMITED : time_after(longer(agenda.options->interval_ns, agenda.rest_ns));
}

bool agenda_open(const recording_options *options, file_sink *file, uint64_t start_ms) {
    pthread_once(&initialized, initialize);
    pthread_mutex_lock(&lock);
    bool is_free = !agenda.options;
    if (is_free) {
        agenda = (struct agenda){.options = options, .file = file, .start_ms = start_ms};
        atomic_store(&cancelled, false);
    }
    pthread_mutex_unlock(&lock);
    return is_free;
}

void agenda_set_running(const engine_status *chosen, uint64_t pause_ns) {
    pthread_mutex_lock(&lock);
    agenda.engine = *chosen;
    agenda.last_pause_ns = pause_ns;
    agenda.is_running = true;
    schedule_next_dump();
    pthread_mutex_unlock(&lock);
}

void agenda_set_endpoint(hl_gcspy *server) {
    pthread_mutex_lock(&lock);
    agenda.endpoint = server;
    pthread_mutex_unlock(&lock);
}

void agenda_warn(const char *message) {
    pthread_mutex_lock(&lock);
    /* A client reads one warning, so they go as one text. */
    size_t used = strlen(agenda.warnings);
    snprintf(agenda.warnings + used, sizeof agenda.warnings - used, "%s%s", used ? "; also, " : "", message);
    pthread_mutex_unlock(&lock);
    log_line("%s", message);
}

void agenda_nudge(void) {
    pthread_mutex_lock(&lock);
    agenda.is_nudged = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void agenda_await_ready(void) {
    pthread_mutex_lock(&lock);
    while (agenda.is_running && !agenda.is_ready) pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void agenda_set_ready(void) {
    pthread_mutex_lock(&lock);
    agenda.is_ready = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void agenda_await_go_ahead(void) {
    pthread_mutex_lock(&lock);
    while (agenda.is_running && !agenda.has_go_ahead) pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void agenda_go_ahead(void) {
    pthread_mutex_lock(&lock);
    agenda.has_go_ahead = true;
    schedule_next_dump();
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void agenda_restart_interval(void) {
    pthread_mutex_lock(&lock);
    schedule_next_dump();
    pthread_mutex_unlock(&lock);
}

static void reply_with_status(int connection) {
    buffer reply = {0};
    if (agenda.endpoint) packet_put(&reply, "gcspy", hl_gcspy_address(agenda.endpoint));
    address_text client = agenda.endpoint ? server_client_address(agenda.endpoint) : (address_text){""};
    if (*client.text) packet_put(&reply, "gcspy_client", client.text);
    packet_put(&reply, "file", agenda.file->path);
    if (*agenda.warnings) packet_put(&reply, "warning", agenda.warnings);
    engine_status_put(&reply, &agenda.engine);
    packet_put_number(&reply, "file_bytes", atomic_load(&agenda.file->written));
    packet_put_number(&reply, "start_ms", agenda.start_ms);
    packet_put_number(&reply, "dumping", agenda.is_dumping);
    packet_put_number(&reply, "ending", agenda.end_reason != NULL);
    packet_put_number(&reply, "release_ns", agenda.release_ns);
    packet_put_number(&reply, "dumps", agenda.dumps);
    packet_put_number(&reply, "abandoned", agenda.abandoned);
    packet_put_number(&reply, "pause_ns", agenda.last_pause_ns);
    if (agenda.options->interval_ns != UNLIMITED)
        packet_put_number(&reply, "interval_ns", agenda.options->interval_ns);
    if (agenda.rest_ns > agenda.options->interval_ns)
        packet_put_number(&reply, "stretched_ns", agenda.rest_ns);
    if (agenda.options->keep != UNLIMITED) packet_put_number(&reply, "keep_bytes", agenda.options->keep);
    if (agenda.options->on_growth != UNLIMITED) packet_put_number(&reply, "on_growth", true);
    if (agenda.options->on_oom) packet_put_number(&reply, "oom_is_armed", agenda.oom_dump == NOT_ASKED);
    if (agenda.limit) packet_put(&reply, "limit", agenda.limit);
    control_reply(connection, &reply);
}

void agenda_close(const char *failure, uint64_t release_ns) {
    pthread_mutex_lock(&lock);
    agenda.release_ns = release_ns;
    for (size_t i = 0; i < agenda.client_count; i++) {
        const waiting_client *client = &agenda.clients[i];
        if (client->wants_stop && !failure) {
            reply_with_status(client->connection);
        } else {
            control_refuse(client->connection,
                           failure ? failure : "the recording ended before the dump began");
        }
    }
    agenda = (struct agenda){0};
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void end_soon(const char *reason) {
    if (agenda.end_reason) return;
    agenda.end_reason = reason;
    if (agenda.endpoint) hl_gcspy_interrupt(agenda.endpoint);
    atomic_store(&agenda.file->give_up_at, monotonic_ns() + CLOSING_GRACE);
    pthread_cond_broadcast(&changed);
}

void agenda_wind_down(void) {
    pthread_mutex_lock(&lock);
    end_soon("it failed");
    agenda.is_running = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void end_now(const char *reason) {
    end_soon(reason);
    atomic_store(&cancelled, true);
}

static void reach_limit(const char *reason) {
    if (!agenda.options->on_oom || agenda.oom_dump == DONE) end_soon(reason);
    if (agenda.end_reason || agenda.limit) return;
    agenda.limit = reason;
    agenda.next_dump_at = UNLIMITED;
}

void agenda_reach_limit(const char *reason) {
    pthread_mutex_lock(&lock);
    reach_limit(reason);
    pthread_mutex_unlock(&lock);
}

const char *agenda_limit(void) {
    pthread_mutex_lock(&lock);
    const char *limit = agenda.limit;
    pthread_mutex_unlock(&lock);
    return limit;
}

void agenda_set_growth(bool is_due) {
    pthread_mutex_lock(&lock);
    agenda.has_grown = is_due;
    pthread_mutex_unlock(&lock);
}

bool agenda_has_time(void) {
    pthread_mutex_lock(&lock);
    bool has_time = !agenda.end_reason && agenda.oom_dump != ASKED && agenda.foreseen_dump != ASKED &&
                    agenda.exit_dump != ASKED;
    pthread_mutex_unlock(&lock);
    return has_time;
}

static void refuse_at_limit(int connection) {
    char message[400];
    snprintf(message, sizeof message,
             "%s, so the recording waits only for an OutOfMemoryError; stop it, and attach again",
             agenda.limit);
    control_refuse(connection, message);
}

/* With the lock held. Clients that want a stop are never first: the recording is ending by then. */
static const char *take_due_dump(task *next) {
    if (agenda.oom_dump == ASKED) {
        memcpy(next->label, agenda.oom_label, sizeof agenda.oom_label);
        next->order.exhausted_thread = agenda.oom_thread;
        return "oom";
    }
    if ((next->is_foreseen = agenda.foreseen_dump == ASKED)) {
        snprintf(next->label, sizeof next->label, "direct buffer memory");
        return "oom";
    }
    while (agenda.limit && agenda.client_count > 0)
        refuse_at_limit(agenda.clients[--agenda.client_count].connection);
    if (agenda.limit) return NULL;
    if (agenda.exit_dump == ASKED) return "exit";
    if (agenda.client_count > 0) {
        next->client = agenda.clients[0].connection;
        memcpy(next->label, agenda.clients[0].label, sizeof next->label);
        memmove(agenda.clients, agenda.clients + 1, --agenda.client_count * sizeof *agenda.clients);
        return "request";
    }
    if (agenda.has_grown && monotonic_ns() >= agenda.rested_at) return "growth";
    return monotonic_ns() >= agenda.next_dump_at ? "interval" : NULL;
}

void agenda_next(task *next, uint64_t most_ns) {
    *next = (task){.order = {.label = next->label, .cancelled = &cancelled}, .client = -1};
    pthread_mutex_lock(&lock);
    if (atomic_load(&agenda.file->written) > agenda.options->max_size) reach_limit("max-size was reached");
    for (uint64_t deadline = time_after(most_ns); !agenda.end_reason &&
                                                  !(next->order.trigger = take_due_dump(next)) &&
                                                  !agenda.is_nudged && monotonic_ns() < deadline;)
        condition_wait_until(&changed, &lock,
                             agenda.next_dump_at < deadline ? agenda.next_dump_at : deadline);
    next->end_reason = agenda.end_reason;
    agenda.is_dumping = next->order.trigger != NULL;
    agenda.is_nudged = false;
    agenda.recorder = pthread_self();
    agenda.knows_recorder = true;
    pthread_mutex_unlock(&lock);
}

void agenda_report(const task *done, const dump_result *result) {
    pthread_mutex_lock(&lock);
    bool finished = result->outcome == DUMP_FINISHED;
    agenda.is_dumping = false;
    agenda.dumps += finished;
    agenda.abandoned += !finished;
    agenda.abandoned_in_a_row = finished ? 0 : agenda.abandoned_in_a_row + 1;
    agenda.last_pause_ns = result->pause_ns;
    agenda.engine = result->engine;
    if (strcmp(done->order.trigger, "oom") == 0)
        *(done->is_foreseen ? &agenda.foreseen_dump : &agenda.oom_dump) = DONE;
    if (strcmp(done->order.trigger, "exit") == 0) {
        agenda.exit_dump = DONE;
        end_soon("the JVM exited");
    }
    if (agenda.dumps >= agenda.options->count) reach_limit("count was reached");
    if (agenda.limit) reach_limit(agenda.limit);
    if (done->client >= 0 && finished) reply_with_status(done->client);
    if (done->client >= 0 && !finished) control_refuse(done->client, result->why.message);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void queue_client(int connection, bool wants_stop, const char *label) {
    if (wants_stop) end_now("it was stopped");
    size_t length = strlen(label);
    if (length > CONTROL_MAX_LABEL || !text_is_valid((const uint8_t *)label, length)) {
        control_refuse(connection, "the label is too long or is not UTF-8");
    } else if (agenda.client_count + !wants_stop >= MAX_WAITING_CLIENTS) {
        control_refuse(connection, "too many requests are waiting; try again when they are done");
    } else {
        waiting_client *client = &agenda.clients[agenda.client_count++];
        *client = (waiting_client){.connection = connection, .wants_stop = wants_stop};
        memcpy(client->label, label, length);
        pthread_cond_broadcast(&changed);
    }
}

void agenda_serve_client(void *context, int connection, const buffer *request) {
    (void)context;
    const char *command = packet_get(request, "command");
    const char *label = packet_get(request, "label");
    pthread_mutex_lock(&lock);
    if (command && strcmp(command, "status") == 0) {
        reply_with_status(connection);
    } else if (command && (strcmp(command, "dump") == 0 || strcmp(command, "stop") == 0)) {
        queue_client(connection, strcmp(command, "stop") == 0, label ? label : "");
    } else {
        control_refuse(connection, "the agent does not know this command; it may be from an older release");
    }
    pthread_mutex_unlock(&lock);
}

/* Waits while the dump gets on, or for `patience` since it last did. A null `dump` awaits the end. */
static void await(const once *dump, uint64_t patience) {
    uint64_t progress = 0;
    uint64_t deadline = monotonic_ns() + patience;
    while (agenda.is_running && (!dump || *dump == ASKED) && monotonic_ns() < deadline) {
        if (dump && atomic_load(&agenda.file->progress) != progress) {
            progress = atomic_load(&agenda.file->progress);
            deadline = monotonic_ns() + patience;
        }
        condition_wait_until(&changed, &lock, monotonic_ns() + 100 * MILLISECOND);
    }
}

static void ask_once(once *dump) {
    if (*dump == NOT_ASKED) *dump = ASKED;
    pthread_cond_broadcast(&changed);
    await(dump, LAST_DUMP_PATIENCE);
}

void agenda_foresee_out_of_memory(void) {
    pthread_mutex_lock(&lock);
    if (agenda.foreseen_dump == NOT_ASKED) agenda.foreseen_dump = ASKED;
    pthread_mutex_unlock(&lock);
}

void agenda_out_of_memory(const char *description, const JNIEnv *thread) {
    pthread_mutex_lock(&lock);
    if (agenda.is_running && !(agenda.knows_recorder && pthread_equal(agenda.recorder, pthread_self()))) {
        if (agenda.oom_dump == NOT_ASKED)
            snprintf(agenda.oom_label, sizeof agenda.oom_label, "%s", description ? description : "");
        if (agenda.oom_dump == NOT_ASKED) agenda.oom_thread = thread;
        ask_once(&agenda.oom_dump);
        if (agenda.oom_dump == ASKED)
            log_line("the program has stopped waiting for the dump of its OutOfMemoryError");
        /* If the recorder is stuck, the program waits for it only this once. */
        agenda.oom_dump = DONE;
    }
    pthread_mutex_unlock(&lock);
}

/* If main dies while the heap is full, the launcher cannot shut the JVM down, so no VMDeath comes. A forked
 * child has no recorder, and its copy of the lock may be held for ever. */
static void close_at_process_exit(void) {
    if (getpid() != atomic_load(&own_process)) return;
    pthread_mutex_lock(&lock);
    if (agenda.is_running && agenda.oom_dump == DONE && !agenda.end_reason) {
        atomic_store(&jvm_is_exiting, true);
        end_now("the JVM exited");
        await(NULL, SECOND);
    }
    pthread_mutex_unlock(&lock);
}

void agenda_jvm_exits(void) {
    atomic_store(&jvm_is_exiting, true);
    pthread_mutex_lock(&lock);
    if (agenda.endpoint) hl_gcspy_interrupt(agenda.endpoint);
    await(&agenda.oom_dump, LAST_DUMP_PATIENCE);
    await(&agenda.foreseen_dump, LAST_DUMP_PATIENCE);
    if (agenda.is_running && agenda.options->on_exit && !agenda.limit) ask_once(&agenda.exit_dump);
    if (agenda.is_running) end_now("the JVM exited");
    await(NULL, agenda.is_running && *agenda.options->calls ? CALLS_EXIT_PATIENCE : EXIT_PATIENCE);
    pthread_mutex_unlock(&lock);
}
