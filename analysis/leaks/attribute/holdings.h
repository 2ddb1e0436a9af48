/* Divides the routes that change among holdings. A *structure* is a field with the collection, array, chain
 * or tree that it leads to. A *holding* is a structure that changes by itself, with all that its entries
 * bring. */
#ifndef ANALYSIS_LEAKS_ATTRIBUTE_HOLDINGS_H
#define ANALYSIS_LEAKS_ATTRIBUTE_HOLDINGS_H

#include "analysis/leaks/measure/survey.h"

/* By route. */
enum {
    ROLE_CHANGES = 1,   /* it or one below it */
    ROLE_LINK = 2,      /* its objects make a structure longer: nodes, pages, roots and a loader's classes */
    ROLE_IN_CYCLE = 4,  /* it is one of the routes that a tree goes round */
    ROLE_STRUCTURE = 8, /* it is of its holding's own structure, and not below an entry */
    ROLE_MOVED_IN = 16  /* its structure fills with old objects that nothing replaces where they were */
};

typedef struct holding {
    uint32_t head;       /* the route that begins its structure; other classes in that field have its slot */
    uint32_t leader;     /* its own position, or that of one that it is a part of */
    series of[MEASURES]; /* POINTERS and ELEMENTS are those of its structure alone */
    series links;
    series entry_objects; /* on routes that gain or lose objects, and so without arrays that are replaced */
    series entry_bytes;
    double gained; /* objects on the highest such routes */
    double loaders_gained;
    bool is_moved_in;
    bool grows_in_old_owners; /* and not only because new owners bring theirs */
} holding;

typedef struct holding_list {
    const survey *taken;
    ARRAY(holding) all; /* the first stands for what does not change */
    uint32_t *of_route;
    uint8_t *roles;
} holding_list;

/* It corrects the survey for objects that have moved. Free the list either way. */
bool holdings_find(holding_list *found, survey *taken, hl_error *error);
void holdings_free(holding_list *found);

uint32_t holding_leader(const holding_list *found, uint32_t position);

/* Makes two that are parts of one structure one, under the larger. */
void holdings_join(holding_list *found, uint32_t one, uint32_t other);

/* How full its structure is: its links, or its arrays' elements if those gained more. Each is counted as it
 * was at the time, whoever holds the contents now. */
const series *holding_fill(const holding *each, const points *at);

/* Its bytes in the heap and outside. */
series holding_size(const holding *each);

/* The route of the nearest field at or above this one that is not inside a collection, and whose object was
 * not replaced over the range. */
uint32_t holder_of(const survey *taken, uint32_t number);

/* A library's field is not one that the user can fix, so a field of the program's above it takes the
 * blame. */
uint32_t blamed_for(const survey *taken, uint32_t holder);

#endif
