/* The visitor that tags objects and turns what a walk reports into steps. One serves all walks of a dump. */
#ifndef AGENT_ENGINES_WALK_TRACE_H
#define AGENT_ENGINES_WALK_TRACE_H

#include "agent/engines/walk/backlog.h"
#include "agent/jvm/buffers.h"
#include "agent/jvm/pause.h"
#include "agent/jvm/roots.h"
#include "agent/jvm/walk.h"

/* Set the first group and zero the rest. */
typedef struct trace {
    class_table *classes;
    pipeline *out;
    pause_meter *meter;
    root_list *roots;
    buffer_census *buffers;
    id_set *wanted; /* which of the agent's own locals to enter */
    uint64_t tag_budget;
    uint32_t max_array; /* 0 unless values are recorded */
    bool only_wanted;   /* in the later walks, which pass every other root */

    backlog later;

    uint64_t last_root_tag; /* locals aside */
    bool last_root_is_thread;
    uint64_t referrer_class_tag;
} trace;

walk_visitor trace_visitor(trace *state);

#endif
