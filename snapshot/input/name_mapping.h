/* A mapping file of ProGuard or R8, which gives an obfuscated program its names back. */
#ifndef SNAPSHOT_INPUT_NAME_MAPPING_H
#define SNAPSHOT_INPUT_NAME_MAPPING_H

#include "format/catalog.h"
#include "snapshot/cache/hash.h"

typedef struct name_mapping name_mapping;

/* Null on failure. The file may be packed. */
name_mapping *name_mapping_read(const char *path, hl_error *error);
void name_mapping_free(name_mapping *mapping); /* accepts null */

/* NO_HASH for null. */
hash128 name_mapping_hash(const name_mapping *mapping);

/* Renames classes, fields, methods and frames. The mapping must last as long as the catalog. */
bool name_mapping_apply(const name_mapping *mapping, catalog *known, hl_error *error);

/* Whether a class got this name, the very pointer, from the mapping. */
bool name_mapping_gave(const name_mapping *mapping, const char *name);

/* The line in the source, for a method that has been renamed. The mapping may be null. */
uint32_t name_mapping_line(const name_mapping *mapping, const hl_method *method, uint32_t line);

#endif
