/* A dump can catch a collection in the middle of a change, and a file can claim anything. So no walk trusts a
 * size or a link to end. */
#include "analysis/values/collection_forms.h"

#include "base/containers/id_set.h"
#include "base/text/text.h"

#include <stdio.h>

enum { MOST_WRAPPERS = 16, MOST_TREE_DEPTH = 128 };

typedef struct walker {
    const graph *heap;
    const value_table *values;
    item_visitor *visit;
    void *context;

    bool gives_keys; /* as elements */
    bool gives_values;
    bool is_reversed;
    uint64_t to_skip;
    uint64_t to_give;
    id_set visited;
    bool is_unknown;
} walker;

typedef struct slot {
    uint32_t index;
    uint32_t node;
} slot;

typedef ARRAY(slot) slot_list;

static bool give(walker *self, uint32_t key, uint32_t value) {
    if (self->to_skip > 0) return self->to_skip--;
    if (self->gives_keys) value = key;
    if (self->gives_keys || self->gives_values) key = 0;
    return self->to_give-- > 0 && self->visit(self->context, (collection_item){key, value});
}

static uint32_t field_of(const walker *self, uint32_t node, const char *names) {
    uint32_t found = 0;
    for (char name[32]; found == 0 && names && *names; names += *names == '|') {
        names += snprintf(name, sizeof name, "%.*s", (int)strcspn(names, "|"), names);
        found = graph_field_target(self->heap, node, name);
    }
    return found;
}

static uint64_t number_of(const walker *self, uint32_t node, const char *name) {
    return self->values && name ? (uint64_t)value_table_field(self->values, node, name) : 0;
}

/* Where null cannot stand for itself, the JDK keeps a plain Object in a constant. */
static uint32_t unmasked(const walker *self, uint32_t owner, uint32_t node, const char *constant) {
    const hl_class *type = graph_type(self->heap, owner);
    for (; type && node != 0; type = type->superclass) {
        if (graph_static_target(self->heap, id_index_find(&self->heap->index, type->object), constant) ==
            node)
            return 0;
    }
    return node;
}

static bool is_plain_object(const walker *self, uint32_t node) {
    return node != 0 && !graph_type(self->heap, node)->superclass;
}

static uint32_t key_in(const walker *self, uint32_t map, uint32_t node) {
    return is_plain_object(self, node) ? unmasked(self, map, node, "NULL_KEY") : node;
}

static int by_index(const void *left, const void *right) {
    return COMPARE(((const slot *)left)->index, ((const slot *)right)->index);
}

static slot_list slots_of(walker *self, uint32_t array) {
    slot_list slots = {0};
    bool is_sorted = true;
    EACH_EDGE(edge, self->heap, array) {
        slot found = {self->heap->indexes[edge], graph_target(self->heap, edge)};
        is_sorted &= slots.count == 0 || slots.items[slots.count - 1].index < found.index;
        if (self->heap->kinds[edge] == HL_POINTER_ELEMENT) self->is_unknown |= !array_push(&slots, found);
    }
    if (!is_sorted) array_sort(&slots, by_index);
    return slots;
}

/* 0 if it is null. */
static uint32_t slot_at(const slot_list *slots, uint32_t index) {
    const slot *found =
        slots->count ? bsearch(&(slot){index, 0}, slots->items, slots->count, sizeof *found, by_index) : NULL;
    return found ? found->node : 0;
}

static void walk_array(walker *self, uint32_t node, uint32_t array, const char *size,
                       const slot_list *slots) {
    hl_array recorded;
    uint64_t length = slots->count ? (uint64_t)slots->items[slots->count - 1].index + 1 : 0;
    if (self->values && value_table_array(self->values, array, &recorded))
        length = size && number_of(self, node, size) < recorded.length ? number_of(self, node, size)
                                                                       : recorded.length;
    if (length > graph_size(self->heap, array)) length = graph_size(self->heap, array);
    size_t next = 0;
    for (uint64_t index = 0; index < length; index++) {
        bool is_set = next < slots->count && slots->items[next].index == index;
        if (!give(self, 0, is_set ? slots->items[next++].node : 0)) return;
    }
}

/* Unless it is full, its start is where its gap ends. */
static void walk_ring(walker *self, const slot_list *slots, uint64_t head) {
    size_t first = 0;
    for (size_t i = 1; i < slots->count; i++) {
        if (slots->items[i].index == head || slots->items[i].index > slots->items[i - 1].index + 1) first = i;
    }
    for (size_t i = 0; i < slots->count && give(self, 0, slots->items[(first + i) % slots->count].node);) i++;
}

