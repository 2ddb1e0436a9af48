#include "agent/engines/direct/snapshot/delivery.h"

#include "agent/engines/direct/snapshot/resolution.h"
#include "agent/engines/direct/snapshot/value_copy.h"
#include "agent/engines/heap_slices.h"

enum { POINTER_BATCH = 64 };

/* Finding a target's id misses the cache twice, so pointers wait in batches while those places are fetched.
 */
typedef struct pointer_batch {
    const resolution *known;
    size_t count;
    hl_pointer pointers[POINTER_BATCH]; /* `to` is an address until the batch is delivered */
} pointer_batch;

static uint64_t size_of(const snapshot_reader *reader) {
    return shape_size(&reader->shot->setup->layout.spot, reader->form, reader->extent);
}

static bool list_roots(const resolution *known) {
    const capture *shot = known->shot;
    for (const captured_root *each = shot->roots.items; each < shot->roots.items + shot->roots.count;
         each++) {
        found_root root = {{resolved_id(known, each->object), each->reported.kind,
                            resolved_id(known, each->thread), each->reported.depth, NULL},
                           each->reported.method};
        if (!roots_add(&shot->current->roots, root, id_map_get(&known->tags, each->object) & TAG_IS_SLOT))
            return fail_memory(shot->current->error);
    }
    return true;
}

static bool name_holders(const resolution *known, const findings *found) {
    for (const link_found *each = found->links.items; each < found->links.items + found->links.count;
         each++) {
        if (each->kind == HL_POINTER_STATIC &&
            !classes_named_or_stand_in(&known->shot->known->classes, id_map_get(&known->tags, each->from),
                                       known->shot->current->error))
            return false;
    }
    return true;
}

typedef bool thread_visitor(const capture *shot, jthread thread, hl_id id);

static bool visit_threads(const resolution *known, thread_visitor *visit) {
    const capture *shot = known->shot;
    const jvm *vm = shot->known->vm;
    bool ok = true;
    for (const captured_root *each = shot->roots.items; ok && each < shot->roots.items + shot->roots.count;
         each++) {
        jthread thread = each->reported.kind == HL_ROOT_THREAD
                             ? JNI(vm, NewLocalRef, shot->refs->spares.items[each->spare])
                             : NULL;
        ok = !thread || visit(shot, thread, resolved_id(known, each->object));
        jvm_release(vm, thread);
    }
    return ok;
}

static bool take_stack(const capture *shot, jthread thread, hl_id id) {
    return stacks_take(&shot->current->roots.stacks, &shot->known->classes, thread, id, shot->current->error);
}

static bool deliver_thread(const capture *shot, jthread thread, hl_id id) {
    return thread_deliver(shot->known->vm, thread, id, shot->known->listeners);
}

/* The pause knew the virtual threads only by their addresses. */
static bool take_stacks(const resolution *known) {
    attempt *current = known->shot->current;
    stack_list *stacks = &current->roots.stacks;
    for (size_t i = 0; i < stacks->virtual_frames.count; i++)
        stacks->virtual_frames.items[i].thread = resolved_id(known, stacks->virtual_frames.items[i].thread);
    return visit_threads(known, take_stack) &&
           stacks_take_virtual(stacks, &known->shot->known->classes, current->error);
}

/* Names the classes that were loaded or prepared since the last listing. */
static bool name_classes(resolution *known) {
    knowledge *recording = known->shot->known;
    attempt *current = known->shot->current;
    class_listing listing;
    bool ok = classes_list(&recording->classes, &listing, current->error) && take_stacks(known) &&
              roots_name_methods(&current->roots, &recording->classes, current->error);
    classes_release_listing(&recording->classes, &listing);
    for (size_t i = 0; ok && i < MAX_WORKERS; i++) ok = name_holders(known, &known->shot->marks.found[i]);
    return ok && resolution_find_types(known) && classes_publish(&recording->classes, recording->listeners);
}

