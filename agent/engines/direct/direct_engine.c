#include "agent/engines/direct/direct_engine.h"

#include "agent/engines/direct/ids/header_reader.h"
#include "agent/engines/direct/snapshot/delivery.h"
#include "control/protocol.h"

/* The first pause needs a spare for each class of the shared archive, and for each hash that collides. */
enum { FIRST_SPARES = 8192, MOST_FIRST_SPARES = 1 << 16, LEAST_SPARES = 1024, MAX_PAUSES = 5 };

/* Dead objects' claims are freed once there are this many, and as many as live ones. */
enum { TOLERATED_DEAD_ENTRIES = 1 << 22 };

typedef struct direct_engine {
    engine base;
    knowledge *known;
    const direct_setup *setup;
    tagged_refs refs;
    worker_pool workers;
    id_history history;
    header_reader headers;
    bool use_follow;
    size_t range_hint;
    uint64_t tolerated_entries;

    /* As the last pause found them. */
    uint64_t snapshot_bytes;
    size_t spares_needed;
    uint64_t live_entries;
} direct_engine;

static bool prepare(engine *base, attempt *current) {
    const direct_engine *self = (direct_engine *)base;
    return heap_map_bytes(current->heap.used) <= current->spare_bytes ||
           attempt_lacks_memory(current, self->known->options, "the marks for this heap");
}

static size_t spares_to_make(const direct_engine *self, const heap_usage *heap) {
    if (self->snapshot_bytes != 0) return LEAST_SPARES + self->spares_needed + self->spares_needed / 4;
    uint64_t root_of_collisions = heap->used / 32 >> 16; /* n hashes collide about n^2 / 2^32 times */
    uint64_t collisions = root_of_collisions * root_of_collisions;
    return FIRST_SPARES + (collisions < MOST_FIRST_SPARES ? collisions : MOST_FIRST_SPARES);
}

static uint64_t bytes_to_prepare(const direct_engine *self, const attempt *current) {
    uint64_t expected =
        self->snapshot_bytes ? self->snapshot_bytes + self->snapshot_bytes / 16 : current->heap.used / 2;
    return expected < current->spare_bytes / 4 ? expected : current->spare_bytes / 4;
}

static bool survey(direct_engine *self, hl_error *error) {
    class_table *classes = &self->known->classes;
    class_listing listing;
    bool ok = classes_list(classes, &listing, error);
    if (ok) classes_forget_unloaded(classes);
    classes_release_listing(classes, &listing);
    sampler_collect(self->known->vm, &self->known->allocations.samples);
    return ok;
}

/* Freeing short ids breaks up their table, so it is for when they have run out. */
typedef enum reclaimed { ENTRIES_ONLY, ENTRIES_AND_SHORT_IDS } reclaimed;

typedef struct live_set {
    const direct_setup *setup;
    pause_meter *meter;
    id_set present;
} live_set;

static jint JNICALL note_short_id(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    (void)class_tag, (void)size, (void)length;
    live_set *call = context;
    uint32_t short_id =
        registry_short_id_of(call->setup->registered, &call->setup->layout.spot, reported_object(tag));
    if (short_id != 0) id_set_add(&call->present, short_id);
    return pause_may_go_on(call->meter) ? 0 : JVMTI_VISIT_ABORT;
}

/* Frees the short ids and claims of objects that are gone. An object that no walk reaches may yet be alive,
 * as an interned string is, so this takes a pause of its own for a pass over the whole heap. */
static bool reclaim(const direct_setup *setup, const jvm *vm, reclaimed what, attempt *current) {
    live_set call = {.setup = setup, .meter = &current->meter};
    jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = note_short_id};
    pause_begin(call.meter);
    bool ok = JVMTI_CHECKED(vm, current->error, IterateThroughHeap, 0, NULL, &callbacks, &call);
    pause_end(call.meter);
    /* Claims first, so that none is left with a free short id. */
    ok = ok && call.meter->reason == GOING_ON &&
         ((!call.present.failed && side_table_keep(&setup->registered->table, &call.present) &&
           (what == ENTRIES_ONLY || short_ids_keep(&setup->registered->short_ids, &call.present))) ||
          fail_memory(current->error));
    id_set_free(&call.present);
    return ok;
}

