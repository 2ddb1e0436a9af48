/* A header has room for 31 bits, and an id is longer. So each object gets a *ticket*, a number that no other
 * object in the heap has, and this table gives the id of each ticket. Tickets and ids are both handed out in
 * order, so the table is a few runs. A ticket is used again only once a pass over the whole heap has missed
 * it. */
#ifndef AGENT_ENGINES_DIRECT_IDS_TICKETS_H
#define AGENT_ENGINES_DIRECT_IDS_TICKETS_H

#include "base/containers/id_set.h"

#include <heaplapse/events.h>

enum { LAST_TICKET = INT32_MAX };

typedef struct ticket_run {
    uint32_t first;
    uint32_t count;
    hl_id first_id;
} ticket_run;

/* In order of ticket. Zeroed to begin with. */
typedef ARRAY(ticket_run) ticket_runs;

uint64_t tickets_left(const ticket_runs *table);

/* Adds so many free tickets, for the ids from `first_id`, to the table and to `fresh`. That many must be
 * left. False if memory is short. */
bool tickets_allot(ticket_runs *table, uint64_t count, hl_id first_id, ticket_runs *fresh);

/* Frees all others. False if memory is short. */
bool tickets_keep(ticket_runs *table, id_set *kept);

/* 0 if it is free. `hint` is any run's position, and speeds up a series of near ones. */
hl_id ticket_search(const ticket_runs *table, uint32_t ticket, size_t *hint);

static inline hl_id ticket_id(const ticket_runs *table, uint32_t ticket, size_t *hint) {
    const ticket_run *run = *hint < table->count ? &table->items[*hint] : NULL;
    return run && ticket - run->first < run->count ? run->first_id + (ticket - run->first)
                                                   : ticket_search(table, ticket, hint);
}

/* Deals out fresh tickets. */
typedef struct ticket_roll {
    const ticket_run *run;
    uint32_t next;
} ticket_roll;

/* It starts after so many of them, which must be fewer than all. */
ticket_roll ticket_roll_from(const ticket_runs *fresh, uint64_t skipped);

static inline uint32_t ticket_take(ticket_roll *roll) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a stretch that wants a ticket has a roll
    if (roll->next - roll->run->first == roll->run->count) roll->next = (++roll->run)->first;
    return roll->next++;
}

/* A stamped object's identity hash is its ticket, shuffled one to one so that it looks random. 0 stays 0. */
static inline uint32_t ticket_to_hash(uint32_t bits) {
    bits = bits * UINT32_C(0x6d2b79f5) & INT32_MAX;
    bits ^= bits >> 16;
    bits = bits * UINT32_C(0x2c1b3c6d) & INT32_MAX;
    return bits ^ bits >> 16;
}

static inline uint32_t hash_to_ticket(uint32_t bits) {
    bits ^= bits >> 16;
    bits = bits * UINT32_C(0x64ea2d65) & INT32_MAX;
    bits ^= bits >> 16;
    return bits * UINT32_C(0x5c58aa5d) & INT32_MAX;
}

#endif
