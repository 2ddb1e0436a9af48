/* What the recorder is asked to do, by the clock, by clients and by the JVM, and how far it has got.
 * There is one agenda and it is never freed, since a JVM event may arrive after its recording has ended. */
#ifndef AGENT_RECORDING_AGENDA_H
#define AGENT_RECORDING_AGENDA_H

#include "agent/recording/dump.h"
#include "agent/recording/file/file_sink.h"
#include "control/protocol.h"

#include <heaplapse/gcspy.h>

typedef struct task {
    const char *end_reason; /* if set, the recording is to end, and there is nothing else */
    dump_order order;       /* without a trigger, the task is only a nudge */
    char label[CONTROL_MAX_LABEL + 1];
    bool is_foreseen; /* an OutOfMemoryError that may not come, so on-oom stays armed */
    int client;       /* who awaits the result, or -1 */
} task;

/* Once set, it stays so. Only the agenda sets it. */
extern atomic_bool jvm_is_exiting;

/* False if a recording is under way. The arguments are borrowed until agenda_close. */
bool agenda_open(const recording_options *options, file_sink *file, uint64_t start_ms);

/* The server, or null, whose address goes in the status and whose holds end with the recording. */
void agenda_set_endpoint(hl_gcspy *server);

/* Logs what the user should know of a recording that goes ahead, and adds it to the status. */
void agenda_warn(const char *message);

/* Wakes the recorder for collections, samples or a GCspy client. From any thread, at any time. */
void agenda_nudge(void);

/* The thread that starts a recording waits in the first until the recorder has changed the traced classes. */
void agenda_await_ready(void);
void agenda_set_ready(void);

/* With gcspy-wait, the JVM's main thread calls the first at its start, and the recorder the second. */
void agenda_await_go_ahead(void);
void agenda_go_ahead(void);

/* After a dump, once any client has let the program go on. */
void agenda_restart_interval(void);

/* Says that the recorder's thread exists, so that there is someone to wait for. It must come before a client
 * is served. `pause_ns` is what choosing the engine took. */
void agenda_set_running(const engine_status *chosen, uint64_t pause_ns);

/* Answers all who still wait. The agenda is then free for another recording. */
void agenda_close(const char *failure, uint64_t release_ns);

/* For the recorder, when it will take no more tasks. */
void agenda_wind_down(void);

/* For the recorder: whether a dump for growth is due. */
void agenda_set_growth(bool is_due);

/* For the recorder. The recording ends, or with on-oom takes only that dump from now on. The reason is
 * borrowed. */
void agenda_reach_limit(const char *reason);

/* Why it takes only that dump, or null. */
const char *agenda_limit(void);

/* False once the recorder must drop what can wait, for the end or for a last dump. */
bool agenda_has_time(void);

/* For the recorder: asks once for a dump of a JVM that is about to run out of direct buffers. */
void agenda_foresee_out_of_memory(void);

/* For the recorder. The first waits for a task, or else so long; the second answers whoever asked for it. */
void agenda_next(task *next, uint64_t most_ns);
void agenda_report(const task *done, const dump_result *result);

/* A control_handler. */
void agenda_serve_client(void *context, int connection, const buffer *request);

/* For the JVM's threads. Each holds its caller until the recorder has dealt with it, within limits. */
void agenda_out_of_memory(const char *description, const JNIEnv *thread);
void agenda_jvm_exits(void);

#endif
