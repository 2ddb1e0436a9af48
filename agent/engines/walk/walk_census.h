/* Counts the reachable objects with a walk that tags none. */
#ifndef AGENT_ENGINES_WALK_WALK_CENSUS_H
#define AGENT_ENGINES_WALK_WALK_CENSUS_H

#include "agent/jvm/walk.h"

/* The walk ends as soon as either is used up. */
typedef struct census_budget {
    uint64_t objects;
    uint64_t pointers;

    /* An object counts when it is visited, but the JVM hashes all elements of an array before that. With
     * this, an array that is longer than the objects left uses them up. */
    bool stops_at_long_array;
} census_budget;

/* Takes one pause, and takes what it meets off the budget. */
bool walk_census(const jvm *vm, pause_meter *meter, census_budget *left, hl_error *error);

#endif
