/* An agent that leaves the direct engine's ledger as a very long recording would have. Its option is
 * `tickets=N`, to leave only so many, or `claims`, to leave millions of dead ones. */
#include "agent/engines/direct/ids/ledger.h"

enum { DEAD_CLAIMS = 4500000 };

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)vm, (void)reserved;
    bool wears_claims = strcmp(options, "claims") == 0;
    ledger *book = NULL;
    ticket_runs used = {0};
    uint64_t count =
        wears_claims ? DEAD_CLAIMS : LAST_TICKET - (uint64_t)strtol(strchr(options, '=') + 1, NULL, 10);
    if (ledger_open(&book) != DIRECT_FITS || !tickets_allot(&book->tickets, count, 1, &used) ||
        (wears_claims && !claims_reserve(&book->claims, count)))
        return JNI_ERR;
    book->last_id = count;
    for (uint32_t i = 1; wears_claims && i <= count; i++)
        book->claims.count += claims_add(&book->claims, ticket_to_hash(i), i);
    array_free(&used);
    return JNI_OK;
}
