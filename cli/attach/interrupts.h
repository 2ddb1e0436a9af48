/* Puts off Ctrl-C and its kin while files of ours lie in the JVM's folders. */
#ifndef CLI_ATTACH_INTERRUPTS_H
#define CLI_ATTACH_INTERRUPTS_H

#include <stdbool.h>

void defer_interrupts(void);
bool is_interrupted(void);

/* One that has come meanwhile takes effect now. */
void allow_interrupts(void);

#endif
