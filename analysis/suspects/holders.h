/* Divides all paths among the fields where objects accumulate. docs/reference/verdict.md gives the rule. */
#ifndef ANALYSIS_SUSPECTS_HOLDERS_H
#define ANALYSIS_SUSPECTS_HOLDERS_H

#include "analysis/suspects/path_census.h"

typedef struct holder_count {
    path_count held; /* its structures, with all that their entries bring */
    uint64_t entries;
    uint64_t loaders;
    uint64_t classes;
    uint64_t threads;
    uint64_t own_array_bytes; /* of arrays of references that are structures by themselves */
} holder_count;

typedef struct division {
    const path_census *census;
    uint32_t *holders;    /* by path: the number of the name that it counts for */
    bool *accumulates;    /* by path: it begins a structure of that holder's */
    holder_count *counts; /* by holder, and then by dump */
} division;

/* What a holder with fewer bytes in the last dump has counts for the one above it. Free it either way. */
bool division_make(division *made, const path_census *census, uint64_t least_bytes, hl_error *error);
void division_free(division *made);

/* At each dump, a holder's objects of this class that lie as those on the path do: under the same field, and
 * at the end of the same step. A list that is reached from both ends has them on two paths. */
series division_instances(const division *made, uint32_t path, const hl_class *type);

static inline size_t division_holder_count(const division *made) {
    return made->census->holders.copies.count;
}

static inline const holder_count *division_count(const division *made, uint32_t holder, size_t dump) {
    return &made->counts[holder * made->census->dump_count + dump];
}

static inline const char *division_name(const division *made, uint32_t holder) {
    return made->census->holders.copies.items[holder - 1];
}

#endif