static bool give_entry(walker *self, uint32_t map, uint32_t entry) {
    uint32_t key = field_of(self, entry, "key");
    return give(self, key_in(self, map, key ? key : graph_referent(self->heap, entry)),
                field_of(self, entry, "value|val"));
}

static bool is_new(walker *self, uint32_t node) {
    return node != 0 && id_set_add(&self->visited, node) && !self->visited.failed;
}

static bool walk_buckets(walker *self, uint32_t map, const slot_list *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        uint32_t entry = slots->items[i].node;
        const char *type = graph_type(self->heap, entry)->name;
        /* A thread's entries have no chain, and their `next` is the collector's. */
        const char *link = strstr(type, "$ThreadLocalMap$") ? NULL : "next";
        if (text_ends_with(type, "$ForwardingNode") || text_ends_with(type, "$ReservationNode")) continue;
        if (text_ends_with(type, "$TreeBin")) entry = field_of(self, entry, "first");
        for (; is_new(self, entry); entry = link ? graph_last_field_target(self->heap, entry, link) : 0) {
            if (!give_entry(self, map, entry)) return false;
        }
    }
    return true;
}

static void walk_chain(walker *self, uint32_t node, const collection_form *form, uint32_t link) {
    bool is_map = form->kind == OF_ENTRIES;
    /* A deque's head is only near its first node. */
    id_set before = {0};
    for (uint32_t earlier; !is_map && (earlier = field_of(self, link, "prev")) != 0 &&
                           id_set_add(&before, earlier) && !before.failed &&
                           field_of(self, earlier, "next") == link;)
        link = earlier;
    id_set_free(&before);
    for (; is_new(self, link); link = field_of(self, link, form->detail)) {
        uint32_t item = field_of(self, link, is_map ? "value|val" : "item");
        bool is_spent = item == 0 || item == link || (is_map && field_of(self, link, "key") == 0);
        if (form->kept == IN_QUEUE && is_spent) continue;
        if (!(is_map ? give_entry(self, node, link) : give(self, 0, item))) return;
    }
}

static void walk_tree(walker *self, uint32_t map, uint32_t entry) {
    uint32_t above[MOST_TREE_DEPTH];
    for (size_t depth = 0;; entry = field_of(self, entry, "right")) {
        for (; depth < MOST_TREE_DEPTH && is_new(self, entry); entry = field_of(self, entry, "left"))
            above[depth++] = entry;
        if (depth == 0 || !give_entry(self, map, entry = above[--depth])) return;
    }
}

static void walk_few(walker *self, uint32_t node, const collection_form *form, uint32_t first) {
    uint32_t second = field_of(self, node, form->detail);
    if (form->kind == OF_ENTRIES) {
        give(self, first, second);
    } else if (give(self, 0, first) && second != 0 && !is_plain_object(self, second)) {
        give(self, 0, second);
    }
}

static void walk_enum_slots(walker *self, uint32_t node, const collection_form *form,
                            const slot_list *slots) {
    slot_list keys = slots_of(self, field_of(self, node, form->detail));
    for (size_t i = 0; i < slots->count && give(self, slot_at(&keys, slots->items[i].index),
                                                unmasked(self, node, slots->items[i].node, "NULL"));)
        i++;
    array_free(&keys);
}

static void walk_enum_bits(walker *self, uint32_t node, const collection_form *form,
                           const slot_list *constants) {
    uint64_t word = number_of(self, node, form->detail);
    hl_array words = {.count = 1, .elements = &word};
    if (field_of(self, node, form->detail))
        value_table_array(self->values, field_of(self, node, form->detail), &words);
    for (const slot *each = constants->items; each && each < constants->items + constants->count; each++) {
        bool is_member = each->index / 64 < words.count &&
                         (words.elements == &word || words.type == HL_LONG) &&
                         ((const uint8_t *)words.elements)[each->index / 8] >> each->index % 8 & 1;
        if (is_member && !give(self, 0, each->node)) return;
    }
}

