/* A page of a collection's or an array's contents. */
#ifndef QUERY_ANSWERS_CONTENTS_H
#define QUERY_ANSWERS_CONTENTS_H

#include "analysis/values/portraits.h"
#include "query/answers/parts.h"

extern const shape contents_shape;

typedef struct page {
    uint64_t offset;
    uint64_t top;
} page;

/* As `contents`, in place of any that the answer has. It adds nothing for an object that has none. `values`
 * may be null. */
bool put_contents(json_t *answer, const graph *heap, portraits *values, uint32_t node, page wanted,
                  hl_error *error);

#endif
