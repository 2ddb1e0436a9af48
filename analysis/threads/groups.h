/* Threads ranked by what they retain, and like threads together. */
#ifndef ANALYSIS_THREADS_GROUPS_H
#define ANALYSIS_THREADS_GROUPS_H

#include "analysis/threads/threads.h"
#include "snapshot/columns/dominators.h"

typedef struct ranked_thread {
    const thread_record *thread;
    uint64_t retained_bytes;
    size_t group; /* a position */
} ranked_thread;

/* Threads whose names differ only in numbers, and that are in the same state and the same place. */
typedef struct thread_group {
    const thread_record *largest;
    uint64_t threads;
    uint64_t retained_bytes;
    uint64_t differing_numbers; /* as names.h has them */
} thread_group;

/* Both largest first, but for the one that ran out of memory, which comes before all. */
typedef struct thread_ranking {
    ARRAY(ranked_thread) threads;
    ARRAY(thread_group) groups;
} thread_ranking;

/* Of those whose names match the pattern, which may be null. False if memory is short. Free it either way. */
bool threads_rank(thread_ranking *ranking, const thread_census *census, const dominator_tree *tree,
                  const char *pattern);
void thread_ranking_free(thread_ranking *ranking);

#endif
