/* Keeps copies of the strings that events only lend. A zeroed store is empty. */
#ifndef BASE_TEXT_STRING_STORE_H
#define BASE_TEXT_STRING_STORE_H

#include "base/containers/array.h"

typedef struct string_store {
    ARRAY(char *) copies;
} string_store;

/* Points *text at a copy. False if memory is short. */
bool string_store_keep(string_store *store, const char **text);
void string_store_free(string_store *store);

#endif
