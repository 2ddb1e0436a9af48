/* The sizes of an HPROF file's objects, which it does not give. */
#ifndef HPROF_SIZES_H
#define HPROF_SIZES_H

#include "hprof/classes.h"

/* Chooses the layout under which the most objects end just where the next begins, and lays the classes out
 * so. False if memory is short. */
bool sizes_learn(class_list *classes, heap_layout *learnt);

uint64_t size_of_object(const class_list *classes, const heap_layout *layout, const hprof_record *object);

#endif
