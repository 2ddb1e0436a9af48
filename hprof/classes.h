/* The classes of an HPROF file, numbered so that each comes after its superclass and its loader's class. */
#ifndef HPROF_CLASSES_H
#define HPROF_CLASSES_H

#include "format/catalog.h"
#include "hprof/index.h"
#include "hprof/layout.h"

typedef struct imported_class {
    hl_class described; /* its statics come first, and then its instances' fields */
    hprof_class dumped; /* zeroed for one that the file lacks */
    struct imported_class *super;
    const struct imported_class *next_with_fields; /* among its ancestors */
    hl_primitive *types;                           /* by field */
    field_census statics;
    field_census fields;
    uint32_t depth;
    hl_strength strength;
    const hl_field *referent;
    bool is_waiting;     /* for those that must come before it */
    uint64_t fields_end; /* in the layout last tried */
} imported_class;

typedef struct class_list {
    const hprof_index *index;
    catalog memory;
    ARRAY(imported_class *) numbered;
    id_map by_address;
    id_map text_places; /* a text's id -> position in the memory's allocations + 1 */
    size_t nameless_count;
    imported_class *class_class;
    imported_class *unknown;
    const imported_class *stack_chunk; /* or null */
    imported_class *filler;            /* null unless the JVM has a class for its fillers */
    imported_class *primitive_arrays[HL_LONG + 1];
} class_list;

/* Free it either way. */
bool class_list_build(class_list *classes, const hprof_index *index, hl_error *error);
void class_list_free(class_list *classes);

/* A copy in valid UTF-8 that lasts as long as the list. Null on failure. */
const char *class_list_keep_text(class_list *classes, uint64_t id, hl_error *error);

/* Null if the file has no class there. */
static inline imported_class *class_at(const class_list *classes, uint64_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds pointers
    return (imported_class *)(uintptr_t)id_map_get(&classes->by_address, address);
}

static inline const imported_class *class_of(const class_list *classes, const hprof_record *object) {
    if (object->tag == HPROF_CLASS) return classes->class_class;
    if (object->tag == HPROF_PRIMITIVE_ARRAY) return classes->primitive_arrays[object->type];
    const imported_class *type = class_at(classes, object->class_address);
    return type ? type : classes->unknown;
}

/* One of the boot loader's, or null. */
imported_class *boot_class_named(const class_list *classes, const char *name);

#endif
