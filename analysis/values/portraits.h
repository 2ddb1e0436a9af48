/* Objects as a debugger shows them: "a string", 42, RED, Point{x=1, y=2}. Say which are wanted, load, then
 * ask. */
#ifndef ANALYSIS_PORTRAITS_H
#define ANALYSIS_PORTRAITS_H

#include "analysis/values/value_table.h"

/* How much of a string or an array: enough for a list, or all that was recorded. */
enum { BRIEF_PORTRAIT = 80, FULL_PORTRAIT = HL_MAX_ARRAY_ELEMENTS };

typedef struct portraits {
    const graph *heap;
    bool *is_wanted;
    value_table values;
    buffer text;
} portraits;

/* The graph needs its labels. Free it either way. */
bool portraits_open(portraits *set, const graph *heap, hl_error *error);
void portraits_want(portraits *set, uint32_t node);
bool portraits_load(portraits *set, hl_error *error);
void portraits_free(portraits *set);

/* It lasts until the next call. "" if there is nothing to show but the class. */
const char *portrait_of(portraits *set, uint32_t node, uint32_t most_chars);

/* Calls `tell` with each primitive field of an instance, or each primitive static of a class. */
void portraits_list_fields(portraits *set, uint32_t node,
                           void (*tell)(void *context, const hl_field *field, const char *value),
                           void *context);

#endif
