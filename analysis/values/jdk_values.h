/* The JDK's classes whose fields only encode a value: dates, large numbers, UUIDs and buffers. */
#ifndef ANALYSIS_VALUES_JDK_VALUES_H
#define ANALYSIS_VALUES_JDK_VALUES_H

#include "snapshot/columns/value_table.h"

/* False, with nothing put, for an object of any other class. Instants are in UTC. */
bool jdk_value_put(buffer *out, const value_table *values, uint32_t node, uint32_t most_chars);

#endif
