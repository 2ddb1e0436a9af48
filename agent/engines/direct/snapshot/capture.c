#include "agent/engines/direct/snapshot/capture.h"

#include "agent/engines/direct/hotspot/still_heap.h"
#include "agent/engines/direct/snapshot/entry_queue.h"
#include "agent/engines/direct/snapshot/value_copy.h"
#include "agent/jvm/escape_barrier.h"
#include "base/text/quantity.h"

#include <stdio.h>

/* A full collection keeps the address and the header of each object that has a hash
 * (gc/shared/preservedMarks.hpp). */
enum { PRESERVED_HEADER_BYTES = 16 };

enum { MOST_TABLE_BYTES_MADE_IN_PAUSE = 16 << 20 };

static const hotspot *spot_of(const capture *shot) {
    return &shot->setup->layout.spot;
}

static bool run_out(capture *shot) {
    pause_give_up(&shot->current->meter, GAVE_UP_EXHAUSTED);
    return false;
}

static bool list_dependents(capture *shot) {
    const class_table *classes = &shot->known->classes;
    const tagged_refs *refs = shot->refs;
    id_map positions = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < refs->all.count; i++)
        ok = id_map_put(&positions, identity_id(classes->ids, refs->all.items[i].tag), i + 1);
    for (size_t i = 0; ok && i < classes->loaded.count; i++) {
        const hl_class *type = &classes->loaded.items[i]->described;
        uint64_t own = id_map_get(&positions, type->object);
        uint64_t loader = type->loader ? id_map_get(&positions, type->loader) : 0;
        if (own == 0 || (type->loader != 0 && loader == 0) || !class_lives_as_long_as_loader(type)) continue;
        ok = array_push(&shot->dependents, (dependent){refs->all.items[own - 1].handle,
                                                       loader ? refs->all.items[loader - 1].handle : NULL});
    }
    id_map_free(&positions);
    return ok;
}

/* Whether it added any. */
static bool add_dependents(capture *shot) {
    size_t kept = 0;
    for (size_t i = 0; i < shot->dependents.count; i++) {
        dependent each = shot->dependents.items[i];
        if (!each.loader || heap_map_has(&shot->marks.map, *handle_slot(each.loader))) {
            marking_add(&shot->marks, *handle_slot(each.type));
        } else {
            shot->dependents.items[kept++] = each;
        }
    }
    bool has_added = kept < shot->dependents.count;
    shot->dependents.count = kept;
    return has_added;
}

static uint64_t bytes_needed(const capture *shot) {
    const snapshot *copy = &shot->copy;
    return heap_map_bytes(shot->current->heap.used) + copy->size +
           copy->objects * (sizeof(hl_id) + PRESERVED_HEADER_BYTES) +
           entry_queue_bytes(copy->foreign / shot->workers->size) * shot->workers->size +
           side_table_growth_bytes(&shot->setup->registered->table, copy->foreign);
}

static bool has_headroom(capture *shot, uint64_t needed) {
    const snapshot *copy = &shot->copy;
    if (needed <= shot->current->spare_bytes) return true;
    char need[160];
    snprintf(need, sizeof need,
             "a copy of %s objects' pointers, and their headers in a full collection (%s in all),",
             grouped_text(copy->objects).text, size_text(needed).text);
    return attempt_lacks_memory(shot->current, shot->known->options, need);
}

static bool locate_samples(capture *shot) {
    sample_list *samples = &shot->known->allocations.samples;
    sampler_take_waiting(samples);
    for (size_t i = 0; i < samples->count; i++) {
        if (!array_push(&shot->sampled, *handle_slot(samples->items[i]->object))) return false;
    }
    return true;
}

/* For an object that the JVM is about to hash, which would send it to the side table. */
static void stamp_early(capture *shot, address object) {
    uint64_t *header = header_of(spot_of(shot), object);
    if (header_state_of(spot_of(shot), *header) == HEADER_BLANK) header_ids_give(shot->ids, header);
}

