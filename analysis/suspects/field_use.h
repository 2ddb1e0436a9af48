/* The shortest path to a structure may run through a field that points to it only now and then, as a reader's
 * does. The structure would then change its path from file to file. */
#ifndef ANALYSIS_SUSPECTS_FIELD_USE_H
#define ANALYSIS_SUSPECTS_FIELD_USE_H

#include "analysis/routes/hop.h"

/* Zeroed to begin with. Fields go by their keys. */
typedef struct field_use {
    id_map files; /* a field -> a bit for each file in which any object has it set */
    uint64_t all_files;
    bool postpones; /* intermittent fields are to lead only to what nothing else holds */
} field_use;

/* It is the same in every file, and 0 for a step along no field. */
uint64_t field_key(const hop *step);

bool field_use_add(field_use *use, const graph *heap, size_t file, hl_error *error);

/* It is null in every object of some file. */
static inline bool field_is_intermittent(const field_use *use, uint64_t key) {
    return key != 0 && id_map_get(&use->files, key) != use->all_files;
}

/* A bit for each edge, set for those fields. Null on failure; free it with bulk_free. */
uint64_t *field_use_intermittent_edges(const field_use *use, const graph *heap, hl_error *error);

void field_use_free(field_use *use);

#endif
