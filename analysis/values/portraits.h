/* Objects as a debugger shows them: "a string", 42, RED, Point{x=1, y=2}. */
#ifndef ANALYSIS_PORTRAITS_H
#define ANALYSIS_PORTRAITS_H

#include "snapshot/columns/value_table.h"

/* How much of a string or an array: enough for a list, or all that was recorded. */
enum { BRIEF_PORTRAIT = 80, FULL_PORTRAIT = HL_MAX_ARRAY_ELEMENTS };

typedef struct portraits {
    const graph *heap;
    const value_table *values;
    buffer text;
} portraits;

static inline portraits portraits_of(const value_table *values) {
    return (portraits){values->heap, values, {0}};
}

void portraits_free(portraits *set);

/* It lasts until the next call. "" if there is nothing to show but the class. */
const char *portrait_of(portraits *set, uint32_t node, uint32_t most_chars);

/* Only of a text, a number, a constant, a date or the like, and a text is without its quotes. Null for
 * anything else. */
const char *plain_value_of(portraits *set, uint32_t node);

bool is_box_class(const hl_class *type);

/* Sets the bits, for value_table_open_chosen, of all that the node's portrait needs. */
void portrait_choose(uint64_t *chosen, const graph *heap, uint32_t node);

/* Calls `tell` with each primitive field of an instance, or each primitive static of a class. */
void portraits_list_fields(portraits *set, uint32_t node,
                           void (*tell)(void *context, const hl_field *field, const char *value),
                           void *context);

#endif
