#include "tests/analysis/toy_program.h"

#include "tests/support/random.h"

#include <inttypes.h>

enum { FIRST, SECOND };        /* of a part */
enum { KEY, VALUE, IN_CHAIN }; /* of a map's node */
enum { BEFORE, AFTER, ITEM };  /* of a link */
enum { TREE_FANOUT = 8, TREE_LEVELS = 4, NATIVE_BUFFER_BYTES = 64 << 10 };
enum { START_MS = 100000000, REPEAT_MS = 40, HOUR_MS = 3600000 };

typedef struct toy_classes {
    const hl_class *list, *map, *node, *key, *weak_reference, *buffer, *item, *link, *page;
} toy_classes;

typedef struct part {
    toy_heap *heap;
    const toy_classes *types;
    toy **fields;
    uint64_t state;
    size_t pace; /* entries in a round */
    size_t item_bytes;
    size_t count;
} part;

static toy *new_item(part *self) {
    toy *item = toy_new(self->heap, self->types->item);
    item->slots[0] = toy_bytes(self->heap, self->item_bytes + random_below(&self->state, 64));
    return item;
}

/* The array of a list or a map, which is made if there is none. */
static toy **array_of(part *self, int field, const hl_class *type) {
    if (!self->fields[field]) {
        self->fields[field] = toy_new(self->heap, type);
        self->fields[field]->slots[0] = toy_array(self->heap, 16);
    }
    return &self->fields[field]->slots[0];
}

static void list_set(part *self, int field, size_t index, toy *element) {
    toy **array = array_of(self, field, self->types->list);
    if (index == (*array)->slot_count) {
        toy *larger = toy_array(self->heap, index + index / 2);
        memcpy(larger->slots, (*array)->slots, index * sizeof(toy *));
        *array = larger;
    }
    (*array)->slots[index] = element;
}

static void put_in_bucket(toy *table, toy *node) {
    toy **end = &table->slots[hash_mix(node->slots[KEY]->described.id) % table->slot_count];
    while (*end) end = &(*end)->slots[IN_CHAIN];
    node->slots[IN_CHAIN] = NULL;
    *end = node;
}

static void map_add(part *self, int field, size_t count, toy *value) {
    toy **table = array_of(self, field, self->types->map);
    if (count * 4 >= (*table)->slot_count * 3) {
        toy *larger = toy_array(self->heap, 2 * (*table)->slot_count);
        for (size_t i = 0; i < (*table)->slot_count; i++) {
            for (toy *node = (*table)->slots[i], *next; node; node = next) {
                next = node->slots[IN_CHAIN];
                put_in_bucket(larger, node);
            }
        }
        *table = larger;
    }
    toy *node = toy_new(self->heap, self->types->node);
    node->slots[KEY] = toy_new(self->heap, self->types->key);
    node->slots[VALUE] = value;
    put_in_bucket(*table, node);
}

/* The two fields are its ends. Past `bound` links, the oldest goes. */
static void link_last(part *self, size_t bound) {
    toy *link = toy_new(self->heap, self->types->link);
    link->slots[ITEM] = new_item(self);
    link->slots[BEFORE] = self->fields[SECOND];
    *(self->fields[SECOND] ? &self->fields[SECOND]->slots[AFTER] : &self->fields[FIRST]) = link;
    self->fields[SECOND] = link;
    if (self->count < bound) return;
    self->fields[FIRST] = self->fields[FIRST]->slots[AFTER];
    self->fields[FIRST]->slots[BEFORE] = NULL;
}

/* Copies each page from the root to the key's leaf. */
static void tree_set(part *self, size_t key) {
    toy **place = &self->fields[FIRST];
    for (int level = TREE_LEVELS - 1; level >= 0; level--) {
        toy *page = toy_new(self->heap, self->types->page);
        toy *below = page->slots[0] = toy_array(self->heap, TREE_FANOUT);
        if (*place) memcpy(below->slots, (*place)->slots[0]->slots, TREE_FANOUT * sizeof(toy *));
        *place = page;
        place = &below->slots[(key >> 3 * level) % TREE_FANOUT];
    }
    *place = new_item(self);
}

static toy *new_weak_reference(part *self, toy *referent) {
    toy *reference = toy_new(self->heap, self->types->weak_reference);
    reference->is_weak = true;
    reference->slots[0] = referent;
    return reference;
}

static toy *new_buffer(part *self) {
    toy *made = toy_new(self->heap, self->types->buffer);
    made->native_bytes = NATIVE_BUFFER_BYTES;
    return made;
}

static void move_one(part *self, uint32_t rounds) {
    size_t all = (size_t)2 * rounds * self->pace;
    for (size_t i = 0; self->count == 0 && i < all; i++) list_set(self, FIRST, i, new_item(self));
    toy **waiting = &self->fields[FIRST]->slots[0]->slots[all - 1 - self->count];
    list_set(self, SECOND, self->count, *waiting);
    *waiting = NULL;
}