static bool deliver_objects(const resolution *known, id_history *history) {
    capture *shot = known->shot;
    const hub *listeners = shot->known->listeners;
    const hl_id *id = known->ids;
    for (snapshot_reader reader = {.shot = shot}; snapshot_next(&reader); id++) {
        sighting seen = id_history_note(history, *id);
        if (seen == SEEN_ALREADY)
            return fail(shot->current->error, HL_UNSUPPORTED,
                        "two objects have the same id; set engine to tags");
        hl_object object = {*id, size_of(&reader), &known->types.items[reader.head.shape]->described,
                            seen == SEEN_RETURNED};
        shot->live_bytes += object.size;
        if (!is_still_wanted(&shot->current->meter) ||
            !(seen == SEEN_NEW ? hub_new_obj(listeners, &object) : hub_surv_obj(listeners, &object)))
            return false;
    }
    return true;
}

static bool deliver_batch(pointer_batch *batch) {
    const resolution *known = batch->known;
    const heap_map *map = &known->shot->marks.map;
    const hl_id *targets[POINTER_BATCH];
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        address target = batch->pointers[i].to;
        targets[i] = heap_map_has(map, target) ? &known->ids[heap_map_position(map, target)] : NULL;
        __builtin_prefetch(targets[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!targets[i]) continue;
        batch->pointers[i].to = *targets[i];
        if (!hub_ptr(known->shot->known->listeners, &batch->pointers[i])) return false;
    }
    batch->count = 0;
    return is_still_wanted(&known->shot->current->meter);
}

static bool deliver_pointers(const resolution *known) {
    const hotspot *spot = &known->shot->setup->layout.spot;
    pointer_batch batch = {.known = known};
    const hl_id *id = known->ids;
    for (snapshot_reader reader = {.shot = known->shot}; snapshot_next(&reader); id++) {
        const class_record *holder = known->types.items[reader.head.shape];
        hl_pointer_kind kind =
            reader.form->kind == SHAPE_REFERENCE_ARRAY ? HL_POINTER_ELEMENT : HL_POINTER_FIELD;
        for (uint32_t i = 0; i < reference_count(reader.form, reader.extent); i++) {
            address target = read_reference(spot, reader.references + (address)i * spot->reference_bytes);
            if (target == 0) continue;
            uint32_t index = kind == HL_POINTER_FIELD ? reader.form->fields[i].index : i;
            batch.pointers[batch.count++] = (hl_pointer){
                *id, target, kind, class_strength_of(holder, kind, index), index, &holder->described, NULL};
            if (batch.count == POINTER_BATCH && !deliver_batch(&batch)) return false;
        }
    }
    return deliver_batch(&batch);
}

typedef struct name_index {
    const resolution *known;
    id_map name_of;     /* a class's id -> its name */
    id_map by_name;     /* (loader, name) -> a class's id */
    id_map loader_refs; /* id -> handle */
    id_set asked;       /* loaders' ids + 1 */
} name_index;

#define EACH_FINDINGS(found, shot)                                                                   \
    for (const findings *(found) = (shot)->marks.found; (found) < (shot)->marks.found + MAX_WORKERS; \
         (found)++)

static class_record *record_at(const resolution *known, address mirror_object) {
    return classes_find(&known->shot->known->classes, id_map_get(&known->tags, mirror_object));
}

static bool deliver_link(const resolution *known, const link_found *each) {
    const knowledge *recording = known->shot->known;
    hl_pointer pointer = {.from = resolved_id(known, each->from),
                          .to = resolved_id(known, each->to),
                          .kind = each->kind,
                          .index = each->index};
    const class_record *holder = NULL;
    if (each->kind == HL_POINTER_FIELD)
        holder = classes_find(&recording->classes, recording->classes.class_class_tag);
    if (each->kind == HL_POINTER_STATIC) holder = record_at(known, each->from);
    if (holder) pointer.holder = &holder->described;
    return pointer.from == 0 || pointer.to == 0 || hub_ptr(recording->listeners, &pointer);
}

/* A loader that reflection makes for its accessors looks up names in its parent (classfile/javaClasses.cpp).
 */
