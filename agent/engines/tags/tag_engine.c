#include "agent/engines/tags/tag_engine.h"

#include "agent/engines/walk/hidden_edges.h"
#include "agent/engines/walk/trace.h"
#include "agent/jvm/walk.h"
#include "base/text/quantity.h"

#include <stdio.h>

/* Each further walk uncovers one more level of loaders that only a Class object's fields keep alive. */
enum { MAX_WALKS = 9 };

typedef struct tag_engine {
    engine base;
    knowledge *known;
    hidden_layout layout;
    pipeline pipeline;
    bool use_follow;
    bool has_tagged;
    uint64_t peak_resident; /* outside the heap, after a walk */

    /* Of the current attempt. */
    hidden_edges hidden;
    trace trace;
} tag_engine;

/* Tags cost native memory, which the JVM's own limits do not count: the tag, its share of the JVM's table
 * while that is resized, and of the walk's own memory. A budget keeps them from getting the JVM killed. */
enum { BYTES_PER_TAG = 100 };
enum { SMALLEST_OBJECT_BYTES = 8, VISIT_STACK_BYTES_PER_POINTER = 24 };

typedef struct object_counter {
    pause_meter *meter;
    uint64_t left;
    uint64_t pointers_left;
} object_counter;

static walk_verdict enter_root(void *context, const walk_root *root, walk_object *object) {
    (void)root;
    (void)object;
    const object_counter *counter = context;
    return pause_may_go_on(counter->meter) ? WALK_ENTER : WALK_ABORT;
}

/* Each object refers to its class once. Without tags, any pointer may put an entry on the JVM's visit stack,
 * so the count is given up before that could pass the budget. */
static walk_verdict count_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)object;
    object_counter *counter = context;
    if (reference->kind != WALK_TO_CLASS && counter->pointers_left-- == 0) return WALK_ABORT;
    if (reference->kind == WALK_TO_CLASS && counter->left-- == 0)
        pause_give_up(counter->meter, GAVE_UP_TAG_BUDGET);
    return pause_may_go_on(counter->meter) ? WALK_ENTER : WALK_ABORT;
}

/* Before anything is tagged: whether the heap's objects are within the budget. When its size leaves that in
 * doubt, it counts them in a pause. If doubt remains it says yes, and the walk keeps to the budget. */
static bool tag_budget_suffices(const jvm *vm, bool *use_follow, const heap_usage *heap, uint64_t budget,
                                pause_meter *meter, hl_error *error) {
    if (heap->used / SMALLEST_OBJECT_BYTES < budget) return true;
    object_counter counter = {meter, budget, budget * BYTES_PER_TAG / VISIT_STACK_BYTES_PER_POINTER};
    pause_begin(meter);
    bool ok = walk_heap(
        vm, use_follow,
        &(walk_visitor){.context = &counter, .root = enter_root, .reference = count_reference}, error);
    pause_end(meter);
    return ok && meter->reason == GOING_ON;
}

static bool prepare(engine *base, attempt *current) {
    tag_engine *self = (tag_engine *)base;
    knowledge *known = self->known;
    uint64_t budget = current->spare_bytes / BYTES_PER_TAG;
    self->hidden = (hidden_edges){.layout = &self->layout, .classes = &known->classes};
    self->trace = (trace){.classes = &known->classes,
                          .out = &self->pipeline,
                          .meter = &current->meter,
                          .roots = &current->roots,
                          .buffers = &known->buffers,
                          .wanted = &self->hidden.wanted,
                          .tag_budget = budget,
                          .max_array = known->options->values ? (uint32_t)known->options->max_array : 0};
    self->pipeline.patience_ns = known->options->max_wait_ns;
    self->has_tagged = self->has_tagged || tag_budget_suffices(known->vm, &self->use_follow, &current->heap,
                                                               budget, &current->meter, current->error);
    return self->has_tagged;
}

/* Learns the classes, and from them what the next walk must enter. It holds no class for longer than that. */
static bool survey(tag_engine *self, attempt *current, uint32_t walks_done) {
    class_table *classes = &self->known->classes;
    class_listing listing;
    bool ok = classes_list(classes, &listing, current->error);
    if (ok && walks_done == 0) classes_forget_unloaded(classes);
    if (ok && walks_done == 1) ok = roots_name_methods(&current->roots, classes, current->error);
    self->hidden.may_walk_again = walks_done < MAX_WALKS;
    ok = ok && hidden_edges_gather(&self->hidden, &listing, current->error);
    classes_release_listing(classes, &listing);
    return ok;
}

/* Nothing says how many tags of dead objects the JVM still holds, nor what malloc keeps of those that it has
 * freed. So the tags are taken to cost what the process grew by while it was paused, with two bounds. Only
 * growth past the earlier peak counts, or memory that is returned between walks would be charged again and
 * again. And threads run at both ends of a pause, so after the first walk no more is charged than its new
 * tags can explain. */
