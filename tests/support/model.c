#include "tests/support/model.h"

#include "base/containers/id_set.h"

#include <inttypes.h>

/* Criterion reports every passed assertion to its runner, which is too slow for each event. */
#define require(condition, ...)                        \
    do {                                               \
        if (!(condition)) cr_assert_fail(__VA_ARGS__); \
    } while (0)
#define push(array, ...) require(array_push(array, __VA_ARGS__), "out of memory")

typedef struct loader {
    model *into;
    void (*check)(const heap *dump, void *context);
    void *context;
} loader;

static heap *current(void *context) {
    return &((loader *)context)->into->current;
}

static void free_heap(heap *dump) {
    array_free(&dump->objects);
    id_map_free(&dump->positions);
    array_free(&dump->pointers);
    array_free(&dump->roots);
    array_free(&dump->threads);
    array_free(&dump->unreached);
}

static void free_model(void *allocation) {
    model *recording = allocation;
    for (size_t i = 0; i < recording->dumps.count; i++) free_heap(&recording->dumps.items[i]);
    free_heap(&recording->current);
    array_free(&recording->dumps);
    array_free(&recording->classes);
    array_free(&recording->abandoned);
    hl_parser_free(recording->parser);
    free(recording);
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    model *into = ((loader *)context)->into;
    if (event->number > into->classes.count) push(&into->classes, event);
    return HL_CONTINUE;
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    *current(context) = (heap){.begin = *event, .recording = ((loader *)context)->into};
    current(context)->begin.label = text_of("%s", event->label);
    current(context)->begin.trigger = text_of("%s", event->trigger);
    return HL_CONTINUE;
}

static hl_flow add_object(heap *dump, const hl_object *event, bool is_new) {
    push(&dump->objects, (model_object){*event, is_new, 0});
    require(id_map_put(&dump->positions, event->id, dump->objects.count), "out of memory");
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    return add_object(current(context), event, true);
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    return add_object(current(context), event, false);
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    heap *dump = current(context);
    model_object *from = (model_object *)object_in(dump, event->from);
    push(&dump->pointers, (model_pointer){*event, from->last_pointer});
    from->last_pointer = dump->pointers.count;
    return HL_CONTINUE;
}

static hl_flow on_root(void *context, const hl_root *event) {
    push(&current(context)->roots, *event);
    return HL_CONTINUE;
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    push(&current(context)->threads, (hl_thread){event->object, text_of("%s", event->name)});
    return HL_CONTINUE;
}

static hl_flow on_unreached(void *context, const hl_unreached *event) {
    push(&current(context)->unreached, *event);
    return HL_CONTINUE;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    const loader *load = context;
    heap *dump = current(context);
    dump->end = *event;
    if (load->check) {
        load->check(dump, load->context);
        free_heap(dump);
    }
    push(&load->into->dumps, *dump);
    *dump = (heap){0};
    return HL_CONTINUE;
}

static hl_flow on_dump_abandoned(void *context, const hl_dump_abandoned *event) {
    push(&((loader *)context)->into->abandoned, text_of("%s", event->reason));
    return HL_CONTINUE;
}

static hl_flow on_recording_end(void *context, const hl_recording_end *event) {
    ((loader *)context)->into->end_reason = text_of("%s", event->reason);
    return HL_CONTINUE;
}

const model *model_check_each(const char *path, void (*check)(const heap *dump, void *context),
                              void *context) {
    outcome verified = heaplapse("verify --json '%s'", path);
    cr_assert(verified.status == 0 || strstr(verified.out, "\"truncated\": true"), "%s", verified.err);
    model *recording = kept_until_end(calloc(1, sizeof *recording), free_model);
    recording->parser = hl_parser_create();
    loader load = {recording, check, context};
    hl_parser_add_listener(recording->parser, &(hl_listener){.struct_size = sizeof(hl_listener),
                                                             .context = &load,
                                                             .class_def = on_class_def,
                                                             .dump_begin = on_dump_begin,
                                                             .new_obj = on_new_obj,
                                                             .surv_obj = on_surv_obj,
                                                             .ptr = on_ptr,
                                                             .root = on_root,
                                                             .thread = on_thread,
                                                             .unreached = on_unreached,
                                                             .dump_end = on_dump_end,
                                                             .dump_abandoned = on_dump_abandoned,
                                                             .recording_end = on_recording_end});
    recording->status = hl_parser_read_file(recording->parser, path, 0);
    return recording;
}

