/* Reads an object's id from its header while the program runs. No pause may be changing the registry. */
#ifndef AGENT_ENGINES_DIRECT_IDS_HEADER_READER_H
#define AGENT_ENGINES_DIRECT_IDS_HEADER_READER_H

#include "agent/engines/direct/ids/registry.h"
#include "agent/jvm/jvm.h"

/* Zeroed to begin with. */
typedef struct header_reader {
    jweak unsafe;
    jmethodID get_long;
    int memory_fd;
} header_reader;

bool header_reader_open(header_reader *self, const jvm *vm, hl_error *error);
void header_reader_close(header_reader *self, const jvm *vm);

/* On any thread, for an object that has a hash. 0 if it has no id there. HL_FOLDED if that cannot be told,
 * perhaps with the thread's stack overflow pending. */
hl_id header_reader_id(const header_reader *self, const direct_setup *setup, const jvm *vm, jobject object);

#endif
