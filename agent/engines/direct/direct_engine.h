/* The engine that keeps ids in object headers. docs/reference/engines.md gives the design. */
#ifndef AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H
#define AGENT_ENGINES_DIRECT_DIRECT_ENGINE_H

#include "agent/engines/engine.h"
#include "control/direct_verdict.h"

extern const engine_kind direct_engine_kind;

struct direct_setup;

/* By the JVM's version and flags alone, so it may come while the JVM loads. */
direct_verdict direct_judge(const jvm *vm, const recording_options *options);

/* Whether an earlier recording has left ids in headers. */
bool direct_has_left_ids(void);

/* Checks the layout in a short pause. `thread` is the recorder's, started or not. On success it sets *setup,
 * which is to be freed with free. It leaves local references in the current frame. */
direct_verdict direct_prove(struct direct_setup **setup, const jvm *vm, jthread thread, pause_meter *meter);

/* Whether a walk with tags would take longer than for so many objects. It takes a short pause. */
bool direct_weigh_heap(const struct direct_setup *setup, const jvm *vm, pause_meter *meter, uint64_t objects,
                       bool *is_heavier, hl_error *error);

/* It borrows the setup, opens the class table, and keeps local references in the current frame. With
 * `handover`, an attempt that has reached nothing yet, it takes over the ids that are in tags. Null on
 * failure, and those are then as they were. */
engine *direct_engine_create(knowledge *known, const struct direct_setup *setup, attempt *handover,
                             hl_error *error);

#endif