const model *model_of(const char *path) {
    return model_check_each(path, NULL, NULL);
}

const heap *dump_in(const model *recording, size_t number) {
    require(number - 1 < recording->dumps.count, "no dump %zu among %zu", number, recording->dumps.count);
    return &recording->dumps.items[number - 1];
}

const model_object *object_in(const heap *dump, hl_id id) {
    uint64_t position = id_map_get(&dump->positions, id);
    require(position != 0, "no object %" PRIu64, id);
    return &dump->objects.items[position - 1];
}

const char *type_of(const heap *dump, hl_id id) {
    return object_in(dump, id)->described.type->name;
}

const hl_class *class_named(const model *recording, const char *name) {
    for (size_t i = 0; i < recording->classes.count; i++) {
        if (strcmp(recording->classes.items[i]->name, name) == 0) return recording->classes.items[i];
    }
    cr_assert_fail("no class %s", name);
    return NULL;
}

#define EACH_POINTER(each, dump, from)                               \
    for (size_t at = object_in(dump, from)->last_pointer;            \
         at && ((each) = &(dump)->pointers.items[at - 1].described); \
         at = (dump)->pointers.items[at - 1].earlier)

const hl_pointer *field_pointer(const heap *dump, hl_id from, const char *field) {
    const hl_pointer *each = NULL;
    EACH_POINTER(each, dump, from) {
        if (each->field && strcmp(each->field->name, field) == 0) return each;
    }
    cr_assert_fail("no pointer in field %s of a %s", field, type_of(dump, from));
    return NULL;
}

hl_id static_value(const heap *dump, const char *class_name, const char *field) {
    return field_pointer(dump, class_named(dump->recording, class_name)->object, field)->to;
}

hl_id element_of(const heap *dump, hl_id array, uint32_t index) {
    const hl_pointer *each = NULL;
    EACH_POINTER(each, dump, array) {
        if (each->kind == HL_POINTER_ELEMENT && each->index == index) return each->to;
    }
    cr_assert_fail("no element %u in a %s", index, type_of(dump, array));
    return 0;
}

const hl_pointer *pointer_between(const heap *dump, hl_id from, hl_id to) {
    const hl_pointer *each = NULL;
    EACH_POINTER(each, dump, from) {
        if (each->to == to) return each;
    }
    return NULL;
}

hl_id first_of_type(const heap *dump, const char *name) {
    for (size_t i = 0; i < dump->objects.count; i++) {
        if (strcmp(dump->objects.items[i].described.type->name, name) == 0)
            return dump->objects.items[i].described.id;
    }
    cr_assert_fail("no %s", name);
    return 0;
}

size_t count_of_type(const heap *dump, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < dump->objects.count; i++)
        count += strcmp(dump->objects.items[i].described.type->name, name) == 0;
    return count;
}

const hl_root *root_of(const heap *dump, hl_id id) {
    for (size_t i = 0; i < dump->roots.count; i++) {
        if (dump->roots.items[i].object == id) return &dump->roots.items[i];
    }
    return NULL;
}

void expect_connected(const heap *dump) {
    id_set reached = {0};
    ARRAY(hl_id) pending = {0};
    for (size_t i = 0; i < dump->roots.count; i++) push(&pending, dump->roots.items[i].object);
    while (pending.count > 0) {
        hl_id id = pending.items[--pending.count];
        if (!id_set_add(&reached, id)) continue;
        push(&pending, object_in(dump, id)->described.type->object);
        const hl_pointer *each = NULL;
        EACH_POINTER(each, dump, id) {
            push(&pending, each->to);
        }
    }
    size_t strays = 0;
    const char *example = "";
    for (size_t i = 0; i < dump->objects.count; i++) {
        if (id_set_has(&reached, dump->objects.items[i].described.id)) continue;
        strays++;
        example = dump->objects.items[i].described.type->name;
    }
    cr_expect(strays == 0, "in dump %u, %zu objects have no path, such as a %s", dump->end.number, strays,
              example);
    array_free(&pending);
    id_set_free(&reached);
}
