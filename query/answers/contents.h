/* A page of a collection's or an array's contents. */
#ifndef QUERY_ANSWERS_CONTENTS_H
#define QUERY_ANSWERS_CONTENTS_H

#include "analysis/values/portraits.h"
#include "query/answers/parts.h"
#include "snapshot/columns/dominators.h"

extern const shape contents_shape;
extern const shape item_part_shape;

typedef struct page {
    uint64_t offset;
    uint64_t top;
} page;

static inline bool page_holds(page wanted, uint64_t position) {
    return position >= wanted.offset && position - wanted.offset < wanted.top;
}

/* An object with what it retains and the start of its value, or null for node 0. Here and below, `values` may
 * be null. */
void put_item_part(json_t *object, const char *key, const dominator_tree *tree, portraits *values,
                   uint32_t node);

/* As `contents`, in place of any that the answer has. It adds nothing for an object that has none. */
bool put_contents(json_t *answer, const dominator_tree *tree, portraits *values, uint32_t node, page wanted,
                  hl_error *error);

#endif
