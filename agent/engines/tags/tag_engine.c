#include "agent/engines/tags/tag_engine.h"

#include "agent/engines/walk/walk_census.h"
#include "agent/engines/walk/walker.h"

enum { SMALLEST_OBJECT_BYTES = 8, VISIT_STACK_BYTES_PER_POINTER = 24 };

typedef struct tag_engine {
    engine base;
    walker walks;
    bool has_tagged;
    uint64_t peak_resident; /* outside the heap, after a walk */
} tag_engine;

/* Tags cost native memory, which the JVM's own limits do not count. If the heap's size leaves doubt that they
 * fit, the objects are counted before any is tagged. Any pointer may then put an entry on the JVM's visit
 * stack, so the count is given up before that could take too much, and the walk keeps to the budget. */
static bool prepare(engine *base, attempt *current) {
    tag_engine *self = (tag_engine *)base;
    census_budget left = {.objects = current->spare_bytes / BYTES_PER_TAG,
                          .pointers = current->spare_bytes / VISIT_STACK_BYTES_PER_POINTER};
    bool is_in_doubt = !self->has_tagged && current->heap.used / SMALLEST_OBJECT_BYTES >= left.objects;
    if (is_in_doubt && !walk_census(self->walks.known->vm, &current->meter, &left, current->error))
        return false;
    if (is_in_doubt && left.objects == 0) pause_give_up(&current->meter, GAVE_UP_TAG_BUDGET);
    self->has_tagged |= current->meter.reason == GOING_ON;
    return self->has_tagged;
}

/* Nothing says how many tags of dead objects the JVM still holds, nor what malloc keeps of those that it has
 * freed. So the tags are taken to cost what the process grew by while it was paused, with two bounds. Only
 * growth past the earlier peak counts, or memory that is returned between walks would be charged again and
 * again. And threads run at both ends of a pause, so after the first walk no more is charged than its new
 * tags can explain. */
static void charge_walk(tag_engine *self, uint64_t resident_before, uint64_t new_tags) {
    uint64_t resident = resident_outside_heap(&self->walks.known->resources);
    uint64_t floor = resident_before > self->peak_resident ? resident_before : self->peak_resident;
    if (resident_before == 0 || resident <= floor) return;
    uint64_t growth = resident - floor;
    uint64_t most = self->peak_resident == 0 ? growth : new_tags * BYTES_PER_TAG;
    self->base.kept_bytes += growth < most ? growth : most;
    self->peak_resident = resident;
}

static bool walk(void *context, attempt *current, const walk_visitor *visitor) {
    tag_engine *self = context;
    walker *walks = &self->walks;
    uint64_t resident = resident_outside_heap(&walks->known->resources);
    uint64_t budget = walks->trace.tag_budget;
    bool ok = walk_in_pause(walks->known->vm, &current->meter, &walks->use_follow, visitor, current->error);
    charge_walk(self, resident, budget - walks->trace.tag_budget);
    return ok;
}

static bool trace_graph(engine *base, attempt *current) {
    return walker_trace(&((tag_engine *)base)->walks, current);
}

static recognition recognise(engine *base, const jlong *tag) {
    return recognise_tag(&((tag_engine *)base)->walks.known->ids, (uint64_t)*tag);
}

static bool conclude(engine *base, attempt *current, bool is_finished) {
    tag_engine *self = (tag_engine *)base;
    base->tags_given = self->walks.known->ids.last_id;
    return walker_conclude(&self->walks, current, is_finished);
}

static void release(engine *base) {
    walker_close(&((tag_engine *)base)->walks);
    free(base);
}

const engine_kind tag_engine_kind = {.name = "tags"};

engine *tag_engine_create(knowledge *known, hl_error *error) {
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
    self->walks.known = known;
    self->walks.walk = walk;
    self->walks.context = self;
    if (classes_open(&known->classes, error) && walker_open(&self->walks, error)) return &self->base;
    release(&self->base);
    return NULL;
}
