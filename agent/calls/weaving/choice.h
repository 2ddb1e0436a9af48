/* Which classes are traced, and the messages about what is not. Any thread may call these. */
#ifndef AGENT_CALLS_WEAVING_CHOICE_H
#define AGENT_CALLS_WEAVING_CHOICE_H

#include <stdbool.h>
#include <stdint.h>

/* "" chooses none. */
void choice_set(const char *patterns);

/* Names are as in Java source. */
bool is_chosen(const char *name);
bool is_chosen_by_name(const char *name);

/* `owner` is the class's number, and `obstacle` is static. The second also stops choosing the class. */
void report_skipped(uint32_t owner, const char *owner_name, const char *method, const char *descriptor,
                    const char *obstacle);
void leave_alone(uint32_t type, const char *name, const char *obstacle);

#endif