static void take_step(part *self, part_kind kind, uint32_t rounds) {
    size_t in_ring = self->count % self->pace;
    switch (kind) {
    case GROWING_LIST: list_set(self, FIRST, self->count, new_item(self)); break;
    case GROWING_MAP:
    case CHURNING_MAP: map_add(self, FIRST, self->count, new_item(self)); break;
    case GROWING_DOUBLY_LINKED_LIST: link_last(self, SIZE_MAX); break;
    case GROWING_COPIED_TREE: tree_set(self, self->count); break;
    case GROWING_TWO_INDEXES:
        list_set(self, FIRST, self->count, new_item(self));
        map_add(self, SECOND, self->count, self->fields[FIRST]->slots[0]->slots[self->count]);
        break;
    case GROWING_CLEARED_REFERENCES:
        list_set(self, FIRST, self->count, new_weak_reference(self, NULL));
        break;
    case GROWING_NATIVE_BUFFERS: list_set(self, FIRST, self->count, new_buffer(self)); break;
    case FULL_CACHE: link_last(self, self->pace / 2); break;
    case CACHE_THAT_FILLS: link_last(self, self->pace * 5 / 2); break;
    case REWRITTEN_TREE: tree_set(self, in_ring); break;
    case MOVING_OBJECTS: move_one(self, rounds); break;
    case WEAKLY_HELD_GARBAGE: list_set(self, FIRST, in_ring, new_weak_reference(self, new_item(self))); break;
    case REPLACED_NATIVE_BUFFERS: list_set(self, FIRST, in_ring, new_buffer(self)); break;
    default:
        if (self->count < self->pace) map_add(self, FIRST, self->count, new_item(self));
    }
    self->count++;
}

/* No two rounds do quite the same amount of work. */
static void run_round(part *self, part_kind kind, uint32_t rounds) {
    if (kind == CHURNING_MAP && self->count > 0) {
        toy *table = self->fields[FIRST]->slots[0];
        memset(table->slots, 0, table->slot_count * sizeof(toy *));
        self->count = 0;
    }
    for (size_t left = self->pace + random_below(&self->state, self->pace / 4); left > 0; left--)
        take_step(self, kind, rounds);
}

static toy_classes define_classes(toy_heap *heap, const char *suffix) {
    toy_classes types;
    types.list = toy_class(heap, "java.util.ArrayList", NULL, "elementData");
    types.map = toy_class(heap, "java.util.HashMap", NULL, "table");
    types.node = toy_class(heap, "java.util.HashMap$Node", NULL, "key value next");
    types.key = toy_class(heap, "java.lang.Long", NULL, "");
    const hl_class *reference = toy_class(heap, "java.lang.ref.Reference", NULL, "referent queue next");
    types.weak_reference = toy_class(heap, "java.lang.ref.WeakReference", reference, "");
    types.buffer = toy_class(heap, "java.nio.DirectByteBuffer", NULL, "");
    types.item = toy_class(heap, text_of("shop.Order%s", suffix), NULL, "text");
    types.link = toy_class(heap, text_of("shop.Link%s", suffix), NULL, "before after order");
    types.page = toy_class(heap, text_of("shop.Page%s", suffix), NULL, "below");
    return types;
}

toy_growth toy_record(const toy_plan *plan, const char *path) {
    const char *suffix = plan->suffix ? plan->suffix : "";
    toy_heap *heap = toy_heap_begin();
    toy_classes types = define_classes(heap, suffix);
    toy *owners[MOST_PARTS] = {0};
    part parts[MOST_PARTS] = {0};
    for (size_t i = 0; i < plan->part_count; i++) {
        owners[i] = toy_statics(heap, text_of("shop.Part%zu%s", i, suffix), "first second");
        parts[i] = (part){heap, &types, owners[i]->slots, .state = (plan->seed * MOST_PARTS + i) << 32};
        parts[i].pace = 50 + random_below(&parts[i].state, 50);
        parts[i].item_bytes = 300 + random_below(&parts[i].state, 1000);
    }
    toy_growth growth = {0};
    toy_weight at_first[MOST_PARTS] = {0};
    for (uint32_t round = 1; round <= plan->rounds; round++) {
        for (size_t i = 0; i < plan->part_count; i++) run_round(&parts[i], plan->parts[i], plan->rounds);
        if (round == plan->skipped_round) continue;
        for (size_t i = 0; i < plan->part_count; i++) {
            toy_weight now = toy_weigh(heap, owners[i]);
            if (heap->dumps == 0) at_first[i] = now;
            growth.of_part[i] =
                (toy_weight){now.bytes - at_first[i].bytes, now.native_bytes - at_first[i].native_bytes};
        }
        uint64_t time_ms = START_MS + round * plan->round_ms;
        if (plan->set_back_round != 0 && round >= plan->set_back_round) time_ms -= HOUR_MS;
        for (uint64_t again = 0; again <= (round == plan->repeated_round ? plan->repeats : 0); again++)
            toy_dump(heap, time_ms + again * REPEAT_MS, plan->resources ? &plan->resources[round - 1] : NULL);
    }
    toy_heap_save(heap, path);
    return growth;
}

toy_plan random_plan(uint64_t seed, bool is_healthy) {
    uint64_t state = ~seed << 32;
    toy_plan plan = {.seed = seed, .round_ms = seed / 2 % 2 ? 60000 : 500};
    plan.rounds = 5 + (uint32_t)random_below(&state, 5);
    size_t leaks = is_healthy ? 0 : 1 + random_below(&state, 3);
    plan.part_count = leaks + 2 + random_below(&state, 3);
    for (size_t i = 0; i < plan.part_count; i++) {
        plan.parts[i] =
            (part_kind)(i < leaks ? random_below(&state, LEAKING_KINDS)
                                  : LEAKING_KINDS + random_below(&state, PART_KINDS - LEAKING_KINDS));
    }
    return plan;
}

const char *plan_text(const toy_plan *plan) {
    const char *kinds = "";
    for (size_t i = 0; i < plan->part_count; i++) kinds = text_of("%s %d", kinds, plan->parts[i]);
    return text_of("seed %" PRIu64 ", kinds%s, %u rounds of %" PRIu64
                   " ms, suffix '%s', without round %u, round %u repeated %u times",
                   plan->seed, kinds, plan->rounds, plan->round_ms, plan->suffix ? plan->suffix : "",
                   plan->skipped_round, plan->repeated_round, plan->repeats);
}
