#ifndef AGENT_JVM_START_TIME_H
#define AGENT_JVM_START_TIME_H

#include <stdint.h>

/* When the JVM's uptime was zero, in Unix ms and to some 10 ms, or 0 if it is not known. */
uint64_t jvm_start_ms(void);

#endif
