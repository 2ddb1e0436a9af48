#include "agent/engines/direct/snapshot/snapshot_engine.h"

#include "agent/engines/direct/ids/sweep.h"
#include "agent/engines/direct/snapshot/delivery.h"
#include "agent/engines/direct/snapshot/handover.h"

/* The first pause needs a spare for each class of the shared archive, and for each hash that collides. */
enum { FIRST_SPARES = 8192, MOST_FIRST_SPARES = 1 << 16, LEAST_SPARES = 1024, MAX_PAUSES = 5 };

typedef struct snapshot_engine {
    engine base;
    header_ids ids;
    tagged_refs refs;
    worker_pool workers;
    bool use_follow;
    uint32_t missed_sweeps;

    /* As the last pause found them. */
    uint64_t snapshot_bytes;
    uint64_t new_entries;
    size_t spares_needed;
    live_totals live;
} snapshot_engine;

static bool prepare(engine *base, attempt *current) {
    const snapshot_engine *self = (snapshot_engine *)base;
    return heap_map_bytes(current->heap.used) <= current->spare_bytes ||
           attempt_lacks_memory(current, self->ids.known->options, "the mark bitmaps for this heap");
}

/* Among 2^31 hashes, n new ones collide about n^2 / 2^32 times, and n * m / 2^31 times with m old ones. */
static size_t spares_to_make(const snapshot_engine *self, const heap_usage *heap) {
    if (self->snapshot_bytes != 0) {
        uint64_t met = self->new_entries / 2 + self->ids.setup->registered->table.count;
        uint64_t needed = self->spares_needed + (self->new_entries * met >> 31);
        return LEAST_SPARES + needed + needed / 4;
    }
    uint64_t root_of_collisions = heap->used / 16 >> 16;
    uint64_t collisions = root_of_collisions * root_of_collisions;
    return FIRST_SPARES + (collisions < MOST_FIRST_SPARES ? collisions : MOST_FIRST_SPARES);
}

static uint64_t bytes_to_prepare(const snapshot_engine *self, const attempt *current) {
    uint64_t expected =
        self->snapshot_bytes ? self->snapshot_bytes + self->snapshot_bytes / 16 : current->heap.used / 2;
    return expected < current->spare_bytes / 4 ? expected : current->spare_bytes / 4;
}

static bool survey(knowledge *known, hl_error *error) {
    class_listing listing;
    bool ok = classes_list(&known->classes, &listing, error);
    if (ok) classes_forget_unloaded(&known->classes);
    classes_release_listing(&known->classes, &listing);
    sampler_collect(known->vm, &known->allocations.samples);
    return ok;
}

/* The program runs meanwhile, but for threads that ask for an id. */
static bool grow_side_table(snapshot_engine *self, attempt *current, uint64_t more) {
    if (!ids_hold(&current->meter)) return false;
    bool ok = side_table_reserve(&self->ids.setup->registered->table, more) || fail_memory(current->error);
    ids_release(&current->meter);
    return ok;
}

static capture_outcome pause_and_deliver(snapshot_engine *self, attempt *current) {
    const jvm *vm = self->ids.known->vm;
    capture_outcome outcome = CAPTURE_FAILED;
    if (tagged_refs_prepare(&self->refs, vm, spares_to_make(self, &current->heap)) ||
        fail_memory(current->error)) {
        capture shot = {.known = self->ids.known,
                        .setup = self->ids.setup,
                        .ids = &self->ids,
                        .refs = &self->refs,
                        .workers = &self->workers,
                        .current = current};
        outcome = capture_take(&shot, bytes_to_prepare(self, current), &self->use_follow);
        if (outcome != CAPTURE_FAILED) {
            self->snapshot_bytes = shot.copy.size;
            self->new_entries = shot.copy.foreign;
        }
        if (outcome == CAPTURE_DONE || outcome == CAPTURE_NEEDS_SPARES)
            self->spares_needed = atomic_load(&self->refs.spares_wanted);
        if (outcome == CAPTURE_DONE && !snapshot_deliver(&shot, &self->ids.history, &self->base))
            outcome = CAPTURE_FAILED;
        self->live = (live_totals){shot.copy.in_table, shot.live_bytes};
        capture_free(&shot);
    }
    tagged_refs_drop_spares(&self->refs, vm);
    return outcome;
}

