#include "agent/engines/walk/trace.h"

#include "format/events/primitive.h"

static walk_verdict abort_for(trace *state, give_up reason) {
    pause_give_up(state->meter, reason);
    return WALK_ABORT;
}

static bool give_tag(trace *state, walk_object *object) {
    if (state->tag_budget == 0) {
        pause_give_up(state->meter, GAVE_UP_TAG_BUDGET);
        return false;
    }
    state->tag_budget--;
    object->tag = identity_new_tag(state->classes->ids, object->class_tag == state->classes->class_class_tag);
    if (object->tag == 0) pause_give_up(state->meter, GAVE_UP_EXHAUSTED);
    return object->tag != 0;
}

/* The size before the tag shows that the callback's arguments lie as reported_object expects. */
static void note_buffer(const trace *state, const walk_object *object, hl_id id) {
    if (state->buffers->layout.address_at == 0 || (uint64_t)object->tag_place[-1] != object->size) return;
    found_buffer found =
        buffer_read(&state->buffers->layout, reported_object(object->tag_place), object->size);
    found.object = id;
    buffers_add(state->buffers, found);
}

/* Fills in the object's part of a step. */
static inline bool see(trace *state, walk_object *object, step *next) {
    if (object->tag == 0 && !give_tag(state, object)) return false;
    const identities *ids = state->classes->ids;
    mirror *slot = identity_mirror(ids, object->tag);
    uint64_t *id_word = slot ? &slot->id_word : &object->tag;
    next->sighting = (uint8_t)identity_see(ids, id_word);
    next->to = id_word_id(*id_word);
    next->size = object->size;
    if (next->sighting != SEEN_ALREADY && is_buffer_class(state->buffers, object->class_tag))
        note_buffer(state, object, next->to);
    return true;
}

static walk_verdict abort_for_room(trace *state) {
    return abort_for(state, monotonic_ns() < state->meter->deadline ? GAVE_UP_SLOW_DISK : GAVE_UP_MAX_PAUSE);
}

/* `holder_tag` is 0 unless the step is a pointer that has a holder. */
static inline walk_verdict emit(trace *state, step *next, uint64_t class_tag, uint64_t holder_tag) {
    walk_verdict verdict = next->sighting == SEEN_ALREADY ? WALK_PASS : WALK_ENTER;
    backlog *later = &state->later;
    if (next->sighting != SEEN_ALREADY) {
        const class_record *type = classes_find(state->classes, class_tag);
        if (type) {
            next->type = &type->described;
        } else {
            if (!backlog_add_object(later, next, class_tag)) return abort_for(state, GAVE_UP_BACKLOG);
            next->sighting = SEEN_ALREADY;
        }
    }
    if (next->kind != 0) {
        const class_record *holder = classes_find(state->classes, holder_tag);
        if (holder) step_set_holder(next, holder);
        bool holder_is_known = holder_tag == 0 || (holder && class_has_fields(holder));
        if (!holder_is_known || backlog_has(later, next->to) || backlog_has(later, next->from)) {
            if (!backlog_add_pointer(later, next, holder_tag)) return abort_for(state, GAVE_UP_BACKLOG);
            next->kind = 0;
        }
    }
    if (next->sighting == SEEN_ALREADY && next->kind == 0) return verdict;
    step *room = pipeline_next(state->out, 1);
    if (!room) return abort_for_room(state);
    *room = *next;
    return verdict;
}

/* The JVM visits a primitive array later, with its elements. */
static inline walk_verdict add_length(trace *state, walk_verdict verdict, const walk_object *object) {
    if (state->max_array == 0 || verdict != WALK_ENTER || object->length < 0) return verdict;
    const class_record *type = classes_find(state->classes, object->class_tag);
    if (type && type->kind > HL_REFERENCE_ARRAY) return verdict;
    step length = {.to = id_word_id(object->tag), .index = (uint32_t)object->length, .kind = STEP_ARRAY};
    return emit(state, &length, 0, 0) == WALK_ABORT ? WALK_ABORT : verdict;
}

static walk_verdict on_value(void *context, hl_value *value, uint64_t tag, uint64_t class_tag) {
    trace *state = context;
    if (!pause_may_go_on(state->meter)) return WALK_ABORT;
    step next = {.to = identity_id(state->classes->ids, tag),
                 .size = (uint64_t)value->bits,
                 .index = value->index,
                 .kind = value->is_static ? STEP_STATIC_VALUE : STEP_VALUE,
                 .primitive = (uint8_t)value->type};
    uint64_t holder_tag = value->is_static ? tag : class_tag;
    return value->bits == 0 || next.to == 0 || holder_tag == 0 ? WALK_PASS
                                                               : emit(state, &next, 0, holder_tag);
}

