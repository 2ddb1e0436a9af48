#include "agent/engines/direct/snapshot/handover.h"

#include "agent/engines/direct/hotspot/oop_storage.h"
#include "agent/engines/direct/hotspot/still_heap.h"

enum { MOST_TRIES = 4, LEAST_SPARES = 1024, BYTES_PER_SPARE = 32 };

typedef struct handover {
    header_ids *ids;
    tagged_refs *refs;
    address store;
    size_t movable; /* so many references at the start of the list */
    void (*work)(struct handover *self);
} handover;

static walk_verdict work_once(void *context, const walk_root *root, walk_object *object) {
    (void)root, (void)object;
    handover *self = context;
    if (self->work) self->work(self);
    self->work = NULL;
    return WALK_ABORT;
}

static walk_verdict refuse_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)context, (void)reference, (void)object;
    return WALK_ABORT;
}

static bool work_in_pause(handover *self, void (*work)(handover *self), attempt *current) {
    self->work = work;
    return walk_still_heap(&self->ids->setup->layout.spot, self->ids->known->vm, &current->meter,
                           &(bool){false}, &(walk_visitor){self, work_once, .reference = refuse_reference},
                           current->error);
}

static void point_spare_at(void *refs, address object) {
    tagged_refs_use_spare(refs, object);
}

static void read_store(handover *self) {
    oop_storage_visit(self->store, point_spare_at, self->refs);
}

/* The first pause only counts. */
static bool point_spares_at_tagged(handover *self, attempt *current) {
    const jvm *vm = self->ids->known->vm;
    for (size_t tries = 0, spares = 0; tries < MOST_TRIES && spares <= current->spare_bytes / BYTES_PER_SPARE;
         tries++) {
        if (!tagged_refs_prepare(self->refs, vm, spares)) break;
        if (!work_in_pause(self, read_store, current)) return false;
        size_t wanted = atomic_load(&self->refs->spares_wanted);
        if (wanted <= spares) return true;
        spares = LEAST_SPARES + wanted + wanted / 8;
    }
    return fail_memory(current->error);
}

/* The store has the tags of all agents. The class Class must be among ours, or it was misread. */
static bool keep_own(handover *self, attempt *current) {
    const knowledge *known = self->ids->known;
    tagged_refs *refs = self->refs;
    bool has_class_class = false;
    for (size_t i = 0; i < atomic_load(&refs->spares_wanted); i++) {
        jlong tag = 0;
        JVMTI(known->vm, GetTag, refs->spares.items[i], &tag);
        uint64_t id_word = identity_word(&known->ids, (uint64_t)tag);
        if (id_word == 0) continue;
        if (!array_push(&refs->all, (tagged_ref){refs->spares.items[i], (uint64_t)tag}))
            return fail_memory(current->error);
        refs->spares.items[i] = NULL;
        has_class_class |= (uint64_t)tag == known->classes.class_class_tag;
        sighting seen = identity_see(&known->ids, &id_word);
        id_history_adopt(&self->ids->history, id_word_id(id_word), seen);
    }
    return has_class_class || fail_direct(current->error, DIRECT_UNKNOWN_LAYOUT);
}

bool handover_list_tags(header_ids *ids, tagged_refs *refs, attempt *current) {
    const jvm *vm = ids->known->vm;
    handover self = {ids, refs, .store = oop_storage_find(vm, "JVMTI Tag Weak OopStorage")};
    bool ok = (self.store != 0 || fail_direct(current->error, DIRECT_UNKNOWN_LAYOUT)) &&
              point_spares_at_tagged(&self, current) && keep_own(&self, current);
    tagged_refs_drop_spares(refs, vm);
    return ok;
}

/* In order of id, so that their short ids make few ranges. */
static int by_id(const void *left, const void *right) {
    return COMPARE(id_word_id(((const tagged_ref *)left)->tag), id_word_id(((const tagged_ref *)right)->tag));
}

/* Classes and loaders keep their tags. */
static void put_movable_first(handover *self) {
    const jvm *vm = self->ids->known->vm;
    jclass loader_class = jvm_find_class(vm, "java/lang/ClassLoader");
    tagged_ref *all = self->refs->all.items;
    for (size_t i = 0; loader_class && i < self->refs->all.count; i++) {
        jobject object = all[i].tag & TAG_IS_SLOT ? NULL : JNI(vm, NewLocalRef, all[i].handle);
        if (object && !JNI(vm, IsInstanceOf, object, loader_class)) {
            tagged_ref movable = all[i];
            all[i] = all[self->movable];
            all[self->movable++] = movable;
        }
        jvm_release(vm, object);
    }
    jvm_release(vm, loader_class);
    qsort(all, self->movable, sizeof *all, by_id);
}

/* A reference whose id is in the header is left with no tag. */
static void bind_ids(handover *self) {
    const hotspot *spot = &self->ids->setup->layout.spot;
    for (tagged_ref *each = self->refs->all.items; each < self->refs->all.items + self->movable; each++) {
        address object = *handle_slot(each->handle);
        uint64_t *header = object ? header_of(spot, object) : NULL;
        if (!header || header_ids_bind(self->ids, header, id_word_id(each->tag)) ||
            header_ids_in(self->ids, *header) != 0)
            each->tag = 0;
    }
}

void handover_free_tags(header_ids *ids, tagged_refs *refs, attempt *current) {
    const jvm *vm = ids->known->vm;
    handover self = {.ids = ids, .refs = refs};
    put_movable_first(&self);
    if (side_table_reserve(&ids->setup->registered->table, self.movable))
        work_in_pause(&self, bind_ids, current);
    header_ids_publish(ids);
    size_t kept = 0;
    for (size_t i = 0; i < refs->all.count; i++) {
        tagged_ref each = refs->all.items[i];
        if (each.tag == 0) {
            JVMTI(vm, SetTag, each.handle, 0);
            JNI(vm, DeleteWeakGlobalRef, each.handle);
            continue;
        }
        /* A pause looks for a tag only on an object that has a hash. */
        if (i < self.movable) JVMTI(vm, GetObjectHashCode, each.handle, &(jint){0});
        refs->all.items[kept++] = each;
    }
    refs->all.count = kept;
}
