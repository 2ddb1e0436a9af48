/* Counts the reachable objects with a walk that tags none. */
#ifndef AGENT_ENGINES_WALK_WALK_CENSUS_H
#define AGENT_ENGINES_WALK_WALK_CENSUS_H

#include "agent/jvm/walk.h"

/* The walk ends as soon as either is used up. */
typedef struct census_budget {
    uint64_t objects;
    uint64_t pointers;
} census_budget;

/* Takes one pause, and takes what it meets off the budget. */
bool walk_census(const jvm *vm, pause_meter *meter, census_budget *left, hl_error *error);

#endif
