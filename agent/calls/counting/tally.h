/* Distinct call frames with their counts. A zeroed tally is empty. */
#ifndef AGENT_CALLS_COUNTING_TALLY_H
#define AGENT_CALLS_COUNTING_TALLY_H

#include <heaplapse/events.h>

#include <stdatomic.h>

/* With the numbers of names.h. All zero for no caller. */
typedef struct call_side {
    hl_id object;
    uint32_t type;
    uint32_t method;
} call_side;

typedef struct tally_row {
    call_side caller;
    call_side callee;
    uint64_t constructs : 1;
    uint64_t count : 63; /* 0 in an empty slot */
} tally_row;

typedef struct tally {
    tally_row *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} tally;

/* A new row that names an object takes one of `*room`, and once that is used up the objects are left out.
 * False if memory is short. */
bool tally_add(tally *self, tally_row row, atomic_int_fast64_t *room);
void tally_free(tally *self);

#endif
