/* Chooses, from the routes alone, the path and the holders by which a finding is told. */
#ifndef ANALYSIS_LEAKS_EXPLAIN_NAMING_H
#define ANALYSIS_LEAKS_EXPLAIN_NAMING_H

#include "analysis/leaks/explain/suspect.h"

typedef struct route_weight {
    double grown; /* on it, and below it in the same finding */
    bool has_new_loaders;
    uint32_t best_child;
    uint32_t suspect; /* a position + 1 in the list, or 0 */
    bool is_entry;    /* its objects are the suspect's instances */
    bool is_below_entry;
} route_weight;

typedef struct naming {
    const survey *taken;
    const holding_list *found;
    const finding *findings;
    route_weight *routes;
    uint32_t *tops; /* by finding: the route where its structure begins */
} naming;

/* Close it either way. */
bool naming_open(naming *names, const holding_list *found, const finding *findings, hl_error *error);
void naming_close(naming *names);

/* Down through collections to their elements, and on to a loader if loaders pile up there. */
uint32_t what_accumulates(const naming *names, uint32_t top);

/* With the first group of its members. */
suspect suspect_of(const naming *names, uint32_t position);

/* Gives them the second group, and marks their routes. */
bool suspects_name(suspect_list *suspects, naming *names, hl_error *error);

/* Whether a holder is one that comes and goes: a local, or a field that is not always set. */
bool is_fickle(const survey *taken, const hop *holder);

/* It passes over one that the suspect has already. False if memory is short. */
bool suspect_add_holder(suspect *leak, const hop *holder);

#endif