static void charge_walk(tag_engine *self, uint64_t resident_before, uint64_t new_tags) {
    uint64_t resident = resident_outside_heap(&self->known->resources);
    uint64_t floor = resident_before > self->peak_resident ? resident_before : self->peak_resident;
    if (resident_before == 0 || resident <= floor) return;
    uint64_t growth = resident - floor;
    uint64_t most = self->peak_resident == 0 ? growth : new_tags * BYTES_PER_TAG;
    self->base.kept_bytes += growth < most ? growth : most;
    self->peak_resident = resident;
}

static bool walk_once(tag_engine *self, attempt *current) {
    walk_visitor visitor = trace_visitor(&self->trace);
    uint64_t resident = resident_outside_heap(&self->known->resources);
    uint64_t budget = self->trace.tag_budget;
    if (!ids_hold(self->known, &current->meter)) return false;
    pause_begin(&current->meter);
    self->pipeline.deadline = current->meter.deadline;
    bool ok = walk_heap(self->known->vm, &self->use_follow, &visitor, current->error);
    pause_end(&current->meter);
    ids_release(self->known);
    charge_walk(self, resident, budget - self->trace.tag_budget);
    self->trace.only_wanted = true;
    return ok && current->meter.reason == GOING_ON;
}

static hl_id reached_id(const knowledge *known, jobject object) {
    jlong tag = 0;
    JVMTI(known->vm, GetTag, object, &tag);
    return identity_is_reached(&known->ids, (uint64_t)tag) ? identity_id(&known->ids, (uint64_t)tag) : 0;
}

static bool deliver_threads(const knowledge *known, hl_error *error) {
    jint count = 0;
    jthread *threads = NULL;
    bool ok = JVMTI_CHECKED(known->vm, error, GetAllThreads, &count, &threads);
    for (jint i = 0; i < count; i++) {
        hl_id id = reached_id(known, threads[i]);
        ok = ok && (id == 0 || thread_deliver(known->vm, threads[i], id, known->listeners));
        jvm_release(known->vm, threads[i]);
    }
    jvm_deallocate(known->vm, threads);
    return ok;
}

static bool deliver_allocations(knowledge *known) {
    sample_list *samples = &known->allocations.samples;
    sampler_collect(known->vm, samples);
    for (size_t i = 0; i < samples->count; i++) {
        hl_id id = reached_id(known, samples->items[i]->object);
        if (id != 0 && !allocation_deliver(&known->allocations, samples->items[i], id, known->listeners))
            return false;
    }
    return true;
}

static bool trace_graph(engine *base, attempt *current) {
    tag_engine *self = (tag_engine *)base;
    knowledge *known = self->known;
    for (uint32_t walks = 0;; walks++) {
        if (!survey(self, current, walks) || !pipeline_drain(&self->pipeline, false) ||
            !backlog_deliver(&self->trace.later, &known->classes, known->listeners, current->error)) {
            return false;
        }
        if (walks > 0 && self->hidden.wanted_count == 0) break;
        if (!walk_once(self, current)) return false;
    }
    return hidden_edges_deliver(&self->hidden, &current->roots, known->listeners, current->error) &&
           roots_deliver(&current->roots, known->listeners) && deliver_threads(known, current->error) &&
           deliver_allocations(known);
}

static recognition recognise(engine *base, const jlong *tag) {
    const identities *ids = &((tag_engine *)base)->known->ids;
    if (!identity_is_reached(ids, (uint64_t)*tag)) return (recognition){0};
    uint64_t id_word = identity_word(ids, (uint64_t)*tag);
    return (recognition){.id = id_word_id(id_word), .is_new = !(id_word & ID_WORD_ANNOUNCED)};
}

static bool conclude(engine *base, attempt *current, bool is_finished) {
    tag_engine *self = (tag_engine *)base;
    bool ok = is_finished || pipeline_drain(&self->pipeline, true);
    base->tags_given = self->known->ids.last_id;
    backlog_free(&self->trace.later);
    hidden_edges_free(&self->hidden);
    if (current->meter.reason == GAVE_UP_TAG_BUDGET) {
        char need[80];
        snprintf(need, sizeof need, "tags for over %s objects",
                 grouped_text(current->spare_bytes / BYTES_PER_TAG).text);
        attempt_lacks_memory(current, self->known->options, need);
    }
    return ok;
}

static void release(engine *base) {
    tag_engine *self = (tag_engine *)base;
    pipeline_close(&self->pipeline);
    hidden_layout_free(&self->layout);
    free(self);
}

static engine *create(knowledge *known, const void *setup, hl_error *error) {
    (void)setup;
    tag_engine *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->base = (engine){.kind = &tag_engine_kind,
                          .prepare = prepare,
                          .trace = trace_graph,
                          .recognise = recognise,
                          .conclude = conclude,
                          .release = release};
    self->known = known;
    self->use_follow = known->options->walk == WALK_FOLLOW || known->options->values;
    if (classes_open(&known->classes, error) && hidden_layout_learn(&self->layout, &known->classes, error) &&
        pipeline_open(&self->pipeline, known->listeners, error)) {
        return &self->base;
    }
    release(&self->base);
    return NULL;
}

const engine_kind tag_engine_kind = {.name = "tags", .create = create};
