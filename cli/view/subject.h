/* The files that the viewer shows: a recording, a trace or HPROF files, and perhaps a GC log. Zeroed to begin
 * with. */
#ifndef CLI_VIEW_SUBJECT_H
#define CLI_VIEW_SUBJECT_H

#include "base/text/error.h"
#include "query/query.h"

#include <jansson.h>

typedef enum subject_kind { NO_FILE, RECORDING, TRACE } subject_kind;

typedef struct subject {
    subject_kind kind;
    input dumps; /* or the trace; a thread that reads it opens it again */
    char path[PATH_MAX];
    char name[256];        /* without its folder */
    int pid;               /* of the JVM that is followed, or 0 */
    ARRAY(input) compared; /* all the HPROF files, if there are several; `dumps` is then the latest */
    uint32_t first_dump;   /* these two are the numbers of the range that is judged at first, or 0 */
    uint32_t last_dump;
    log_files logs;
    const name_mapping *mapping; /* borrowed, or null */
} subject;

/* Each file is known by its contents. The paths end with a null. Each says what is wrong and returns false.
 */
bool subject_open(subject *self, char *const *paths);
bool subject_open_dumps(subject *self, const char *path);
bool subject_open_recording(subject *self, const input *open_file); /* whatever has its name by now */
void subject_close(subject *self);

/* Each may be null, or is a dump's number or label. It says what is wrong and returns false. */
bool subject_choose_range(subject *self, const char *from, const char *to);

/* Asks whichever of the files the question is about, with a chart for a GC log. Null on any error. */
json_t *subject_ask(const subject *self, query *asked);

/* Whether an agent is still writing it. */
bool subject_is_growing(const subject *self);

/* As `file` and `log`. */
void subject_describe(const subject *self, json_t *state);

#endif