static jobject deciding_loader(const name_index *index, const hl_class *type) {
    const jvm *vm = index->known->shot->known->vm;
    jweak handle = memory_at(id_map_get(&index->loader_refs, type->loader));
    jobject loader = handle ? JNI(vm, NewLocalRef, handle) : NULL;
    if (!loader || strcmp(type->loader_class->name, "jdk.internal.reflect.DelegatingClassLoader") != 0)
        return loader;
    jclass loader_class = JNI(vm, GetObjectClass, loader);
    jfieldID field = JNI(vm, GetFieldID, loader_class, "parent", "Ljava/lang/ClassLoader;");
    jobject parent = jvm_threw(vm) ? NULL : JNI(vm, GetObjectField, loader, field);
    jvm_release(vm, loader_class);
    jvm_release(vm, loader);
    return parent;
}

/* Indexes the classes that this one's loader knows by name. False if memory is short. */
static bool ask_loader(name_index *index, const hl_class *type) {
    if (!id_set_add(&index->asked, type->loader + 1)) return true;
    const knowledge *recording = index->known->shot->known;
    const jvm *vm = recording->vm;
    jobject loader = type->loader ? deciding_loader(index, type) : NULL;
    class_listing listing = {0};
    JVMTI(vm, GetClassLoaderClasses, loader, &listing.count, &listing.classes);
    bool ok = true;
    for (jint i = 0; ok && i < listing.count; i++) {
        jlong tag = 0;
        JVMTI(vm, GetTag, listing.classes[i], &tag);
        hl_id id = identity_id(&recording->ids, (uint64_t)tag);
        address name = id ? id_map_get(&index->name_of, id) : 0;
        ok = name == 0 || id_map_put(&index->by_name, pair_key(type->loader, name), id);
    }
    classes_release_listing(&recording->classes, &listing);
    jvm_release(vm, loader);
    return ok;
}

static bool index_names(name_index *index) {
    const capture *shot = index->known->shot;
    for (size_t i = 0; i < shot->refs->all.count; i++) {
        const tagged_ref *each = &shot->refs->all.items[i];
        if (!(each->tag & TAG_IS_SLOT) &&
            !id_map_put(&index->loader_refs, id_word_id(each->tag), (address)each->handle))
            return false;
    }
    EACH_FINDINGS(found, shot) {
        for (const class_name *each = found->names.items; each < found->names.items + found->names.count;
             each++) {
            if (each->index == 0 &&
                !id_map_put(&index->name_of, resolved_id(index->known, each->mirror), each->name))
                return false;
        }
    }
    return true;
}

static bool deliver_named_constant(name_index *index, const class_name *constant) {
    const capture *shot = index->known->shot;
    const class_record *owner = constant->index ? record_at(index->known, constant->mirror) : NULL;
    if (!owner) return true;
    if (!ask_loader(index, &owner->described)) return fail_memory(shot->current->error);
    hl_pointer pointer = {.from = owner->described.object,
                          .to =
                              id_map_get(&index->by_name, pair_key(owner->described.loader, constant->name)),
                          .kind = HL_POINTER_CONSTANT,
                          .index = constant->index};
    return pointer.to == 0 || hub_ptr(shot->known->listeners, &pointer);
}

static bool deliver_findings(const resolution *known) {
    name_index index = {.known = known};
    bool ok = index_names(&index) || fail_memory(known->shot->current->error);
    EACH_FINDINGS(found, known->shot) {
        for (size_t i = 0; ok && i < found->links.count; i++)
            ok = deliver_link(known, &found->links.items[i]);
        for (size_t i = 0; ok && i < found->names.count; i++)
            ok = deliver_named_constant(&index, &found->names.items[i]);
    }
    id_map_free(&index.name_of);
    id_map_free(&index.by_name);
    id_map_free(&index.loader_refs);
    id_set_free(&index.asked);
    return ok;
}

/* The pointers that are in no record: those of classes, loaders and virtual threads' stacks. It also adds a
 * root for each boot class that the JVM gave none. */
