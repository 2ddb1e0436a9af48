/* Finds the places where objects pile up: the highest slots whose number of objects keeps rising. */
#ifndef ANALYSIS_GROWTH_H
#define ANALYSIS_GROWTH_H

#include "analysis/leaks/survey.h"

typedef struct pile {
    uint32_t slot;   /* a route's slot */
    uint32_t route;  /* below it, to what best names the growth */
    uint32_t holder; /* the route of the field to blame */
    series entries;  /* in the slot */
    series objects;  /* in it and below it */
    series bytes;
    bool is_one_buffer; /* it grows by size and not by number */
    bool is_repeating;  /* that buffer is a list that gains the same objects again; they are its entries */
    size_t merged_into; /* its own position, or that of an earlier pile of the same leak */
} pile;

typedef struct pile_list {
    ARRAY(pile) piles;  /* fastest growing first */
    uint32_t *of_route; /* position + 1, or 0 */
} pile_list;

/* Free the list either way. */
bool piles_find(pile_list *found, const survey *seen, hl_error *error);
void piles_free(pile_list *found);

#endif
