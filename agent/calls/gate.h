/* Keeps the program's threads from giving out ids while a pause does. Open, it lets any number in. */
#ifndef AGENT_GATE_H
#define AGENT_GATE_H

#include <stdbool.h>

/* It waits while the gate is closed. False, with no need to leave, if tracing is off. */
bool gate_enter(void);
void gate_leave(void);

void gate_open(void);

/* Each waits for those inside: the first only so long, since a debugger may have suspended one. */
void gate_close(void);
void gate_turn_off(void);

#endif
