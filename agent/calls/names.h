/* The traced classes and methods, and the classes of receivers. They go by name, so a class that is loaded
 * again and again takes no more room. Any thread may call these; 0 is the number of none, and of a failure.
 */
#ifndef AGENT_CALLS_NAMES_H
#define AGENT_CALLS_NAMES_H

#include "agent/jvm/jvm.h"
#include "base/containers/buffer.h"
#include "format/events/hub.h"

typedef struct traced_method {
    uint32_t owner;
    uint32_t chained_class; /* 0 unless it is a constructor */
} traced_method;

/* Numbers from an earlier recording may still come, from code that was running or loading as that one ended.
 * Their high bits tell them apart. */
void names_open(void);
void names_close(void);
bool number_is_current(uint32_t number);

/* Those bits come round again; this count does not. */
uint32_t names_recording(void);

/* Names are as in Java source. A superclass may be null for now. */
uint32_t names_class(const char *name, const char *superclass);

/* The number of a loaded class, which is kept in its tag in the tracer's environment. */
uint32_t type_number(const jvm *vm, jclass type);

/* Appends it as in Java source; "" for null. Returns whether the class is hidden. */
bool class_name_put(buffer *out, const jvm *vm, jclass type);

/* `obstacle` is static, and null unless the method is skipped. *is_new tells whether that is news. */
uint32_t names_method(traced_method facts, const char *name, const char *descriptor, const char *obstacle,
                      bool *is_new);

/* It takes no lock: the caller must keep names_close from running. The number must be current. */
const traced_method *names_facts(uint32_t method);

/* For the recorder. Each defines it to the listeners on first use, and is null if one refuses. */
const hl_call_class *names_publish_class(uint32_t type, const hub *listeners);
const hl_call_method *names_publish_method(uint32_t method, const hub *listeners);
bool names_publish_skipped(const hub *listeners);

#endif