static bool deliver_class_pointers(const resolution *known, id_history *history) {
    const knowledge *recording = known->shot->known;
    attempt *current = known->shot->current;
    bool ok = deliver_findings(known);
    for (size_t i = 0; ok && i < recording->classes.loaded.count; i++) {
        const hl_class *type = &recording->classes.loaded.items[i]->described;
        if (!class_lives_as_long_as_loader(type) || !id_set_has(&history->current, type->object)) continue;
        if (type->loader == 0) {
            ok = roots_add_boot_class(&current->roots, type->object) || fail_memory(current->error);
        } else if (id_set_has(&history->current, type->loader)) {
            ok = hub_ptr(
                recording->listeners,
                &(hl_pointer){.from = type->loader, .to = type->object, .kind = HL_POINTER_DEFINED_CLASS});
        }
    }
    return ok;
}

static bool deliver_allocations(const resolution *known) {
    knowledge *recording = known->shot->known;
    for (size_t i = 0; i < known->shot->sampled.count; i++) {
        hl_id id = resolved_id(known, known->shot->sampled.items[i]);
        if (id != 0 && !allocation_deliver(&recording->allocations, recording->allocations.samples.items[i],
                                           id, recording->listeners))
            return false;
    }
    return true;
}

static void list_buffers(const resolution *known) {
    buffer_census *census = &known->shot->known->buffers;
    if (!census->classes[WRITABLE_BUFFER]) return;
    EACH_FINDINGS(found, known->shot) {
        for (size_t i = 0; i < found->buffers.count; i++) {
            found_buffer each = found->buffers.items[i];
            each.object = resolved_id(known, each.object);
            if (each.object != 0) buffers_add(census, each);
        }
    }
}

static bool deliver_addresses(const resolution *known) {
    const hub *listeners = known->shot->known->listeners;
    hl_address items[HL_MAX_ADDRESSES];
    hl_addresses batch = {0, items};
    const hl_id *id = known->ids;
    for (snapshot_reader reader = {.shot = known->shot}; snapshot_next(&reader); id++) {
        items[batch.count++] = (hl_address){*id, reader.object};
        if (batch.count < HL_MAX_ADDRESSES) continue;
        if (!hub_addresses(listeners, &batch)) return false;
        batch.count = 0;
    }
    return batch.count == 0 || hub_addresses(listeners, &batch);
}

static bool deliver_slices(const resolution *known, id_history *history, const engine *way) {
    const capture *shot = known->shot;
    heap_slicer slicer;
    bool ok = heap_slicer_open(&slicer, way, shot->current) || fail_memory(shot->current->error);
    const hl_id *id = known->ids;
    for (snapshot_reader reader = {.shot = shot}; ok && snapshot_next(&reader); id++) {
        recognition object = {*id, id_history_of(history, *id) == SEEN_NEW, reader.object};
        heap_slicer_add(&slicer, known->types.items[reader.head.shape]->kind, size_of(&reader), object);
    }
    ok = ok && heap_slicer_deliver(&slicer, shot->known->listeners);
    heap_slicer_free(&slicer);
    return ok;
}

bool snapshot_deliver(capture *shot, id_history *history, const engine *way) {
    const recording_options *options = shot->known->options;
    resolution known = {.shot = shot};
    bool ok = resolution_find_ids(&known) && list_roots(&known) && name_classes(&known) &&
              deliver_objects(&known, history) && deliver_pointers(&known) &&
              deliver_class_pointers(&known, history) &&
              roots_deliver(&shot->current->roots, shot->known->listeners) &&
              visit_threads(&known, deliver_thread) && deliver_allocations(&known) &&
              (!options->values || values_deliver(&known));
    if (ok) list_buffers(&known);
    /* A full scan gives the slices itself, with the garbage in them. */
    if (ok && options->addresses)
        ok =
            deliver_addresses(&known) && (options->scan == SCAN_FULL || deliver_slices(&known, history, way));
    shot->current->figures.values[FIGURE_TAGGED] = known.tagged;
    shot->current->figures.values[FIGURE_IN_SIDE_TABLE] = shot->copy.in_table;
    resolution_free(&known);
    return ok;
}
