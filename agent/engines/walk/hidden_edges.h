/* The pointers that JVMTI's walks leave out: the instance fields of Class objects, and loader to class.
 *
 * They are read through JNI, and their targets held as local references for the next walk to enter. Classes
 * that can never be unloaded get theirs before the first walk. Any other gets them only once a walk has
 * reached it, so that a dead loader stays dead; what that uncovers takes a further, short walk. */
#ifndef AGENT_ENGINES_WALK_HIDDEN_EDGES_H
#define AGENT_ENGINES_WALK_HIDDEN_EDGES_H

#include "agent/engines/walk/pipeline.h"
#include "agent/jvm/roots.h"

typedef struct class_object_field {
    jfieldID id;
    uint32_t position;
    bool walk_reports_it; /* once the class is linked */
} class_object_field;

/* What holds for a whole recording. Zeroed to begin with. */
typedef struct hidden_layout {
    ARRAY(class_object_field) fields;
    ARRAY(jclass) primitive_classes;
    ARRAY(hl_id) lasting_loaders;
} hidden_layout;

/* One dump's. Set the first group and zero the rest. */
typedef struct hidden_edges {
    const hidden_layout *layout;
    class_table *classes;
    bool may_walk_again; /* otherwise, edges to objects not yet reached are dropped */

    id_set wanted;
    size_t wanted_count; /* that no walk has entered yet */
    id_set fields_read;
    id_set linked_to_loader;
    ARRAY(step) edges;
    ARRAY(hl_id) boot_classes;
} hidden_edges;

/* Keeps local references in the current frame. */
bool hidden_layout_learn(hidden_layout *layout, class_table *classes, hl_error *error);
void hidden_layout_free(hidden_layout *layout);

/* Adds the edges of every listed class that is known to be alive. Leaves local references in the current
 * frame. */
bool hidden_edges_gather(hidden_edges *found, const class_listing *listing, hl_error *error);

/* After the last walk. It also adds a root for each boot class that the JVM gave none. */
bool hidden_edges_deliver(const hidden_edges *found, root_list *roots, const hub *listeners, hl_error *error);
void hidden_edges_free(hidden_edges *found);

#endif
