#include "format/catalog.h"

enum { MAX_CATALOG_BYTES = 1 << 30, ALLOCATION_OVERHEAD = 32 };

bool catalog_charge(catalog *known, size_t size, hl_error *error) {
    known->bytes += size + ALLOCATION_OVERHEAD;
    return known->bytes <= MAX_CATALOG_BYTES ||
           fail(error, HL_OVER_LIMIT, "the file's classes and methods take more than the limit of 1 GiB");
}

void *catalog_allocate(catalog *known, size_t size, hl_error *error) {
    if (!catalog_charge(known, size, error)) return NULL;
    void *memory = calloc(1, size + 1);
    if (memory && array_push(&known->allocations, memory)) return memory;
    free(memory);
    (void)fail_memory(error);
    return NULL;
}

void catalog_free(catalog *known) {
    for (size_t i = 0; i < known->allocations.count; i++) free(known->allocations.items[i]);
    array_free(&known->allocations);
    array_free(&known->classes);
    array_free(&known->methods);
    array_free(&known->frames);
    array_free(&known->call_classes);
    array_free(&known->call_methods);
}