static capture_outcome stamp_and_copy(capture *shot) {
    registry *registered = shot->setup->registered;
    snapshot_measure(&shot->copy, &shot->marks.map);
    uint64_t wanted = shot->copy.blank + shot->copy.foreign;
    uint64_t needed = bytes_needed(shot);
    if (!has_headroom(shot, needed)) return CAPTURE_FAILED;
    /* No full collection needs its room while the listeners work. */
    uint64_t unused = shot->current->spare_bytes - needed + shot->copy.objects * PRESERVED_HEADER_BYTES;
    if (unused < atomic_load(shot->current->listeners_room))
        atomic_store(shot->current->listeners_room, unused);
    if (wanted > short_ids_left(&registered->short_ids)) return CAPTURE_NEEDS_SHORT_IDS;
    if (side_table_growth_bytes(&registered->table, shot->copy.foreign) > MOST_TABLE_BYTES_MADE_IN_PAUSE)
        return CAPTURE_NEEDS_TABLE;
    short_id_ranges fresh = {0};
    bool ok = header_ids_allot(shot->ids, wanted, &fresh) &&
              snapshot_take(&shot->copy, &shot->marks, shot->refs, registered, &fresh) &&
              locate_samples(shot);
    array_free(&fresh);
    if (!ok) {
        run_out(shot);
        return CAPTURE_FAILED;
    }
    if (atomic_load(&shot->refs->spares_wanted) > shot->refs->spares.count) return CAPTURE_NEEDS_SPARES;
    return !shot->known->options->values || values_copy(shot, shot->current->spare_bytes - needed)
               ? CAPTURE_DONE
               : CAPTURE_FAILED;
}

/* Only the JVM can tell the frames of a parked virtual thread apart, and it visits only what it finds in a
 * field itself. So the next such thread is put in a field of the one that the JVM is visiting, until the JVM
 * reports that field a moment later (iterate_over_object in prims/jvmtiTagMap.cpp). The field must be null:
 * G1 scans its root regions even during a pause (gc/g1/g1ConcurrentMarkThread.cpp), and may see one pointer
 * more, but never one less. */
static bool plant(capture *shot, address thread) {
    const proven_layout *layout = &shot->setup->layout;
    for (uint32_t i = layout->thread_field_count; i-- > 0;) {
        shot->planted_at = shot->visited + layout->thread_fields[i];
        if (read_reference(&layout->spot, shot->planted_at) != 0) continue;
        shot->planted = thread;
        shot->planted_count++;
        write_reference(&layout->spot, shot->planted_at, thread);
        return true;
    }
    return false;
}

static void uproot(capture *shot) {
    write_reference(spot_of(shot), shot->planted_at, 0);
    shot->visited = shot->planted;
    shot->planted = 0;
}

/* The JVM takes some 20 microseconds for a stack, so after the first ones it gets only those that we cannot
 * read. 0 if none is left. */
static address next_thread_for_jvm(capture *shot) {
    enum { THREADS_WITH_DEPTHS = 1000 };
    for (;;) {
        address thread = marking_take_virtual_thread(&shot->marks);
        if (thread == 0 || shot->planted_count < THREADS_WITH_DEPTHS ||
            !chunk_reader_read(&shot->chunks, thread))
            return thread;
        for (size_t i = 0; i < shot->chunks.references.count; i++)
            marking_add_link(&shot->marks,
                             (link_found){thread, shot->chunks.references.items[i], 0, HL_POINTER_LOCAL});
        shot->has_read_chunks = true;
        if (!pause_may_go_on(&shot->current->meter)) return 0;
    }
}

/* Goes as far as it can without the JVM. */
static walk_verdict advance(capture *shot) {
    address thread = next_thread_for_jvm(shot);
    for (bool has_more = true; thread == 0 && has_more;) {
        shot->has_read_chunks = false;
        if (!marking_spread(&shot->marks)) {
            run_out(shot);
            return WALK_ABORT;
        }
        thread = next_thread_for_jvm(shot);
        has_more = thread != 0 || shot->has_read_chunks || add_dependents(shot);
    }
    if (thread != 0) return plant(shot, thread) ? WALK_PASS : WALK_ABORT;
    shot->is_over = true;
    if (shot->own_thread != 0) marking_set_reached(&shot->marks, shot->own_thread, false);
    shot->outcome = stamp_and_copy(shot);
    return WALK_ABORT;
}

