/* Keeps the program's threads from giving out ids while a pause does. Open, it lets any number in. */
#ifndef AGENT_CALLS_COUNTING_GATE_H
#define AGENT_CALLS_COUNTING_GATE_H

#include <stdbool.h>

/* It waits while the gate is closed. False, with no need to leave, if tracing is off. */
bool gate_enter(void);
void gate_leave(void);

void gate_open(void);

/* Both wait for those inside. A debugger may have suspended one, so the first opens again now and then, and
 * in the end gives up. */
bool gate_close(void);
void gate_turn_off(void);

#endif
