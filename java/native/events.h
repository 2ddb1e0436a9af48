/* Gathers a parser's events into batches, so that Java is called once for thousands of them. */
#ifndef JAVA_NATIVE_EVENTS_H
#define JAVA_NATIVE_EVENTS_H

#include "base/containers/buffer.h"

#include <heaplapse/listener.h>

/* Set the first group and zero the rest. */
typedef struct event_batch {
    void *context;
    bool (*deliver)(const struct event_batch *batch); /* false stops the parser */

    buffer words;
    buffer bytes; /* of texts and elements, in order */
} event_batch;

/* `wanted` has a bit for each of Dispatcher.java's events. */
hl_listener batch_listener(event_batch *batch, uint64_t wanted);

/* False if the delivery said so, or memory ran short. */
bool batch_flush(event_batch *batch);

#endif
