/* Finds the structures among the routes that change, and tells which of them change by themselves. */
#ifndef ANALYSIS_LEAKS_ATTRIBUTE_STRUCTURES_H
#define ANALYSIS_LEAKS_ATTRIBUTE_STRUCTURES_H

#include "analysis/leaks/measure/survey.h"

typedef struct structure {
    uint32_t parent; /* the route of its owners */
    bool begins_with_link;
    bool is_content; /* of a collection, so that its number is that collection's affair */
    series heads;
    series links;
    series elements;
    series bytes;
    double young;        /* its objects that were born in the range */
    double young_of_old; /* those of them that an older owner holds */

    /* For the caller. */
    uint32_t holding;
    bool is_holding;
} structure;

typedef struct structure_list {
    ARRAY(structure) all;
    uint32_t *of_route;
} structure_list;

/* It also gives the routes their roles, all but ROLE_STRUCTURE. Free the list either way. */
bool structures_find(structure_list *found, const survey *taken, uint8_t *roles, hl_error *error);
void structures_free(structure_list *found);

bool structures_count_young(structure_list *found, const survey *taken, const uint8_t *roles,
                            hl_error *error);

/* After that. */
bool structure_grows_in_old_owners(const structure *each, const survey *taken);

/* False if its change comes from there being more or fewer of its owners. */
bool structure_changes_by_itself(const structure *each, const survey *taken);

const series *fill_of(const series *links, const series *elements, const points *at);

#endif
