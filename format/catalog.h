/* The classes, methods and frames that a reader has met so far. A zeroed catalog is empty. */
#ifndef FORMAT_CATALOG_H
#define FORMAT_CATALOG_H

#include "base/containers/array.h"
#include "base/text/error.h"

#include <heaplapse/events.h>

typedef struct catalog {
    ARRAY(hl_class *) classes; /* by number - 1 */
    ARRAY(hl_method *) methods;
    ARRAY(hl_frame *) frames;
    ARRAY(hl_call_class *) call_classes;
    ARRAY(hl_call_method *) call_methods;
    ARRAY(void *) allocations;
    size_t bytes;
    bool is_reread; /* another file of the recording defines them all again */
} catalog;

/* Zeroed memory that lasts as long as the catalog; null and an error past the limit. */
void *catalog_allocate(catalog *known, size_t size, hl_error *error);

/* Counts an allocation against the limit without making it. */
bool catalog_charge(catalog *known, size_t size, hl_error *error);
void catalog_free(catalog *known);

/* Null for 0 and for a number that is not defined. */
static inline const hl_class *catalog_class(const catalog *known, uint64_t number) {
    return number - 1 < known->classes.count ? known->classes.items[number - 1] : NULL;
}

static inline const hl_method *catalog_method(const catalog *known, uint64_t number) {
    return number - 1 < known->methods.count ? known->methods.items[number - 1] : NULL;
}

static inline uint32_t call_class_number(const hl_call_class *type) {
    return type ? type->number : 0;
}

static inline uint32_t class_number(const hl_class *type) {
    return type ? type->number : 0;
}

#endif
