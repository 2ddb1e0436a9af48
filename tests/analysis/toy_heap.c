#include "tests/analysis/toy_heap.h"

enum { HEADER_BYTES = 16, REFERENCE_BYTES = 4 };

static toy *allocate(toy_heap *heap, const hl_class *type, size_t slots, size_t bytes) {
    toy *made = calloc(1, sizeof *made + slots * sizeof(toy *));
    if (!made || !array_push(&heap->objects, made)) abort();
    made->described = (hl_object){heap->objects.count, (HEADER_BYTES + bytes + 7) / 8 * 8, type, false};
    made->slot_count = slots;
    return made;
}

/* The first class to be defined is java.lang.Class. */
static toy *define(toy_heap *heap, hl_class type, const char *field_names, bool are_static) {
    ARRAY(hl_field) fields = {0};
    for (char *rest = text_of("%s", field_names); rest && *rest;) {
        if (!array_push(&fields, (hl_field){strsep(&rest, " "), "java.lang.Object", are_static})) abort();
    }
    hl_class *kept = malloc(sizeof *kept);
    if (!kept || !array_push(&heap->classes, kept)) abort();
    size_t statics = are_static ? fields.count : 0;
    toy *mirror = allocate(heap, heap->classes.items[0], statics, statics * REFERENCE_BYTES);
    type.number = (uint32_t)heap->classes.count;
    type.flags |= HL_CLASS_FIELDS_KNOWN;
    type.object = mirror->described.id;
    if (type.superclass)
        type.first_field_index = type.superclass->first_field_index + type.superclass->field_count;
    type.field_count = (uint32_t)fields.count;
    type.fields = fields.items;
    *kept = type;
    mirror->mirrored = kept;
    hub_class_def(&heap->out, kept);
    return mirror;
}

const hl_class *toy_class(toy_heap *heap, const char *name, const hl_class *superclass, const char *fields) {
    uint32_t flags = strstr(name, "[]") ? HL_CLASS_ARRAY : 0;
    return define(heap, (hl_class){.flags = flags, .name = name, .superclass = superclass}, fields, false)
        ->mirrored;
}

toy *toy_statics(toy_heap *heap, const char *name, const char *fields) {
    return define(heap, (hl_class){.name = name}, fields, true);
}

toy_heap *toy_heap_begin(void) {
    toy_heap *heap = kept_until_end(calloc(1, sizeof *heap), free);
    heap->made = synthetic_begin();
    /* A hub of its own spares the transcript. */
    cr_assert(hub_add(&heap->out, hl_writer_listener(heap->made->writer)) == HL_OK);
    toy_class(heap, "java.lang.Class", NULL, "");
    heap->object_array = toy_class(heap, "java.lang.Object[]", NULL, "");
    heap->byte_array = toy_class(heap, "byte[]", NULL, "");
    return heap;
}

void toy_heap_save(toy_heap *heap, const char *path) {
    synthetic_end(heap->made);
    synthetic_save(heap->made, path);
    for (size_t i = 0; i < heap->objects.count; i++) free(heap->objects.items[i]);
    for (size_t i = 0; i < heap->classes.count; i++) {
        free((void *)heap->classes.items[i]->fields);
        free(heap->classes.items[i]);
    }
    array_free(&heap->objects);
    array_free(&heap->classes);
    hub_free(&heap->out);
}

toy *toy_new(toy_heap *heap, const hl_class *type) {
    size_t slots = (size_t)type->first_field_index + type->field_count;
    return allocate(heap, type, slots, slots * REFERENCE_BYTES);
}

toy *toy_array(toy_heap *heap, size_t length) {
    return allocate(heap, heap->object_array, length, length * REFERENCE_BYTES);
}

toy *toy_bytes(toy_heap *heap, size_t length) {
    return allocate(heap, heap->byte_array, 0, length);
}

static void forget_marks(toy_heap *heap) {
    for (size_t i = 0; i < heap->objects.count; i++) heap->objects.items[i]->is_reached = false;
}

static toy_weight mark_from(toy *start, bool follows_weak) {
    toy_weight weight = {0};
    ARRAY(toy *) pending = {0};
    for (toy *each = start; each; each = pending.count ? pending.items[--pending.count] : NULL) {
        if (each->is_reached) continue;
        each->is_reached = true;
        weight.bytes += (int64_t)each->described.size;
        weight.native_bytes += (int64_t)each->native_bytes;
        for (size_t i = each->is_weak && !follows_weak; i < each->slot_count; i++) {
            if (each->slots[i] && !array_push(&pending, each->slots[i])) abort();
        }
    }
    array_free(&pending);
    return weight;
}

toy_weight toy_weigh(toy_heap *heap, toy *start) {
    forget_marks(heap);
    return mark_from(start, false);
}

static void send_contents(const hub *out, const toy *from) {
    const hl_class *type = from->described.type;
    hl_pointer_kind kind = from->mirrored                 ? HL_POINTER_STATIC
                           : type->flags & HL_CLASS_ARRAY ? HL_POINTER_ELEMENT
                                                          : HL_POINTER_FIELD;
    for (uint32_t i = 0; i < from->slot_count; i++) {
        if (!from->slots[i]) continue;
        hub_ptr(out, &(hl_pointer){from->described.id, from->slots[i]->described.id, kind,
                                   from->is_weak && i == 0 ? HL_WEAK : HL_STRONG, i,
                                   from->mirrored ? from->mirrored : type, NULL});
    }
    if (from->mirrored) hub_root(out, &(hl_root){.object = from->described.id, .kind = HL_ROOT_SYSTEM_CLASS});
    if (from->native_bytes)
        hub_native_buffer(out, &(hl_native_buffer){from->described.id, from->native_bytes, false});
}

void toy_dump(toy_heap *heap, uint64_t time_ms, const hl_resources *resources) {
    forget_marks(heap);
    for (size_t i = 0; i < heap->classes.count; i++)
        mark_from(heap->objects.items[heap->classes.items[i]->object - 1], true);
    hub_dump_begin(&heap->out, &(hl_dump){++heap->dumps, time_ms, "", "request", "tags", 1 << 20, 1 << 21});
    for (size_t i = 0; i < heap->objects.count; i++) {
        toy *each = heap->objects.items[i];
        if (!each->is_reached) continue;
        (each->was_dumped ? hub_surv_obj : hub_new_obj)(&heap->out, &each->described);
        each->was_dumped = true;
    }
    for (size_t i = 0; i < heap->objects.count; i++) {
        if (heap->objects.items[i]->is_reached) send_contents(&heap->out, heap->objects.items[i]);
    }
    if (resources) hub_resources(&heap->out, resources);
    hub_dump_end(&heap->out, &(hl_dump_end){.number = heap->dumps, .pause_ns = 1500000, .pauses = 1});
}
