/* Reads the references in a parked virtual thread's stack as the collector does, which is many times faster
 * than the JVM's walk but does not tell which frame holds each. What it finds holds for one pause. */
#ifndef AGENT_ENGINES_DIRECT_STACKS_STACK_CHUNKS_H
#define AGENT_ENGINES_DIRECT_STACKS_STACK_CHUNKS_H

#include "agent/engines/direct/hotspot/layout.h"
#include "agent/engines/direct/stacks/oop_maps.h"

typedef struct chunk_reader {
    const hotspot *spot;
    oop_maps maps;

    /* The offsets of fields are each learnt from the first object that has the field. */
    uint32_t continuation_at, tail_at;
    uint32_t parent_at, size_at, sp_at, bottom_at, flags_at, stack_at;

    ARRAY(address) references; /* of the thread last read */
} chunk_reader;

void chunk_reader_open(chunk_reader *reader, const hotspot *spot, const jvm *vm);
void chunk_reader_free(chunk_reader *reader);

/* False if only the JVM can read this stack, as when it has interpreted frames that no collection has met. */
bool chunk_reader_read(chunk_reader *reader, address virtual_thread);

#endif