static walk_verdict on_array(void *context, hl_array *array, uint64_t tag) {
    trace *state = context;
    array_cap(array, state->max_array);
    if (!(array_is_slow(array) ? pause_has_time(state->meter) : pause_may_go_on(state->meter)))
        return WALK_ABORT;
    size_t bytes = array_stored_bytes(array);
    step *room = pipeline_next(state->out, 1 + steps_for(bytes));
    if (!room) return abort_for_room(state);
    *room = (step){.from = array->count,
                   .to = id_word_id(tag),
                   .size = array->digest,
                   .index = array->length,
                   .kind = STEP_ARRAY,
                   .primitive = (uint8_t)array->type};
    if (bytes > 0) memcpy(room + 1, array->elements, bytes);
    return WALK_PASS;
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    trace *state = context;
    if (!pause_may_go_on(state->meter)) return WALK_ABORT;
    if (object->tag == TAG_OWN_THREAD) return WALK_PASS;
    step next = {.from = identity_id(state->classes->ids, reference->referrer_tag),
                 .index = reference->index,
                 .kind = (uint8_t)reference->kind};
    if (!see(state, object, &next)) return WALK_ABORT;

    uint64_t holder_tag = 0;
    if (reference->kind == HL_POINTER_FIELD || reference->kind == HL_POINTER_ELEMENT) {
        holder_tag = state->referrer_class_tag;
    } else if (reference->kind == HL_POINTER_STATIC) {
        holder_tag = reference->referrer_tag;
    } else if (reference->kind == WALK_TO_CLASS && reference->referrer_tag & TAG_IS_SLOT) {
        next.kind = HL_POINTER_SUPERCLASS;
    } else if (reference->kind == WALK_TO_CLASS) {
        state->referrer_class_tag = object->tag;
        backlog_note_class(&state->later, next.from, object->tag);
    }
    return add_length(state, emit(state, &next, object->class_tag, holder_tag), object);
}

static walk_verdict enter(trace *state, walk_object *object, step next) {
    return see(state, object, &next) ? add_length(state, emit(state, &next, object->class_tag, 0), object)
                                     : WALK_ABORT;
}

static walk_verdict enter_root(trace *state, const walk_root *root, hl_id thread, walk_object *object) {
    walk_verdict verdict = enter(state, object, (step){0});
    hl_id id = identity_id(state->classes->ids, object->tag);
    found_root found = {{id, root->kind, thread, root->depth, NULL}, root->method};
    return roots_add(state->roots, found, object->tag & TAG_IS_SLOT) ? verdict
                                                                     : abort_for(state, GAVE_UP_EXHAUSTED);
}

/* Locals follow a root for their thread: HL_ROOT_THREAD, or HL_ROOT_OTHER for a mounted virtual thread. Those
 * of an unmounted one come when the walk visits it. */
static walk_verdict on_local(trace *state, const walk_root *root, walk_object *object) {
    const identities *ids = state->classes->ids;
    if (root->thread_tag == TAG_OWN_THREAD) {
        return id_set_has(state->wanted, identity_id(ids, object->tag)) ? enter(state, object, (step){0})
                                                                        : WALK_PASS;
    }
    /* From JDK 21 the tag is read before that root gives the thread its first. */
    hl_id thread = identity_id(ids, root->thread_tag ? root->thread_tag : state->last_root_tag);
    bool follows_its_root = thread == identity_id(ids, state->last_root_tag);
    if (follows_its_root && state->only_wanted) return WALK_PASS;
    if (follows_its_root && state->last_root_is_thread) return enter_root(state, root, thread, object);
    if (!follows_its_root && !identity_is_reached(ids, root->thread_tag))
        return enter_root(state, root, 0, object);
    stacks_note_virtual(&state->roots->stacks, (virtual_frame){thread, root->depth, root->method});
    return enter(state, object, (step){.from = thread, .index = root->depth, .kind = HL_POINTER_LOCAL});
}

static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    trace *state = context;
    if (!pause_may_go_on(state->meter)) return WALK_ABORT;
    if (object->tag == TAG_OWN_THREAD) return WALK_PASS;
    if (root->kind == HL_ROOT_STACK_LOCAL || root->kind == HL_ROOT_JNI_LOCAL)
        return on_local(state, root, object);
    walk_verdict verdict = state->only_wanted ? WALK_PASS : enter_root(state, root, 0, object);
    state->last_root_tag = object->tag;
    state->last_root_is_thread = root->kind == HL_ROOT_THREAD;
    return verdict;
}

walk_visitor trace_visitor(trace *state) {
    bool has_values = state->max_array > 0;
    return (walk_visitor){state, on_root, on_reference, has_values ? on_value : NULL,
                          .array = has_values ? on_array : NULL};
}
