/* Which engine a recording has. Only this knows what engines there are. */
#ifndef AGENT_ENGINES_SELECTION_H
#define AGENT_ENGINES_SELECTION_H

#include "agent/engines/engine.h"

/* Zeroed to begin with. */
typedef struct engine_selection {
    const engine_kind *kind;
    void *setup;
    const engine_kind *suggested; /* one that would suit this JVM better, or null */
} engine_selection;

/* Each returns START_OK or why not. They are for the moments of a kind's `judge` and `admit`. */
int selection_make(engine_selection *selected, const recording_options *options, const jvm *vm,
                   hl_error *error);
int selection_confirm(engine_selection *selected, const jvm *vm, jthread thread, bool is_attach,
                      hl_error *error);
void selection_free(engine_selection *selected);

/* The engine's part of the answer to a client. */
void selection_put_status(buffer *reply, const engine_selection *selected, const engine_figures *latest);

#endif