static bool reclaim_alone(const direct_engine *self, reclaimed what, attempt *current) {
    if (!ids_hold(self->known, &current->meter)) return false;
    bool ok = reclaim(self->setup, self->known->vm, what, current);
    ids_release(self->known);
    return ok;
}

static capture_outcome pause_and_deliver(direct_engine *self, attempt *current) {
    const jvm *vm = self->known->vm;
    capture_outcome outcome = CAPTURE_FAILED;
    if (tagged_refs_prepare(&self->refs, vm, spares_to_make(self, &current->heap)) ||
        fail_memory(current->error)) {
        capture shot = {.known = self->known,
                        .setup = self->setup,
                        .refs = &self->refs,
                        .workers = &self->workers,
                        .current = current};
        outcome = capture_take(&shot, bytes_to_prepare(self, current), &self->use_follow);
        if (outcome == CAPTURE_DONE || outcome == CAPTURE_NEEDS_SPARES) {
            self->snapshot_bytes = shot.copy.size;
            self->spares_needed = atomic_load(&self->refs.spares_wanted);
            self->live_entries = shot.copy.in_table;
        }
        if (outcome == CAPTURE_DONE && !snapshot_deliver(&shot, &self->history, &self->base))
            outcome = CAPTURE_FAILED;
        capture_free(&shot);
    }
    tagged_refs_drop_spares(&self->refs, vm);
    return outcome;
}

/* Right after a dump, since from JDK 21 the pass sends every object that has no hash yet to the side table.
 * It can wait, so one that passes max-pause costs no dump. */
static bool free_dead_entries(direct_engine *self, attempt *current) {
    if (self->setup->registered->table.count < 2 * self->live_entries + self->tolerated_entries) return true;
    if (reclaim_alone(self, ENTRIES_ONLY, current)) return true;
    if (current->meter.reason != GAVE_UP_MAX_PAUSE) return false;
    current->meter.reason = GOING_ON;
    self->tolerated_entries *= 2;
    return true;
}

static uint64_t kept_bytes(const direct_engine *self) {
    enum { BYTES_PER_REF = 100 };
    const registry *registered = self->setup->registered;
    const id_history *history = &self->history;
    return registered->table.capacity * sizeof *registered->table.slots +
           registered->short_ids.count * sizeof(short_id_range) + self->refs.all.count * BYTES_PER_REF +
           id_set_bytes(&history->missed) + id_set_bytes(&history->announced_late) +
           id_set_bytes(&history->previous) + id_set_bytes(&history->current);
}

static bool trace_graph(engine *base, attempt *current) {
    direct_engine *self = (direct_engine *)base;
    if (!survey(self, current->error)) return false;
    bool has_reclaimed = false;
    for (int pauses = 0; pauses < MAX_PAUSES; pauses++) {
        capture_outcome outcome = pause_and_deliver(self, current);
        if (outcome == CAPTURE_DONE || outcome == CAPTURE_FAILED) {
            bool ok = outcome == CAPTURE_DONE && free_dead_entries(self, current);
            base->kept_bytes = kept_bytes(self);
            return ok;
        }
        if (outcome == CAPTURE_NEEDS_SPARES) continue;
        if (has_reclaimed)
            return fail(current->error, HL_OVER_LIMIT,
                        "the direct engine tells at most 2^31 objects apart at one time");
        if (!reclaim_alone(self, ENTRIES_AND_SHORT_IDS, current)) return false;
        has_reclaimed = true;
    }
    return fail(current->error, HL_NO_MEMORY, "objects that need tags were made faster than room for them");
}

