/* What the parts of the HPROF export share. Each part reports a failure through the output's error. */
#ifndef ANALYSIS_HPROF_PARTS_H
#define ANALYSIS_HPROF_PARTS_H

#include "hprof/output.h"
#include "snapshot/snapshot.h"

/* The stack trace of whatever has none. */
enum { EMPTY_TRACE = 1 };

#define NO_PLACE UINT32_MAX

typedef struct field_place {
    uint32_t offset; /* in an instance's record; NO_PLACE for a static */
    hl_primitive type;
} field_place;

/* In place of an index. */
#define LOCALS_FIELD UINT32_MAX

/* One that the class does not list, since the JVM has yet to prepare it; or a virtual thread's locals. */
typedef struct added_field {
    uint32_t index;
    field_place place;
} added_field;

typedef struct exported_class {
    hl_id address; /* 0 if it is left out */
    hl_primitive element_type;
    uint32_t instance_bytes;
    uint32_t lowest_index;
    uint32_t place_count;
    field_place *places;      /* by index - lowest_index; only if it has instances */
    ARRAY(added_field) added; /* after those that it declares */
} exported_class;

typedef struct hprof_exporter {
    hprof_output out;
    graph *heap; /* its roots are added to and sorted */
    const value_table *values;
    exported_class *classes; /* by number */
    hl_id object_class;
    hl_id object_array_class;
    id_map thread_serials;   /* from ids */
    ARRAY(hl_id) threads;    /* by serial number - 1 */
    ARRAY(uint32_t) frames;  /* by root: its place in its thread's trace */
    ARRAY(uint32_t) orphans; /* the targets of pointers that HPROF has no place for */
} hprof_exporter;

/* In the order of the file. */
void export_class_names(hprof_exporter *self);
void export_traces(hprof_exporter *self);
void export_classes(hprof_exporter *self);
void export_objects(hprof_exporter *self);
void export_roots(hprof_exporter *self);

/* Null if an instance of the class has no such field. */
const field_place *place_of(const exported_class *type, uint32_t index);

static inline void put_id(hprof_exporter *self, uint64_t id) {
    hprof_put(&self->out, id, HPROF_ID_BYTES);
}

static inline void begin_object(hprof_exporter *self, unsigned tag, hl_id id, uint64_t further_bytes) {
    hprof_begin(&self->out, tag, HPROF_ID_BYTES + 4 + further_bytes);
    put_id(self, id);
    hprof_put(&self->out, EMPTY_TRACE, 4);
}

static inline void require(hprof_exporter *self, bool has_memory) {
    if (!has_memory) (void)fail_memory(self->out.error);
}

#endif
