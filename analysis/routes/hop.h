/* One step of a path, and paths as text. */
#ifndef ANALYSIS_HOP_H
#define ANALYSIS_HOP_H

#include "base/containers/buffer.h"
#include "snapshot/columns/path_tree.h"

typedef enum hop_start { FROM_OBJECT, FROM_ROOT, FROM_SETTLED_CLASS } hop_start;

typedef struct hop {
    hop_start start;
    hl_root_kind root_kind;
    const hl_method *method; /* of a local's frame, or null */

    const hl_class *owner; /* the type of the object that points; for a class's own pointers, that class */
    const hl_class *declarer;
    const hl_field *field;
    hl_pointer_kind kind;
    uint32_t index;

    const hl_class *target;
    const hl_class *mirrored; /* what the target stands for, if it is a class */
    bool is_repeated;         /* any number of times */
} hop;

typedef ARRAY(hop) hop_list;

hop hop_along(const graph *heap, graph_pointer pointer);

/* The same without the graph. */
hop hop_between(const source *recording, const hl_object *from, const hl_object *to, hl_pointer_kind kind,
                uint32_t index);

/* From a parent and an edge, as a path_tree has them. */
hop hop_by(const graph *heap, uint32_t node, uint32_t parent, uint32_t edge);

/* The last step of the node's path. */
hop hop_into(const graph *heap, const path_tree *tree, uint32_t node);

typedef enum hop_style {
    HOP_FULL,  /* java.util.HashMap.table, java.lang.Object[*] */
    HOP_EXACT, /* with an element's index */
    HOP_SHORT  /* without packages */
} hop_style;

void hop_put(buffer *out, const hop *step, hop_style style);
void hop_put_target(buffer *out, const hop *step, hop_style style);

/* Whether the step lies inside a collection or an array. */
bool hop_is_internal(const hop *step, const class_fact *facts);

/* The step that leads to the collection which a node is in, or else to the node. It must have a path. */
hop hop_holding(const graph *heap, const path_tree *tree, const class_fact *facts, uint32_t node);

/* Cache.entries -> HashMap[*] -> Session */
void hops_put_folded(buffer *out, const hop *steps, size_t count, const class_fact *facts);

#endif
