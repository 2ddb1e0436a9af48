#include "base/text/string_store.h"

#include <string.h>

bool string_store_keep(string_store *store, const char **text) {
    char *copy = strdup(*text);
    if (!copy || !array_push(&store->copies, copy)) {
        free(copy);
        return false;
    }
    *text = copy;
    return true;
}

void string_store_free(string_store *store) {
    for (size_t i = 0; i < store->copies.count; i++) free(store->copies.items[i]);
    array_free(&store->copies);
}
