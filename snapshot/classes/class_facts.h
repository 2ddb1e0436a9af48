/* What a search for paths needs to know of each class, by class number. */
#ifndef SNAPSHOT_CLASSES_CLASS_FACTS_H
#define SNAPSHOT_CLASSES_CLASS_FACTS_H

#include "snapshot/classes/class_traits.h"
#include "snapshot/source/source.h"

typedef struct class_fact {
    uint32_t namesake; /* the first class with its name, so that copies in other loaders count as one */
    uint16_t traits;
    bool is_settled; /* its statics count as roots */
} class_fact;

/* Classes that are never unloaded are settled. So are those that were defined by `settled_by_dump`,
 * unless that is 0. Null on failure; free it with free. */
class_fact *class_facts_learn(const source *recording, uint32_t settled_by_dump, hl_error *error);

#endif
