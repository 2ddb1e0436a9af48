#include "agent/engines/direct/zgc/zgc_engine.h"

#include "agent/engines/direct/zgc/header_walk.h"
#include "agent/engines/walk/walker.h"

enum { SMALLEST_OBJECT_BYTES = 16 };

typedef struct zgc_engine {
    engine base;
    header_ids ids;
    walker walks;
    walk_totals totals;
    uint32_t missed_sweeps;
} zgc_engine;

static bool recall(void *context, jobject object, uint64_t *id_word) {
    header_ids *ids = context;
    hl_id id = ids->reader.read(ids, ids->known->vm, object);
    if (jvm_threw(ids->known->vm) || id == HL_FOLDED) return false;
    *id_word = id ? id_word_of(ids, id) : 0;
    return true;
}

static bool walk(void *context, attempt *current, const walk_visitor *visitor) {
    zgc_engine *self = context;
    return header_walk(&self->ids, current, &self->walks.use_follow, visitor, &self->totals);
}

/* An object for which no short id is left gets a tag, so they are freed only after the dump. */
static bool trace_graph(engine *base, attempt *current) {
    zgc_engine *self = (zgc_engine *)base;
    self->totals = (walk_totals){0};
    bool ok =
        walker_trace(&self->walks, current) &&
        (short_ids_left(&self->ids.setup->registered->short_ids) < current->heap.used / SMALLEST_OBJECT_BYTES
             ? sweep_short_ids(&self->ids, current)
             : sweep_side_table(&self->ids, current, self->totals.live, &self->missed_sweeps));
    current->figures.values[FIGURE_TAGGED] = base->tags_given = self->totals.tagged;
    current->figures.values[FIGURE_IN_SIDE_TABLE] = self->totals.live.entries;
    base->kept_bytes = header_ids_kept_bytes(&self->ids) + self->totals.tagged * BYTES_PER_TAG;
    return ok;
}

static recognition recognise(engine *base, const jlong *tag) {
    header_ids *ids = &((zgc_engine *)base)->ids;
    if (*tag != 0) return recognise_tag(&ids->known->ids, (uint64_t)*tag);
    return header_ids_recognise(
        ids, header_ids_in(ids, *header_of(&ids->setup->layout.spot, reported_object(tag))));
}

static bool conclude(engine *base, attempt *current, bool is_finished) {
    zgc_engine *self = (zgc_engine *)base;
    bool ok = walker_conclude(&self->walks, current, is_finished);
    return (header_ids_conclude(&self->ids, is_finished) || fail_memory(current->error)) && ok;
}

static void release(engine *base) {
    zgc_engine *self = (zgc_engine *)base;
    self->ids.known->classes.observer = (tag_observer){0};
    walker_close(&self->walks);
    header_ids_close(&self->ids);
    free(self);
}

engine *zgc_engine_create(knowledge *known, const direct_setup *setup, hl_error *error) {
    zgc_engine *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->base =
        (engine){.trace = trace_graph, .recognise = recognise, .conclude = conclude, .release = release};
    self->walks.known = known;
    self->walks.walk = walk;
    self->walks.context = self;
    known->classes.observer = (tag_observer){.recall = recall, .context = &self->ids};
    if (!header_ids_open(&self->ids, known, setup, error) || !classes_open(&known->classes, error) ||
        !walker_open(&self->walks, error)) {
        release(&self->base);
        return NULL;
    }
    header_ids_publish(&self->ids);
    return &self->base;
}
