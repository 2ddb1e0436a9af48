#include "analysis/calls/call_census.h"

#include "base/text/pattern.h"
#include "format/events/hub.h"

#include <string.h>

typedef struct counting {
    call_census *census;
    uint32_t dump;
    id_map positions; /* of the objects, + 1 */
    called_object unlisted;
    bool lacks_memory;
} counting;

static called_object *object_of(counting *self, hl_id id, const hl_call_class *type) {
    call_census *census = self->census;
    if (!census->lists_objects || id == 0 || id == HL_FOLDED) return &self->unlisted;
    uint64_t position = id_map_get(&self->positions, id);
    if (position != 0) return &census->objects.items[position - 1];
    if (census->class_pattern && !pattern_matches(census->class_pattern, type->name)) return &self->unlisted;
    self->lacks_memory |= !array_push(&census->objects, (called_object){.id = id, .type = type->number}) ||
                          !id_map_put(&self->positions, id, census->objects.count);
    return self->lacks_memory ? &self->unlisted : &census->objects.items[census->objects.count - 1];
}

static hl_flow on_call(void *context, const hl_call *event) {
    counting *self = context;
    uint64_t count = self->dump >= self->census->first_dump ? event->count : 0;
    object_of(self, event->callee.object, event->callee.type)->received += count;
    object_of(self, event->caller.object, event->caller.type)->sent += count;
    if (event->constructs) {
        called_class *type = &self->census->classes.items[event->callee.type->number - 1];
        type->constructed += event->count;
        if (event->callee.object < type->first_construction) type->first_construction = event->callee.object;
    }
    return flow_of(!self->lacks_memory);
}

static hl_flow on_destruction(void *context, const hl_destruction *event) {
    counting *self = context;
    self->census->classes.items[event->type->number - 1].destroyed++;
    object_of(self, event->object, event->type)->destroyed_by = self->dump;
    return flow_of(!self->lacks_memory);
}

static void forget_stacks(call_census *self) {
    for (size_t i = 0; i < self->stacks.count; i++) free(self->stacks.items[i].thread_name);
    array_free(&self->stacks);
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    (void)event;
    forget_stacks(((counting *)context)->census);
    return HL_CONTINUE;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    ((counting *)context)->dump = event->number + 1;
    return HL_CONTINUE;
}

static hl_flow on_active_call(void *context, const hl_active_call *event) {
    call_census *census = ((counting *)context)->census;
    if (!array_reserve(&census->stacks, census->stacks.count + 1)) return HL_STOP;
    bool begins = event->depth == 0 || census->stacks.count == 0;
    char *name = begins ? strdup(event->thread_name) : NULL;
    census->stacks.items[census->stacks.count++] = (stacked_call){
        event->thread, name, event->frame.object, event->frame.type->number, event->frame.method->number};
    return flow_of(name || !begins);
}

static int by_first_construction(const void *first, const void *second) {
    const called_class *a = first;
    const called_class *b = second;
    if (a->first_construction != b->first_construction)
        return a->first_construction < b->first_construction ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static int by_id(const void *first, const void *second) {
    const called_object *a = first;
    const called_object *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

/* Each class in turn is placed after those of its bases that have no place yet. */
static bool put_bases_first(call_census *self, const source *recording) {
    size_t count = self->classes.count;
    if (count == 0) return true;
    called_class *sorted = self->classes.items;
    qsort(sorted, count, sizeof *sorted, by_first_construction);
    id_map unplaced = {0};
    called_class *placed = malloc(count * sizeof *placed);
    bool ok = placed != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = id_map_put(&unplaced,
                        text_key(0, recording->known->call_classes.items[sorted[i].number - 1]->name), i + 1);
    size_t done = 0;
    for (size_t i = 0; ok && i < count; i++) {
        size_t start = done;
        for (uint64_t next = i + 1; next != 0 && sorted[next - 1].number != 0;) {
            placed[done++] = sorted[next - 1];
            const char *base = recording->known->call_classes.items[sorted[next - 1].number - 1]->superclass;
            sorted[next - 1].number = 0;
            next = id_map_get(&unplaced, text_key(0, base));
        }
        for (size_t low = start, high = done; low + 1 < high; low++, high--) {
            called_class moved = placed[low];
            placed[low] = placed[high - 1];
            placed[high - 1] = moved;
        }
    }
    if (ok) memcpy(sorted, placed, done * sizeof *placed);
    free(placed);
    id_map_free(&unplaced);
    return ok;
}

bool call_census_take(call_census *self, const source *recording, hl_error *error) {
    for (uint32_t number = 1; number <= recording->known->call_classes.count; number++) {
        if (!array_push(&self->classes, (called_class){.number = number, .first_construction = UINT64_MAX}))
            return fail_memory(error);
    }
    counting state = {.census = self, .dump = 1};
    hl_listener listener = {.struct_size = sizeof listener,
                            .context = &state,
                            .dump_begin = on_dump_begin,
                            .dump_end = on_dump_end,
                            .call = on_call,
                            .destruction = on_destruction,
                            .active_call = on_active_call};
    bool ok = source_play(recording, 1, self->last_dump, &listener, error);
    id_map_free(&state.positions);
    if (self->objects.count > 1)
        qsort(self->objects.items, self->objects.count, sizeof *self->objects.items, by_id);
    size_t kept = 0;
    for (size_t i = 0; i < self->objects.count; i++) {
        if (self->classes.items[self->objects.items[i].type - 1].instances++ < self->most_of_each_class)
            self->objects.items[kept++] = self->objects.items[i];
    }
    self->objects.count = kept;
    return ok && (put_bases_first(self, recording) || fail_memory(error));
}

void call_census_free(call_census *self) {
    forget_stacks(self);
    array_free(&self->classes);
    array_free(&self->objects);
}
