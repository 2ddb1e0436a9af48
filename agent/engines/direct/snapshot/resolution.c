#include "agent/engines/direct/snapshot/resolution.h"

#include "base/os/pages.h"

static size_t ids_bytes(const resolution *known) {
    return (known->shot->copy.objects + 1) * sizeof(hl_id);
}

/* One that has died since the pause still needs an id. 0 on failure. */
static uint64_t adopt(const capture *shot, const snapshot_reader *reader) {
    class_table *classes = &shot->known->classes;
    jobject object = JNI(classes->vm, NewLocalRef, shot->refs->spares.items[reader->head.key]);
    uint64_t tag = object ? classes_tag_object(classes, object, shot->current->error)
                          : identity_new_tag(classes->ids, reader->form->kind == SHAPE_MIRROR);
    jvm_release(classes->vm, object);
    return tag;
}

/* 0 on failure. */
static hl_id id_from_tag(resolution *known, const snapshot_reader *reader) {
    const capture *shot = known->shot;
    identities *ids = &shot->known->ids;
    uint64_t tag =
        reader->head.kind == KEY_SPARE ? adopt(shot, reader) : shot->refs->all.items[reader->head.key].tag;
    if (tag == 0 || !id_map_put(&known->tags, reader->object, tag)) return fail_memory(shot->current->error);
    known->tagged++;
    mirror *slot = identity_mirror(ids, tag);
    if (slot) identity_see(ids, &slot->id_word);
    return identity_id(ids, tag);
}

bool resolution_find_ids(resolution *known) {
    capture *shot = known->shot;
    const registry *registered = shot->setup->registered;
    known->ids = pages_create(ids_bytes(known), HUGE_PAGES);
    if (!known->ids) return fail_memory(shot->current->error);
    heap_map_number(&shot->marks.map);
    size_t hint = 0;
    hl_id *id = known->ids;
    for (snapshot_reader reader = {.shot = shot}; snapshot_next(&reader); id++) {
        header_state state = reader.head.kind == KEY_STAMPED ? HEADER_STAMPED : HEADER_IN_TABLE;
        *id = reader.head.kind >= KEY_TAGGED
                  ? id_from_tag(known, &reader)
                  : long_id_of(&registered->short_ids, registry_short_id(registered, state, reader.head.key),
                               &hint);
        if (*id == 0)
            return fail(shot->current->error, HL_UNSUPPORTED,
                        "an object's header has a stamp that is not ours; set engine to tags");
    }
    return true;
}

bool resolution_find_types(resolution *known) {
    const capture *shot = known->shot;
    const shape_table *table = &shot->marks.shapes;
    for (size_t i = 0; i < table->shapes.count; i++) {
        address type = table->shapes.items[i]->mirror;
        class_record *record = classes_named_or_stand_in(
            &shot->known->classes, type ? id_map_get(&known->tags, type) : 0, shot->current->error);
        if (!record || !array_push(&known->types, record)) return fail_memory(shot->current->error);
    }
    return true;
}

void resolution_free(resolution *known) {
    pages_free(known->ids, ids_bytes(known));
    id_map_free(&known->tags);
    array_free(&known->types);
}
