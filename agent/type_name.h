#ifndef AGENT_TYPE_NAME_H
#define AGENT_TYPE_NAME_H

#include "base/buffer.h"

/* Appends a JVM signature such as [Ljava/lang/String; as Java source spells it, in valid UTF-8.
 * Returns whether it names a hidden class, whose address and lambda counter it leaves out. */
bool type_name_put(buffer *out, const char *signature);

#endif
