#include "agent/engines/direct/zgc/header_walk.h"

#include "agent/engines/direct/zgc/lookahead.h"
#include "agent/jvm/unfinished_thread.h"

/* An untagged object that the JVM has yet to visit. The JVM names a referrer only by its tag, but it visits
 * the last entered first, and reports each one's class first (VM_HeapWalkOperation in prims/jvmtiTagMap.cpp).
 */
typedef struct entered {
    uint64_t id_word;
    uint64_t class_tag;
    address object;
    uint64_t size;
} entered;

typedef struct adapter {
    header_ids *ids;
    attempt *current;
    const walk_visitor *visitor;
    walk_totals *totals;
    ARRAY(entered) stack;
    entered referrer; /* the untagged object that is being visited */
} adapter;

static walk_verdict give_up_for(adapter *self, give_up reason) {
    pause_give_up(&self->current->meter, reason);
    return WALK_ABORT;
}

static walk_verdict refuse_layout(adapter *self) {
    self->current->is_hopeless = true;
    fail_direct(self->current->error, DIRECT_UNKNOWN_LAYOUT);
    return give_up_for(self, GAVE_UP_EXHAUSTED);
}

uint64_t id_word_of(header_ids *ids, hl_id id) {
    uint64_t id_word = identity_word_for(&ids->known->ids, id, id_history_of(&ids->history, id));
    if (id_set_has(&ids->history.current, id)) identity_see(&ids->known->ids, &id_word);
    return id_word;
}

/* Without room, the object gets a tag, and tags have a budget of their own. */
static void make_room_for(const adapter *self, uint64_t header) {
    side_table *table = &self->ids->setup->registered->table;
    if (header_state_of(&self->ids->setup->layout.spot, header) == HEADER_FOREIGN &&
        side_table_growth_bytes(table, 1) != 0 &&
        side_table_growth_bytes(table, table->count / 2 + 1) <= self->current->spare_bytes)
        side_table_reserve(table, table->count / 2 + 1);
}

/* 0 if the object's id is in a tag, or is to be. */
static hl_id id_in_header(adapter *self, const walk_object *object, uint64_t *header) {
    header_ids *ids = self->ids;
    hl_id id = header_ids_in(ids, *header);
    if (id != 0) return object->tag == 0 ? id : 0;
    make_room_for(self, *header);
    if (object->tag == 0) return header_ids_give(ids, header) ? header_ids_in(ids, *header) : 0;
    uint64_t id_word = object->tag;
    sighting seen = identity_see(&ids->known->ids, &id_word);
    if (seen == SEEN_ALREADY || !header_ids_bind(ids, header, id_word_id(id_word))) return 0;
    id_history_adopt(&ids->history, id_word_id(id_word), seen);
    return id_word_id(id_word);
}

static walk_verdict pass_on(const adapter *self, const walk_root *root, const walk_reference *reference,
                            walk_object *object) {
    const walk_visitor *next = self->visitor;
    walk_verdict verdict =
        root ? next->root(next->context, root, object) : next->reference(next->context, reference, object);
    if (verdict == WALK_ENTER) self->totals->live.bytes += object->size;
    return verdict;
}

/* The JVM gives the tags of classes and of virtual threads with what they hold, so those keep real ones. */
static bool needs_tag(const adapter *self, const walk_object *object) {
    return object->tag & TAG_IS_SLOT || object->class_tag == self->ids->known->classes.class_class_tag ||
           is_virtual_thread_class(object->class_tag);
}

/* It has a root or a reference. */
static walk_verdict visit(adapter *self, const walk_root *root, const walk_reference *reference,
                          walk_object *object) {
    const hotspot *spot = &self->ids->setup->layout.spot;
    if (self->current->meter.reason != GOING_ON) return WALK_ABORT;
    if ((uint64_t)object->tag_place[-1] != object->size) return refuse_layout(self);
    uint64_t *header = needs_tag(self, object) ? NULL : header_of(spot, reported_object(object->tag_place));
    hl_id id = header ? id_in_header(self, object, header) : 0;
    if (id != 0) object->tag = id_word_of(self->ids, id);
    walk_verdict verdict = pass_on(self, root, reference, object);
    if (id == 0) {
        self->totals->tagged += verdict == WALK_ENTER;
        return verdict;
    }
    entered next = {object->tag, object->class_tag, reported_object(object->tag_place), object->size};
    object->tag = 0;
    if (verdict != WALK_ENTER) return verdict;
    prefetch_targets(next.object, next.size);
    id_history_note(&self->ids->history, id);
    self->totals->live.entries += header_state_of(spot, *header) == HEADER_IN_TABLE;
    return array_push(&self->stack, next) ? WALK_ENTER : give_up_for(self, GAVE_UP_EXHAUSTED);
}

static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    return visit(context, root, NULL, object);
}

PREFETCHER prefetch_stack(const adapter *self) {
    enum { TARGETS_AHEAD = 3, OBJECTS_AHEAD = 8 };
    const entered *top = self->stack.items + self->stack.count;
    if (self->stack.count < OBJECTS_AHEAD) return;
    __builtin_prefetch(memory_at(top[-OBJECTS_AHEAD].object));
    __builtin_prefetch(memory_at(top[-OBJECTS_AHEAD].object + 64));
    prefetch_targets(top[-TARGETS_AHEAD].object, top[-TARGETS_AHEAD].size);
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    adapter *self = context;
    entered *referrer = &self->referrer;
    if (reference->referrer_tag != 0) return visit(self, NULL, reference, object);
    if (reference->kind == WALK_TO_CLASS) {
        if (self->stack.count == 0) return refuse_layout(self);
        *referrer = self->stack.items[--self->stack.count];
        if (referrer->class_tag != 0 && referrer->class_tag != object->tag) return refuse_layout(self);
        prefetch_stack(self);
    }
    if (reference->kind == HL_POINTER_ELEMENT)
        prefetch_later_element(referrer->object, referrer->size, reference->index);
    return visit(self, NULL, &(walk_reference){reference->kind, referrer->id_word, reference->index}, object);
}

static walk_verdict on_value(void *context, hl_value *value, uint64_t tag, uint64_t class_tag) {
    const adapter *self = context;
    return self->visitor->value(self->visitor->context, value, tag ? tag : self->referrer.id_word, class_tag);
}

static walk_verdict on_array(void *context, hl_array *array, uint64_t tag) {
    const adapter *self = context;
    return self->visitor->array(self->visitor->context, array, tag ? tag : self->referrer.id_word);
}

bool header_walk(header_ids *ids, attempt *current, bool *use_follow, const walk_visitor *visitor,
                 walk_totals *totals) {
    adapter self = {ids, current, visitor, .totals = totals};
    walk_visitor adapted = {&self,
                            on_root,
                            on_reference,
                            visitor->value ? on_value : NULL,
                            visitor->array ? on_array : NULL,
                            .materialises = visitor->materialises};
    bool ok = walk_in_pause(ids->known->vm, &current->meter, use_follow, &adapted, current->error) &&
              (self.stack.count == 0 || refuse_layout(&self) != WALK_ABORT);
    array_free(&self.stack);
    return ok;
}
