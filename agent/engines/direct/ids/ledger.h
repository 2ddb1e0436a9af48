/* What the marks in a JVM's headers mean. They outlast a recording, and so does this. A later recording may
 * come from another copy of the agent, so it lies in a named mapping that any copy can find. */
#ifndef AGENT_ENGINES_DIRECT_IDS_LEDGER_H
#define AGENT_ENGINES_DIRECT_IDS_LEDGER_H

#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/proof.h"
#include "agent/engines/direct/ids/claims.h"
#include "agent/engines/direct/ids/tickets.h"

/* Raise it with any change to the members below, or to the meaning of a mark. */
enum { LEDGER_VERSION = 1 };

typedef struct ledger {
    uint64_t version;
    hl_id last_id; /* of any ticket */
    ticket_runs tickets;
    claims claims;
} ledger;

/* What must be settled before the engine may write to a header. */
typedef struct direct_permit {
    proven_layout layout;
    ledger *book;
} direct_permit;

/* Finds the ledger, or begins it. */
direct_verdict ledger_open(ledger **book);

/* 0 unless the header is stamped or claimed. */
static inline uint32_t ledger_ticket(const ledger *book, header_state state, uint32_t hash) {
    if (state == HEADER_STAMPED) return hash_to_ticket(hash);
    return state == HEADER_CLAIMED ? claims_ticket(&book->claims, hash) : 0;
}

/* During a pause. */
static inline uint32_t ledger_ticket_of(const ledger *book, const hotspot *spot, address object) {
    uint64_t header = *header_of(spot, object);
    return ledger_ticket(book, header_state_of(spot, header), header_hash(spot, header));
}

#endif
