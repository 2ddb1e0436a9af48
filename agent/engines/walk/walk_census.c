#include "agent/engines/walk/walk_census.h"

typedef struct census {
    pause_meter *meter;
    census_budget *left;
    uint64_t since_visit; /* the references of the object that is being visited */
} census;

static walk_verdict take_one(const census *self, uint64_t *from) {
    if (self->left->objects == 0 || self->left->pointers == 0 || !pause_may_go_on(self->meter))
        return WALK_ABORT;
    --*from;
    return WALK_ENTER;
}

static walk_verdict count_root(void *context, const walk_root *root, walk_object *object) {
    (void)root, (void)object;
    const census *self = context;
    return take_one(self, &self->left->pointers);
}

/* Each object refers to its class once. */
static walk_verdict count_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)object;
    census *self = context;
    self->since_visit = reference->kind == WALK_TO_CLASS ? 0 : self->since_visit + 1;
    if (self->left->stops_at_long_array && self->since_visit > self->left->objects) self->left->objects = 0;
    return take_one(self, reference->kind == WALK_TO_CLASS ? &self->left->objects : &self->left->pointers);
}

bool walk_census(const jvm *vm, pause_meter *meter, census_budget *left, hl_error *error) {
    walk_visitor visitor = {
        .context = &(census){meter, left, 0}, .root = count_root, .reference = count_reference};
    return walk_in_pause(vm, meter, &(bool){false}, &visitor, error);
}