static bool trace_graph(engine *base, attempt *current) {
    enum { BYTES_PER_REF = 100 };
    snapshot_engine *self = (snapshot_engine *)base;
    if (!survey(self->ids.known, current->error)) return false;
    bool has_swept = false;
    for (int pauses = 0; pauses < MAX_PAUSES; pauses++) {
        capture_outcome outcome = pause_and_deliver(self, current);
        if (outcome == CAPTURE_DONE || outcome == CAPTURE_FAILED) {
            bool ok = outcome == CAPTURE_DONE &&
                      sweep_side_table(&self->ids, current, self->live, &self->missed_sweeps);
            base->kept_bytes = header_ids_kept_bytes(&self->ids) + self->refs.all.count * BYTES_PER_REF;
            return ok;
        }
        if (outcome == CAPTURE_NEEDS_TABLE && !grow_side_table(self, current, self->new_entries))
            return false;
        if (outcome != CAPTURE_NEEDS_SHORT_IDS) continue;
        if (has_swept)
            return fail(current->error, HL_OVER_LIMIT,
                        "the direct engine tells at most 2^31 objects apart at one time");
        if (!sweep_short_ids(&self->ids, current)) return false;
        has_swept = true;
    }
    return fail(current->error, HL_NO_MEMORY, "objects that need tags were made faster than room for them");
}

static recognition recognise(engine *base, const jlong *tag) {
    header_ids *ids = &((snapshot_engine *)base)->ids;
    address object = reported_object(tag);
    recognition found =
        header_ids_recognise(ids, *tag ? identity_id(&ids->known->ids, (uint64_t)*tag)
                                       : header_ids_in(ids, *header_of(&ids->setup->layout.spot, object)));
    found.address = base->heap_start ? object : 0;
    return found;
}

static bool conclude(engine *base, attempt *current, bool is_finished) {
    snapshot_engine *self = (snapshot_engine *)base;
    base->tags_given = self->refs.all.count;
    return header_ids_conclude(&self->ids, is_finished) || fail_memory(current->error);
}

static void release(engine *base) {
    snapshot_engine *self = (snapshot_engine *)base;
    knowledge *known = self->ids.known;
    known->classes.observer = (tag_observer){0};
    worker_pool_close(&self->workers);
    tagged_refs_free(&self->refs, known->vm);
    header_ids_close(&self->ids);
    free(self);
}

engine *snapshot_engine_create(knowledge *known, const direct_setup *setup, attempt *handover,
                               hl_error *error) {
    snapshot_engine *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->base = (engine){.prepare = prepare,
                          .trace = trace_graph,
                          .recognise = recognise,
                          .conclude = conclude,
                          .release = release};
    if (known->options->addresses) {
        self->base.heap_start = setup->layout.spot.heap_start;
        self->base.heap_bytes = setup->layout.spot.heap_bytes;
    }
    self->spares_needed = FIRST_SPARES;
    self->use_follow = known->options->walk == WALK_FOLLOW;
    known->classes.observer = (tag_observer){.note = tagged_refs_add, .context = &self->refs};
    jint processors = 1;
    JVMTI(known->vm, GetAvailableProcessors, &processors);
    worker_pool_open(&self->workers, (size_t)processors);
    if (!header_ids_open(&self->ids, known, setup, error) || !classes_open(&known->classes, error) ||
        (handover && !handover_list_tags(&self->ids, &self->refs, handover))) {
        release(&self->base);
        return NULL;
    }
    if (handover) handover_free_tags(&self->ids, &self->refs, handover);
    header_ids_publish(&self->ids);
    return &self->base;
}
