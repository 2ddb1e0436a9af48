/* A dump's roots and threads. They wait until after the walk, when the JVM can be asked for names. */
#ifndef AGENT_JVM_ROOTS_H
#define AGENT_JVM_ROOTS_H

#include "agent/jvm/stacks.h"
#include "base/containers/id_set.h"

typedef struct found_root {
    hl_root described;
    jmethodID method;
} found_root;

/* Zeroed to begin with. */
typedef struct root_list {
    ARRAY(found_root) roots;
    id_set rooted_classes;
    stack_list stacks;
} root_list;

/* False if memory is short. The second does nothing for a class that has a root. */
bool roots_add(root_list *list, found_root root, bool is_class);
bool roots_add_boot_class(root_list *list, hl_id object);

/* Call it while a listing holds the classes, so that none is unloaded under it. */
bool roots_name_methods(root_list *list, class_table *classes, hl_error *error);

bool roots_deliver(const root_list *list, const hub *listeners);
void roots_free(root_list *list);

/* Its name, unless the JVM no longer knows it. */
bool thread_deliver(const jvm *vm, jthread thread, hl_id id, const hub *listeners);

#endif