static recognition recognise(engine *base, const jlong *tag) {
    direct_engine *self = (direct_engine *)base;
    const registry *registered = self->setup->registered;
    address object = reported_object(tag);
    uint32_t short_id = *tag ? 0 : registry_short_id_of(registered, &self->setup->layout.spot, object);
    hl_id id = short_id ? long_id_of(&registered->short_ids, short_id, &self->range_hint)
                        : identity_id(&self->known->ids, (uint64_t)*tag);
    if (id != 0 && !id_set_has(&self->history.current, id)) id = 0;
    return (recognition){id, id != 0 && id_history_of(&self->history, id) == SEEN_NEW,
                         base->heap_start ? object : 0};
}

static hl_id read_id(const engine *base, const jvm *vm, jobject object) {
    const direct_engine *self = (const direct_engine *)base;
    return header_reader_id(&self->headers, self->setup, &(jvm){self->known->vm->ti, vm->jni}, object);
}

static bool conclude(engine *base, attempt *current, bool is_finished) {
    direct_engine *self = (direct_engine *)base;
    base->tags_given = self->refs.all.count;
    return id_history_conclude(&self->history, is_finished, self->known->ids.last_id) ||
           fail_memory(current->error);
}

static void release(engine *base) {
    direct_engine *self = (direct_engine *)base;
    self->known->classes.observer = (tag_observer){0};
    worker_pool_close(&self->workers);
    header_reader_close(&self->headers, self->known->vm);
    tagged_refs_free(&self->refs, self->known->vm);
    id_history_free(&self->history);
    free(self);
}

static engine *create(knowledge *known, const void *made, hl_error *error) {
    const direct_setup *setup = made;
    direct_engine *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->base = (engine){.kind = &direct_engine_kind,
                          .prepare = prepare,
                          .trace = trace_graph,
                          .recognise = recognise,
                          .read_id = read_id,
                          .conclude = conclude,
                          .release = release};
    if (known->options->addresses) {
        self->base.heap_start = setup->layout.spot.heap_start;
        self->base.heap_bytes = setup->layout.spot.heap_bytes;
    }
    self->known = known;
    self->setup = setup;
    self->tolerated_entries = TOLERATED_DEAD_ENTRIES;
    self->use_follow = known->options->walk == WALK_FOLLOW;
    known->ids.last_id = self->history.inherited = self->history.settled = setup->registered->last_id;
    known->classes.observer = (tag_observer){tagged_refs_add, &self->refs};
    jint processors = 1;
    JVMTI(known->vm, GetAvailableProcessors, &processors);
    worker_pool_open(&self->workers, (size_t)processors);
    if (classes_open(&known->classes, error) &&
        (!known->wants_read_id || header_reader_open(&self->headers, known->vm, error)))
        return &self->base;
    release(&self->base);
    return NULL;
}

static int start_code(direct_verdict verdict, hl_error *error) {
    if (verdict == DIRECT_FITS) return START_OK;
    fail_direct(error, verdict);
    return START_ENGINE_REFUSED + (int)verdict;
}

static int judge(const jvm *vm, hl_error *error) {
    return start_code(hotspot_judge(vm), error);
}

static int admit(void **made, const jvm *vm, jthread thread, hl_error *error) {
    direct_setup *setup = calloc(1, sizeof *setup);
    *made = setup;
    if (!setup) {
        (void)fail_memory(error);
        return START_NO_RESOURCES;
    }
    direct_verdict verdict = hotspot_prove(&setup->layout, vm, thread);
    return start_code(verdict == DIRECT_FITS ? registry_open(&setup->registered) : verdict, error);
}

const engine_kind direct_engine_kind = {
    .name = "direct",
    .figure_names = {[FIGURE_TAGGED] = "tagged", [FIGURE_IN_SIDE_TABLE] = "in_side_table"},
    .judge = judge,
    .admit = admit,
    .create = create};

bool direct_would_help(const jvm *vm) {
    enum { LARGE_HEAP_BYTES = 128 << 20 };
    heap_gauge gauge = {0};
    return heap_gauge_open(&gauge, vm, &(hl_error){0}) &&
           heap_gauge_read(&gauge, vm).used >= LARGE_HEAP_BYTES &&
           hotspot_learn(&(hotspot){0}, vm) == DIRECT_FITS;
}
