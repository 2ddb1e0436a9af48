/* The threads of one dump, with their stacks and what they hold. */
#ifndef ANALYSIS_THREADS_THREADS_H
#define ANALYSIS_THREADS_THREADS_H

#include "analysis/routes/hop.h"

typedef struct local_variable {
    uint32_t thread; /* these two are nodes */
    uint32_t node;
    uint32_t depth;
    const hl_method *method; /* or null */
} local_variable;

typedef struct thread_record {
    uint32_t node;
    hl_thread_state state;
    bool is_virtual;
    bool ran_out_of_memory;
    bool lacks_frames; /* some that held no object are not known */
    size_t first_frame;
    size_t frame_count;
    size_t first_local;
    size_t local_count;
} thread_record;

typedef struct thread_census {
    const graph *heap;
    ARRAY(thread_record) threads;
    ARRAY(hl_stack_frame) frames; /* each thread's innermost first, so that a local's depth is a position */
    ARRAY(local_variable) locals; /* each thread's by depth */
    id_map positions;             /* node -> position + 1 */
    id_map file_positions;
    string_store files;
} thread_census;

/* Free it either way. */
bool thread_census_take(thread_census *census, const graph *heap, hl_error *error);
void thread_census_free(thread_census *census);

/* "" if it has none. */
static inline const char *thread_name(const thread_census *census, const thread_record *thread) {
    return graph_thread_name(census->heap, graph_id(census->heap, thread->node));
}

#endif
