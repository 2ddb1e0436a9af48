/* Has the JVM walk the whole graph for a dump, and delivers what it reports. */
#ifndef AGENT_ENGINES_WALK_WALKER_H
#define AGENT_ENGINES_WALK_WALKER_H

#include "agent/engines/engine.h"
#include "agent/engines/walk/hidden_edges.h"
#include "agent/engines/walk/trace.h"

/* A tag, its share of the JVM's table while that is resized, and its share of the walk's own memory. */
enum { BYTES_PER_TAG = 100 };

/* Set the first group and zero the rest. */
typedef struct walker {
    knowledge *known;
    /* Takes one pause with this visitor, as walk_in_pause does. */
    bool (*walk)(void *context, attempt *current, const walk_visitor *visitor);
    void *context;

    hidden_layout layout;
    pipeline pipeline;
    bool use_follow;

    /* Of the current attempt. */
    hidden_edges hidden;
    trace trace;
} walker;

/* The class table must be open. It keeps local references in the current frame. Close it either way. */
bool walker_open(walker *self, hl_error *error);
void walker_close(walker *self);

/* An engine's `trace` and `conclude`. */
bool walker_trace(walker *self, attempt *current);
bool walker_conclude(walker *self, attempt *current, bool is_finished);

#endif
