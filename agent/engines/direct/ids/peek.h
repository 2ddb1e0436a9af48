/* Reads an object's id from its header while the program runs. No pause may be changing the ledger. */
#ifndef AGENT_ENGINES_DIRECT_IDS_PEEK_H
#define AGENT_ENGINES_DIRECT_IDS_PEEK_H

#include "agent/engines/direct/ids/ledger.h"
#include "agent/jvm/jvm.h"

/* Zeroed to begin with. */
typedef struct peephole {
    jweak unsafe;
    jmethodID get_long;
    int memory_fd;
} peephole;

bool peephole_open(peephole *self, const jvm *vm, hl_error *error);
void peephole_close(peephole *self, const jvm *vm);

/* On any thread, for an object that has a hash. 0 if it has no id there. HL_FOLDED if that cannot be told,
 * perhaps with the thread's stack overflow pending. */
hl_id peek_id(const peephole *self, const direct_permit *permit, const jvm *vm, jobject object);

#endif
