/* Holds the program's threads still. Only one agent at a time can do that, so the right is taken only for as
 * long as they are held. */
#ifndef AGENT_RECORDING_SUSPENSION_H
#define AGENT_RECORDING_SUSPENSION_H

#include "agent/jvm/jvm.h"
#include "base/containers/array.h"

/* Zeroed to begin with. */
typedef struct suspension {
    ARRAY(jthread) threads;
    bool has_virtual_threads;
} suspension;

/* On the recorder's thread, which goes on. So do the threads that take signals and attach requests. */
bool suspension_begin(suspension *held, const jvm *vm, hl_error *error);
void suspension_end(suspension *held, const jvm *vm);

#endif
