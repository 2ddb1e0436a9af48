/* A dump's roots and threads. They wait until after the walk, when the JVM can be asked for names. */
#ifndef AGENT_ROOTS_H
#define AGENT_ROOTS_H

#include "agent/classes.h"
#include "base/id_set.h"

typedef struct found_root {
    hl_root described;
    jmethodID method;
} found_root;

/* Zeroed to begin with. */
typedef struct root_list {
    ARRAY(found_root) roots;
    id_set rooted_classes;
} root_list;

/* False if memory is short. */
bool roots_add(root_list *list, found_root root, bool is_class);

/* Call it while a listing holds the classes, so that none is unloaded under it. */
bool roots_name_methods(root_list *list, class_table *classes, hl_error *error);

/* The roots, then the names of the threads that the walk reached. */
bool roots_deliver(const root_list *list, const class_table *classes, const hub *listeners, hl_error *error);
void roots_free(root_list *list);

#endif
