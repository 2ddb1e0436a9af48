/* The shortest paths that avoid one object, the *goal*, to those that point to it. They are the dump's own
 * tree of paths, except below the goal; so only that part is searched again, backwards, and the cost does not
 * grow with the heap. */
#ifndef ANALYSIS_PATHS_DETOURS_H
#define ANALYSIS_PATHS_DETOURS_H

#include "snapshot/snapshot.h"

typedef struct detours {
    const graph *heap;
    const path_tree *tree;
    const referrer_table *referrers;
    uint32_t goal;
    uint32_t *lengths; /* by node, filled in as they are asked for */
    referrer *steps;   /* by node, for those below the goal */
} detours;

#define NO_DETOUR UINT32_MAX

/* Set the first four. Free it either way. */
bool detours_find(detours *self, hl_error *error);
void detours_free(detours *self);

/* For an object with a strong pointer to the goal: the count of objects on its path, or NO_DETOUR. */
uint32_t detour_length(const detours *self, uint32_t node);

/* The last step of the path to such an object or to one on its path, as a path_tree has it. */
referrer detour_step(const detours *self, uint32_t node);

#endif
