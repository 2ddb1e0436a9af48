/* The file that the viewer shows. */
#ifndef CLI_VIEW_SUBJECT_H
#define CLI_VIEW_SUBJECT_H

#include "base/error.h"

#include <jansson.h>

typedef enum subject_kind { NO_FILE, RECORDING, TRACE } subject_kind;

typedef struct subject {
    subject_kind kind;
    int fd;
    char name[256]; /* without its folder */
    int pid;        /* of the JVM that is followed, or 0 */
} subject;

/* It says what is wrong and returns false. */
bool subject_open(subject *self, const char *path);
void subject_close(subject *self);

/* Whether an agent is still writing it. */
bool subject_is_growing(const subject *self);

void subject_describe(const subject *self, json_t *object);

#endif