/* 0 if the walk must end. */
static address address_of(capture *shot, const walk_object *object) {
    if (shot->is_over || !pause_may_go_on(&shot->current->meter)) return 0;
    if (!shot->has_begun && !tagged_refs_locate(shot->refs)) return run_out(shot);
    shot->has_begun = true;
    address place = reported_object(object->tag_place);
    if (is_in_heap(spot_of(shot), place) && (uint64_t)object->tag_place[-1] == object->size) {
        if (hashes_what_it_reports(spot_of(shot))) stamp_early(shot, place);
        return place;
    }
    shot->is_over = shot->current->is_hopeless = true;
    return fail_direct(shot->current->error, DIRECT_UNKNOWN_LAYOUT);
}

/* Locals follow a root for their thread: HL_ROOT_THREAD, or HL_ROOT_OTHER for a mounted virtual thread. Those
 * of a parked one come as the JVM begins to visit it. */
static bool add_root(capture *shot, const walk_root *root, address object) {
    captured_root found = {.object = object, .reported = *root};
    if (root->kind != HL_ROOT_STACK_LOCAL && root->kind != HL_ROOT_JNI_LOCAL) {
        shot->last_root = object;
        shot->last_root_is_thread = root->kind == HL_ROOT_THREAD;
        if (shot->last_root_is_thread) found.spare = tagged_refs_use_spare(shot->refs, object);
    } else if (shot->visited == 0 && shot->last_root_is_thread) {
        found.thread = shot->last_root;
    } else {
        address thread = shot->visited ? shot->visited : shot->last_root;
        marking_add_link(&shot->marks, (link_found){thread, object, root->depth, HL_POINTER_LOCAL});
        stacks_note_virtual(&shot->current->roots.stacks, (virtual_frame){thread, root->depth, root->method});
        return true;
    }
    marking_add(&shot->marks, object);
    return array_push(&shot->roots, found) || run_out(shot);
}

/* The JVM enters no root but the agent's own thread, so its visit to that one means that the roots are done.
 */
static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    capture *shot = context;
    address place = address_of(shot, object);
    if (place == 0) return WALK_ABORT;
    if (object->tag == TAG_OWN_THREAD) {
        shot->own_thread = place;
        marking_set_reached(&shot->marks, place, true);
        return root->kind == HL_ROOT_THREAD ? WALK_ENTER : WALK_PASS;
    }
    if (root->thread_tag == TAG_OWN_THREAD) return WALK_PASS;
    if (!add_root(shot, root, place)) return WALK_ABORT;
    return is_last_root(&shot->own_roots, shot->setup->layout.own_root_store, root, place) ? advance(shot)
                                                                                           : WALK_PASS;
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    capture *shot = context;
    address place = address_of(shot, object);
    if (shot->planted != 0 && (place == 0 || place == shot->planted)) {
        uproot(shot);
        return place == 0 ? WALK_ABORT : WALK_ENTER;
    }
    if (place == 0) return WALK_ABORT;
    if (reference->kind != WALK_TO_CLASS) return WALK_PASS;
    if (shot->visited == 0) shot->visited = shot->own_thread;
    return advance(shot);
}

capture_outcome capture_take(capture *shot, uint64_t expected_bytes, bool *use_follow) {
    attempt *current = shot->current;
    shot->marks = (marking){.layout = &shot->setup->layout,
                            .refs = shot->refs,
                            .buffers = &shot->known->buffers.layout,
                            .workers = shot->workers,
                            .meter = &current->meter};
    chunk_reader_open(&shot->chunks, spot_of(shot), shot->known->vm);
    if (!marking_open(&shot->marks, current->heap.used) || !snapshot_prepare(&shot->copy, expected_bytes) ||
        !list_dependents(shot)) {
        run_out(shot);
        return CAPTURE_FAILED;
    }
    walk_visitor visitor = {shot, on_root, on_reference,
                            .materialises = current->frames <= FRAMES_WORTH_THE_BARRIER};
    if (!walk_still_heap(spot_of(shot), shot->known->vm, &current->meter, use_follow, &visitor,
                         current->error))
        return CAPTURE_FAILED;
    if (shot->outcome == CAPTURE_FAILED) fail_direct(current->error, DIRECT_UNKNOWN_LAYOUT);
    return shot->outcome;
}

void capture_free(capture *shot) {
    marking_free(&shot->marks);
    chunk_reader_free(&shot->chunks);
    snapshot_free(&shot->copy);
    snapshot_free(&shot->values);
    array_free(&shot->roots);
    array_free(&shot->sampled);
    array_free(&shot->dependents);
}
