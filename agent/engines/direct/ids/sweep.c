#include "agent/engines/direct/ids/sweep.h"

#include "agent/jvm/walk.h"
#include "base/os/pages.h"

enum { TOLERATED_DEAD_ENTRIES = 1 << 22, TOLERATED_GARBAGE_BYTES = 32 << 20, MOST_MISSES = 8 };

/* The pause only lists hashes. Looking them up would miss the cache at each. */
typedef struct sweep {
    const direct_setup *setup;
    uint32_t *hashes;
    uint64_t hash_count;
    id_set *short_ids; /* null if they are not wanted */
} sweep;

static void note_object(void *context, const walk_object *object) {
    sweep *self = context;
    const hotspot *spot = &self->setup->layout.spot;
    const registry *registered = self->setup->registered;
    uint64_t header = *header_of(spot, reported_object(object->tag_place));
    header_state state = header_state_of(spot, header);
    if (state == HEADER_IN_TABLE && self->hash_count < registered->table.count)
        self->hashes[self->hash_count++] = header_hash(spot, header);
    if (state == HEADER_STAMPED && self->short_ids)
        id_set_add(self->short_ids, registry_short_id(registered, state, header_hash(spot, header)));
}

/* Entries go first, so that none is left with a free short id. */
static bool keep_present(const sweep *self, attempt *current) {
    registry *registered = self->setup->registered;
    side_table kept = {0};
    if (!side_table_select(&kept, &registered->table, self->hashes, self->hash_count))
        return fail_memory(current->error);
    for (uint64_t i = 0; self->short_ids && i < self->hash_count; i++)
        id_set_add(self->short_ids, side_table_short_id(&kept, self->hashes[i]));
    bool ok = ids_hold(&current->meter);
    if (ok) {
        side_table old = registered->table;
        registered->table = kept;
        kept = old;
        ok = !self->short_ids ||
             (!self->short_ids->failed && short_ids_keep(&registered->short_ids, self->short_ids)) ||
             fail_memory(current->error);
        ids_release(&current->meter);
    }
    side_table_free(&kept);
    return ok;
}

/* The JVM looks each object up among the tags of the environment that asks, unless that has none
 * (prims/jvmtiTagMapTable.cpp). This one is kept, since a disposed one lingers until the next collection. */
static jvm without_tags(const jvm *vm) {
    static jvmtiEnv *empty; /* only one dump is taken at a time */
    JavaVM *machine = NULL;
    if (!empty && (JNI(vm, GetJavaVM, &machine) != JNI_OK ||
                   (*machine)->GetEnv(machine, (void **)&empty, JVMTI_VERSION_1_2) != JNI_OK))
        empty = NULL;
    bool is_able = empty && (*empty)->AddCapabilities(empty, &(jvmtiCapabilities){.can_tag_objects = 1}) ==
                                JVMTI_ERROR_NONE;
    return (jvm){is_able ? empty : vm->ti, vm->jni};
}

static bool run(const header_ids *ids, attempt *current, id_set *short_ids) {
    const jvm vm = without_tags(ids->known->vm);
    size_t bytes = (ids->setup->registered->table.count + 1) * sizeof(uint32_t);
    sweep self = {ids->setup, pages_create(bytes, HUGE_PAGES), 0, short_ids};
    if (self.hashes) pages_touch(self.hashes, bytes);
    bool ok = (self.hashes || fail_memory(current->error)) &&
              scan_in_pause(&vm, &current->meter, note_object, &self, current->error) &&
              keep_present(&self, current);
    pages_free(self.hashes, bytes);
    return ok;
}

bool sweep_short_ids(header_ids *ids, attempt *current) {
    id_set present = {0};
    header_ids_drop_batch(ids);
    bool ok = run(ids, current, &present);
    id_set_free(&present);
    return ok;
}

/* The pass pays for garbage too, so for a while it waits for a dump that finds little. */
bool sweep_side_table(header_ids *ids, attempt *current, live_totals live, uint32_t *misses) {
    uint64_t tolerated = live.entries + ((uint64_t)TOLERATED_DEAD_ENTRIES << *misses);
    if (current->heap.used > live.bytes + live.bytes / 2 + TOLERATED_GARBAGE_BYTES) tolerated *= 3;
    if (ids->setup->registered->table.count < live.entries + tolerated || run(ids, current, NULL))
        return true;
    if (current->meter.reason != GAVE_UP_MAX_PAUSE) return false;
    current->meter.reason = GOING_ON;
    *misses += *misses < MOST_MISSES;
    return true;
}
