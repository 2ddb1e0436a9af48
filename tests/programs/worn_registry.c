/* An agent that leaves the direct engine's registry as a very long recording would have. Its option is
 * `short_ids=N`, to leave only so many, `entries`, to leave millions of dead ones, or `version-1`, to leave
 * it as the first release began it. */
#include "agent/engines/direct/ids/registry.h"

enum { DEAD_ENTRIES = 4500000 };

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)vm, (void)reserved;
    bool wears_entries = strcmp(options, "entries") == 0;
    registry *registered = NULL;
    short_id_ranges used = {0};
    if (strcmp(options, "version-1") == 0) {
        if (registry_open(&registered) != DIRECT_FITS) return JNI_ERR;
        registered->version = 1;
        return JNI_OK;
    }
    uint64_t count =
        wears_entries ? DEAD_ENTRIES : LAST_SHORT_ID - (uint64_t)strtol(strchr(options, '=') + 1, NULL, 10);
    if (registry_open(&registered) != DIRECT_FITS ||
        !short_ids_allot(&registered->short_ids, count, 1, &used) ||
        (wears_entries && !side_table_reserve(&registered->table, count)))
        return JNI_ERR;
    registered->last_id = count;
    for (uint32_t i = 1; wears_entries && i <= count; i++)
        registered->table.count += side_table_add(&registered->table, short_id_to_hash(i, true), i);
    array_free(&used);
    return JNI_OK;
}
