#ifndef FORMAT_EVENTS_TYPE_NAME_H
#define FORMAT_EVENTS_TYPE_NAME_H

#include "base/text/text.h"

#include <heaplapse/events.h>

/* Appends a JVM signature such as [Ljava/lang/String; as Java source spells it, in valid UTF-8.
 * Returns whether it names a hidden class, whose address and lambda counter it leaves out. */
bool type_name_put(buffer *out, const char *signature);

/* HL_STRONG unless it is one of the JDK's four kinds of Reference. */
hl_strength strength_named(const char *class_name);

/* Other hidden classes can be unloaded before their loader. */
static inline bool class_lives_as_long_as_loader(const hl_class *type) {
    return !(type->flags & HL_CLASS_HIDDEN) || text_ends_with(type->name, "$$Lambda");
}

#endif
