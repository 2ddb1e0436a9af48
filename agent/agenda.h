/* What the recorder is asked to do, by the clock, by clients and by the JVM, and how far it has got.
 * There is one agenda and it is never freed, since a JVM event may arrive after its recording has ended. */
#ifndef AGENT_AGENDA_H
#define AGENT_AGENDA_H

#include "agent/dump.h"
#include "agent/file_sink.h"
#include "base/control.h"

typedef struct task {
    const char *end_reason; /* if set, the recording is to end, and there is nothing else */
    dump_order order;
    char label[CONTROL_MAX_LABEL + 1];
    int client; /* who awaits the result, or -1 */
} task;

/* False if a recording is under way. The arguments are borrowed until agenda_close. */
bool agenda_open(const recording_options *options, file_sink *file, uint64_t start_ms);

/* Says that the recorder's thread exists, so that there is someone to wait for. */
void agenda_set_running(void);

/* Answers all who still wait. The agenda is then free for another recording. */
void agenda_close(const char *failure);

/* For the recorder. The first waits for a task; the second answers whoever asked for it. */
void agenda_next(task *next);
void agenda_report(const task *done, const dump_result *result);

/* A control_handler. */
void agenda_serve_client(void *context, int connection, const buffer *request);

/* For the JVM's threads. Each holds its caller until the recorder has dealt with it, within limits. */
void agenda_out_of_memory(void);
void agenda_jvm_exits(void);

#endif
