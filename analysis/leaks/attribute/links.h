/* The pointers of the last dump that lead from one holding into another. */
#ifndef ANALYSIS_LEAKS_ATTRIBUTE_LINKS_H
#define ANALYSIS_LEAKS_ATTRIBUTE_LINKS_H

#include "analysis/leaks/attribute/holdings.h"

typedef struct holding_link {
    uint32_t from;
    uint32_t to; /* for a weak one, 0 is a holding that does not change */
    bool is_weak;
    double count; /* of different objects pointed to. These are young, or for a weak one the references are */
} holding_link;

typedef struct link_list {
    ARRAY(holding_link) all; /* between leaders, in order */
    double *repeats; /* by holding, if it gained more pointers than objects: those to an object that it has
                        already */
} link_list;

/* It first joins the holdings that are parts of one chain or tree. Free the list either way. */
bool links_find(link_list *links, holding_list *found, hl_error *error);
void links_free(link_list *links);

/* Whether a structure gained far more pointers than its holding gained objects. */
bool gains_only_pointers(const holding *each, const points *at);

#endif
