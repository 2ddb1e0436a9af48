/* The totals behind BufferPoolMXBean, read from static fields. No class is loaded or initialised for them,
 * and no Java code runs. */
#ifndef AGENT_JVM_BUFFER_POOLS_H
#define AGENT_JVM_BUFFER_POOLS_H

#include "agent/jvm/jvm.h"

#include <heaplapse/events.h>

enum { POOL_FIELDS = 7 };

/* Zeroed to begin with. */
typedef struct buffer_pools {
    struct {
        jweak owner; /* a strong reference would be a root in every dump */
        jfieldID id;
    } fields[POOL_FIELDS];
} buffer_pools;

/* For each class of the boot loader, once it is prepared. */
void buffer_pools_learn(buffer_pools *pools, const jvm *vm, jclass type, const char *name);
void buffer_pools_free(buffer_pools *pools, const jvm *vm);

/* Adds to the figures of buffers. */
void buffer_pools_read(const buffer_pools *pools, const jvm *vm, hl_resources *figures);

#endif