static void walk_slots(walker *self, uint32_t node, const collection_form *form, uint32_t array) {
    slot_list slots = slots_of(self, array);
    bool goes_on = true;
    switch (form->kept) {
    case IN_ARRAY: walk_array(self, node, array, form->detail, &slots); break;
    case IN_RING: walk_ring(self, &slots, number_of(self, node, form->detail)); break;
    case IN_ENUM_SLOTS: walk_enum_slots(self, node, form, &slots); break;
    case IN_ENUM_BITS: walk_enum_bits(self, node, form, &slots); break;
    case IN_BUCKETS:
        goes_on = walk_buckets(self, node, &slots);
        array_free(&slots);
        slots = slots_of(self, field_of(self, node, form->detail));
        if (goes_on) walk_buckets(self, node, &slots);
        break;
    default:
        for (const slot *each = slots.items; goes_on && each && each < slots.items + slots.count; each++) {
            if (form->kept == IN_SLOTS) goes_on = give(self, 0, each->node);
            if (form->kept == IN_PAIRS && each->index % 2 == 0)
                goes_on = give(self, key_in(self, node, each->node), slot_at(&slots, each->index + 1));
        }
    }
    array_free(&slots);
}

/* Gives the form of the collection inside all wrappers, and moves the node there. Null if that is not known.
 */
static const collection_form *unwrap(walker *self, uint32_t *node) {
    const collection_form *form = collection_form_of(graph_type(self->heap, *node));
    for (int left = MOST_WRAPPERS; form && form->kept >= IN_OTHER && form->kept != IN_NOTHING; left--) {
        uint32_t inner = field_of(self, *node, form->field);
        /* Until JDK 9, Properties used the table that it inherits. */
        if (inner == 0 && strcmp(form->name, "Properties") == 0) {
            const hl_class *type = graph_type(self->heap, *node);
            while (type->superclass && collection_form_of(type) == form) type = type->superclass;
            return collection_form_of(type);
        }
        if (inner == 0 || left == 0 || (form->kept == IN_OTHERS_RANGE && !self->values)) return NULL;
        bool has_bounds = form->kept == IN_OTHERS_REVERSE && form->detail &&
                          !(number_of(self, *node, "fromStart") && number_of(self, *node, "toEnd"));
        self->is_reversed ^= form->kept == IN_OTHERS_REVERSE || number_of(self, *node, "reversed");
        if (has_bounds || (form->kept == IN_OTHERS_REVERSE && self->to_give != UINT64_MAX)) return NULL;
        const collection_form *inside = collection_form_of(graph_type(self->heap, inner));
        bool is_view_of_map = inside && form->kind == OF_ELEMENTS && inside->kind == OF_ENTRIES;
        self->gives_keys |= is_view_of_map && form->kept == IN_OTHER;
        self->gives_values |= form->kept == IN_OTHERS_VALUES;
        if (form->kept == IN_OTHERS_RANGE) self->to_skip += number_of(self, *node, "offset");
        if (form->kept == IN_OTHERS_RANGE && self->to_give == UINT64_MAX)
            self->to_give = number_of(self, *node, "size");
        form = inside;
        *node = inner;
    }
    return form;
}

typedef struct item_list {
    ARRAY(collection_item) all;
    bool lacks_memory;
} item_list;

static bool keep_item(void *context, collection_item item) {
    item_list *kept = context;
    return !(kept->lacks_memory = !array_push(&kept->all, item));
}

bool collection_walk(const graph *heap, const value_table *values, uint32_t node, item_visitor *visit,
                     void *context) {
    walker self = {heap, values, visit, context, .to_give = UINT64_MAX};
    const collection_form *form = unwrap(&self, &node);
    if (!form || (!values && (form->kept == IN_COPIES || form->kept == IN_ENUM_BITS))) return false;
    item_list kept = {0};
    if (self.is_reversed) {
        self.visit = keep_item;
        self.context = &kept;
    }
    uint32_t start = form->field ? field_of(&self, node, form->field) : node;
    switch (form->kept) {
    case IN_CHAIN:
    case IN_QUEUE: walk_chain(&self, node, form, start); break;
    case IN_TREE: walk_tree(&self, node, start); break;
    case IN_FIELDS: walk_few(&self, node, form, start); break;
    case IN_COPIES:
        for (uint32_t left = (uint32_t)number_of(&self, node, form->detail);
             left > 0 && give(&self, 0, start);)
            left--;
        break;
    case IN_NOTHING: break;
    default: walk_slots(&self, node, form, start);
    }
    for (size_t left = kept.all.count; left > 0 && visit(context, kept.all.items[left - 1]);) left--;
    bool is_known = !self.is_unknown && !self.visited.failed && !kept.lacks_memory;
    array_free(&kept.all);
    id_set_free(&self.visited);
    return is_known;
}
