#include "agent/engines/walk/backlog.h"

static bool has_room(const backlog *later) {
    return later->objects.count + later->pointers.count < BACKLOG_MAX_STEPS;
}

bool backlog_add_object(backlog *later, const step *object, uint64_t class_tag) {
    waiting_step waiting = {{.to = object->to, .size = object->size, .sighting = object->sighting},
                            class_tag};
    return has_room(later) && array_push(&later->objects, waiting) &&
           id_map_put(&later->positions, object->to, later->objects.count);
}

bool backlog_add_pointer(backlog *later, const step *pointer, uint64_t holder_tag) {
    waiting_step waiting = {*pointer, holder_tag};
    waiting.step.sighting = SEEN_ALREADY;
    return has_room(later) && array_push(&later->pointers, waiting);
}

static bool resolve_classes(backlog *later, class_table *classes, hl_error *error) {
    for (size_t i = 0; i < later->objects.count; i++) {
        waiting_step *object = &later->objects.items[i];
        const class_record *type = classes_named_or_stand_in(classes, object->class_tag, error);
        if (!type) return false;
        object->step.type = &type->described;
    }
    for (size_t i = 0; i < later->pointers.count; i++) {
        waiting_step *pointer = &later->pointers.items[i];
        if (pointer->class_tag == 0) continue;
        const class_record *holder = classes_named_or_stand_in(classes, pointer->class_tag, error);
        if (!holder) return false;
        step_set_holder(&pointer->step, holder);
    }
    return true;
}

bool backlog_deliver(backlog *later, class_table *classes, const hub *listeners, hl_error *error) {
    bool ok = resolve_classes(later, classes, error) && classes_publish(classes, listeners);
    for (size_t i = 0; ok && i < later->objects.count; i++) {
        ok = step_deliver(listeners, &later->objects.items[i].step);
    }
    for (size_t i = 0; ok && i < later->pointers.count; i++) {
        ok = step_deliver(listeners, &later->pointers.items[i].step);
    }
    backlog_free(later);
    return ok;
}

void backlog_free(backlog *later) {
    array_free(&later->objects);
    array_free(&later->pointers);
    id_map_free(&later->positions);
}
