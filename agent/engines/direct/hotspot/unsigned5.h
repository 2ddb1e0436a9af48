/* The numbers of HotSpot's compressed streams, from JDK 21 (utilities/unsigned5.hpp). */
#ifndef AGENT_ENGINES_DIRECT_HOTSPOT_UNSIGNED5_H
#define AGENT_ENGINES_DIRECT_HOTSPOT_UNSIGNED5_H

#include "agent/jvm/vm_structs.h"

/* A number has up to five bytes, each one more than its worth. A byte above 191 means that another follows.
 */
static inline uint32_t take_number(address *next) {
    enum { LAST_FINAL_BYTE = 191, BITS_A_BYTE = 6, MOST_BYTES = 5 };
    uint32_t sum = 0;
    for (int i = 0; i < MOST_BYTES; i++) {
        uint32_t byte = read_u8((*next)++);
        sum += (byte - 1) << (BITS_A_BYTE * i);
        if (byte <= LAST_FINAL_BYTE) break;
    }
    return sum;
}

#endif
