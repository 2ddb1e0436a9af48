#include "tests/support/slow_heap.h"

#include "base/containers/array.h"
#include "tests/support/random.h"

enum { CLASSES = 5, FIELDS = 3 };

typedef struct place {
    hl_id id;
    uint64_t size;
    uint32_t born;
    uint32_t last_told;
    size_t targets[FIELDS];
    bool is_hidden;
} place;

typedef struct world {
    slow_heap heap;
    const hl_listener *to;
    uint64_t state;
    hl_id last_id;
    hl_class classes[CLASSES];
    place *places;
    uint32_t last_told;
} world;

#define SEND(self, name, ...) \
    ((self)->to->name ? (self)->to->name((self)->to->context, __VA_ARGS__) : HL_CONTINUE)

static bool chance(world *self, uint64_t one_in) {
    return random_below(&self->state, one_in) == 0;
}

/* Now and then an id is left out, for an object that a later dump is the first to reach. */
static void renew(world *self, place *each, uint32_t dump) {
    self->last_id += chance(self, 50) ? UINT64_C(1) << random_below(&self->state, 40) : 1;
    *each = (place){self->last_id, UINT64_C(16) << random_below(&self->state, chance(self, 20) ? 36 : 2),
                    .is_hidden = chance(self, 30)};
    for (size_t i = 0; i < FIELDS; i++) each->targets[i] = random_below(&self->state, self->heap.places);
    each->born = each->is_hidden ? 0 : dump;
}

static void change(world *self, uint32_t dump) {
    uint64_t rarity = dump == 1 ? 1 : chance(self, 25) ? 2 : 200;
    for (place *each = self->places; each < self->places + self->heap.places; each++) {
        if (chance(self, rarity))
            renew(self, each, dump);
        else if (chance(self, each->is_hidden ? 3 : 300))
            each->is_hidden = !each->is_hidden && each != self->places;
        if (chance(self, 200))
            each->targets[random_below(&self->state, FIELDS)] = random_below(&self->state, self->heap.places);
        if (each == self->places) each->is_hidden = false;
        if (!each->is_hidden && each->born == 0) each->born = dump;
    }
}

static void send_object(const world *self, const place *each, uint32_t dump) {
    hl_object object = {each->id, each->size, &self->classes[each->id % CLASSES],
                        each->last_told != 0 && each->last_told != self->last_told};
    if (each->last_told == 0 && each->born < dump) SEND(self, birth, &(hl_birth){each->id, each->born});
    each->last_told == 0 ? SEND(self, new_obj, &object) : SEND(self, surv_obj, &object);
}

/* The first place is also an array of every third. */
static void send_pointers(const world *self, size_t at) {
    const place *each = &self->places[at];
    for (uint32_t i = 0; i < FIELDS; i++) {
        uint32_t field = at % 7 == 0 ? FIELDS - 1 - i : i;
        const place *target = &self->places[each->targets[field]];
        hl_pointer pointer = {each->id,
                              target->id,
                              (hl_pointer_kind)(1 + (each->id % 11 == 0 ? field * 4 : 0)),
                              field == 2 ? HL_WEAK : HL_STRONG,
                              field,
                              &self->classes[each->id % CLASSES],
                              NULL};
        if (!target->is_hidden) SEND(self, ptr, &pointer);
    }
    if (at % 3 == 0)
        SEND(self, ptr, &(hl_pointer){self->places->id, each->id, HL_POINTER_ELEMENT, .index = (uint32_t)at});
}

static bool send_dump(const world *self, uint32_t dump) {
    const size_t count = self->heap.places;
    const size_t stride = 1000003;
    SEND(self, dump_begin,
         &(hl_dump){dump, 1700000000000 + dump * 60000, "", "interval", "tags", 1 << 20, 1 << 21});
    for (size_t i = 0, at = dump % count; i < count; i++, at = (at + stride) % count) {
        if (!self->places[at].is_hidden) send_object(self, &self->places[at], dump);
    }
    SEND(self, root, &(hl_root){self->places->id, .kind = HL_ROOT_JNI_GLOBAL});
    for (size_t i = 0, at = dump % count; i < count; i++, at = (at + stride) % count) {
        if (!self->places[at].is_hidden) send_pointers(self, at);
    }
    return SEND(self, dump_end, &(hl_dump_end){.number = dump, .pause_ns = 1000, .pauses = 1}) == HL_CONTINUE;
}

void slow_heap_send(slow_heap heap, const hl_listener *to) {
    static const hl_field fields[FIELDS] = {
        {"a", "java.lang.Object", false}, {"b", "java.lang.Object", false}, {"c", "java.lang.Object", false}};
    static const char *const names[CLASSES] = {"A", "B", "C", "D", "E"};
    world self = {heap, to, heap.seed << 32, .places = calloc(heap.places, sizeof(place))};
    cr_assert(self.places);
    SEND(&self, recording, &(hl_recording){1700000000000, 42, 1, &(hl_property){"main", "Slow"}});
    for (uint32_t i = 0; i < CLASSES; i++) {
        self.classes[i] =
            (hl_class){i + 1, HL_CLASS_FIELDS_KNOWN, names[i], .field_count = FIELDS, .fields = fields};
        SEND(&self, class_def, &self.classes[i]);
    }
    for (uint32_t dump = 1; dump <= heap.dumps; dump++) {
        change(&self, dump);
        if (heap.is_told && !heap.is_told[dump]) continue;
        while (!send_dump(&self, dump))
            cr_assert(SEND(&self, dump_abandoned, &(hl_dump_abandoned){dump, 1, 2, "no room"}) ==
                      HL_CONTINUE);
        for (place *each = self.places; each < self.places + heap.places; each++)
            each->last_told = each->is_hidden ? each->last_told : dump;
        self.last_told = dump;
    }
    SEND(&self, recording_end, &(hl_recording_end){1700000099000, "done"});
    free(self.places);
}

#define NOTE(all, ...) note(all, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static hl_flow note(digests *all, const uint64_t *numbers, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) hash = hash_mix(hash_mix(hash) + numbers[i]);
    all->sum += hash;
    return HL_CONTINUE;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((digests *)context)->sum = event->time_ms;
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *all, const hl_object *event) {
    return NOTE(all, 1, event->id, event->size, event->type->number);
}

static hl_flow on_surv_obj(void *all, const hl_object *event) {
    return NOTE(all, 2, event->id, event->size, event->type->number, event->returned);
}

static hl_flow on_birth(void *all, const hl_birth *event) {
    return NOTE(all, 3, event->object, event->dump);
}

static hl_flow on_ptr(void *all, const hl_pointer *event) {
    return NOTE(all, 4, event->from, event->to, event->kind, event->strength, event->index,
                event->holder ? event->holder->number : 0);
}

static hl_flow on_root(void *all, const hl_root *event) {
    return NOTE(all, 5, event->object, event->kind);
}

static hl_flow on_value(void *all, const hl_value *event) {
    return NOTE(all, 6, event->object, (uint64_t)event->bits, event->index);
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    digests *all = context;
    all->of[event->number] += all->sum;
    return HL_CONTINUE;
}

hl_listener digests_listener(digests *all) {
    return (hl_listener){sizeof(hl_listener),
                         all,
                         .dump_begin = on_dump_begin,
                         .new_obj = on_new_obj,
                         .surv_obj = on_surv_obj,
                         .birth = on_birth,
                         .ptr = on_ptr,
                         .root = on_root,
                         .value = on_value,
                         .dump_end = on_dump_end};
}
