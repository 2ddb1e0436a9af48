/* Which engine a recording has, and why. Only this knows what engines there are. */
#ifndef AGENT_ENGINES_SELECTION_H
#define AGENT_ENGINES_SELECTION_H

#include "agent/engines/engine.h"

/* What clients are told. */
typedef struct engine_status {
    const engine_kind *kind;
    char reason[240];           /* a clause that follows "because" */
    uint64_t expected_pause_ns; /* 0 unless it is long, and no other engine can serve */
    engine_figures figures;
} engine_status;

/* Zeroed to begin with. */
typedef struct engine_selection {
    engine_status status;
    const recording_options *options;
    bool may_change;
    struct direct_setup *setup; /* null until it is proved */
} engine_selection;

/* Each returns START_OK or why not. The first may come while the JVM loads, and has no JNI. The second has
 * the recorder's thread, not yet started, and may take short pauses and leave local references in the current
 * frame. */
int selection_make(engine_selection *selected, const recording_options *options, const jvm *vm,
                   hl_error *error);
int selection_confirm(engine_selection *selected, const jvm *vm, jthread thread, pause_meter *meter,
                      hl_error *error);
void selection_free(engine_selection *selected);

/* It opens the class table, and keeps local references in the current frame. Null on failure. */
engine *selection_create(const engine_selection *selected, knowledge *known, hl_error *error);

/* As each attempt begins: it may release *way and put another engine in its place. False if the attempt must
 * be given up. */
bool selection_review(engine_selection *selected, knowledge *known, engine **way, attempt *current);

/* The engine's part of the answer to a client. */
void engine_status_put(buffer *reply, const engine_status *status);

#endif
