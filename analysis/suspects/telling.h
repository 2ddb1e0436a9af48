/* Tells some holders of a division as suspects, from the objects of the last dump. */
#ifndef ANALYSIS_SUSPECTS_TELLING_H
#define ANALYSIS_SUSPECTS_TELLING_H

#include "analysis/leaks/explain/suspect.h"
#include "analysis/suspects/holders.h"

enum { MOST_TOLD_HOLDERS = 250 };

typedef struct told_route {
    double weight; /* with the routes below it that are its holder's */
    uint32_t heaviest_child;
    uint8_t suspect;          /* a position + 1, or 0 */
    bool has_loaders;         /* several, at or below it */
    bool has_virtual_threads; /* several, on it or down its heaviest children */
    bool is_in_tree;   /* its objects lead back to a route at or above it, whose objects they multiply */
    bool is_structure; /* it lies between a suspect's holder and its entries */
} told_route;

/* Set the first group and zero the rest. */
typedef struct teller {
    counted_dump *dump;
    const division *divided;
    suspect_list *suspects; /* each with the number of its holder for `position` */
    string_store *texts;

    told_route *routes;
} teller;

/* Gives each its path, its holders, its retained bytes and the nodes of its examples. */
bool teller_find_objects(teller *self, hl_error *error);

/* Then its kind, its text and those of its examples. `values` is null to read only the few that it needs. */
bool teller_put_in_words(teller *self, const value_table *values, hl_error *error);

void teller_free(teller *self);

/* How many objects have the field that leads to its structure. */
uint64_t suspect_owners(const counted_dump *dump, const suspect *told);

#endif
