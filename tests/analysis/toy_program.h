/* Programs on a toy heap, made of parts whose growth is known. Part 3 is the class shop.Part3, and holds all
 * that it has in the static fields `first` and `second`. */
#ifndef TESTS_ANALYSIS_TOY_PROGRAM_H
#define TESTS_ANALYSIS_TOY_PROGRAM_H

#include "tests/analysis/toy_heap.h"

typedef enum part_kind {
    GROWING_LIST,
    GROWING_MAP,
    GROWING_DOUBLY_LINKED_LIST,
    GROWING_COPIED_TREE,
    GROWING_TWO_INDEXES,
    GROWING_CLEARED_REFERENCES,
    GROWING_NATIVE_BUFFERS,
    LEAKING_KINDS,
    CHURNING_MAP = LEAKING_KINDS,
    FULL_CACHE,
    CACHE_THAT_FILLS,
    REWRITTEN_TREE,
    MOVING_OBJECTS,
    WEAKLY_HELD_GARBAGE,
    REPLACED_NATIVE_BUFFERS,
    BALLAST,
    PART_KINDS
} part_kind;

enum { MOST_PARTS = 8 };

/* Rounds count from 1. Each ends with a dump. */
typedef struct toy_plan {
    uint64_t seed;
    size_t part_count;
    part_kind parts[MOST_PARTS];
    uint32_t rounds;
    uint64_t round_ms;
    const char *suffix;      /* of the names of the program's classes; may be null */
    uint32_t skipped_round;  /* has no dump */
    uint32_t repeated_round; /* has `repeats` more dumps, in quick succession */
    uint32_t repeats;
    uint32_t set_back_round;       /* from which the clock is an hour behind */
    const hl_resources *resources; /* one for each round, or null */
} toy_plan;

/* Up to three leaks among healthy parts, or none if it is healthy. */
toy_plan random_plan(uint64_t seed, bool is_healthy);

/* From the first dump to the last. */
typedef struct toy_growth {
    toy_weight of_part[MOST_PARTS];
} toy_growth;

toy_growth toy_record(const toy_plan *plan, const char *path);

/* For the message of a failure. */
const char *plan_text(const toy_plan *plan);

#endif
