#include "tests/support/synthetic.h"

#include "base/containers/crc32.h"
#include "format/events/primitive.h"
#include "format/events/resources.h"
#include "tests/support/random.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2) static hl_flow note(void *transcript, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    buffer_put_string(transcript, line);
    buffer_put_byte(transcript, '\n');
    return HL_CONTINUE;
}

#define U "%" PRIu64

static const char *name_or_none(const hl_class *type) {
    return type ? type->name : "-";
}

static hl_flow on_recording(void *out, const hl_recording *event) {
    for (size_t i = 0; i < event->property_count; i++)
        note(out, "%s=%s", event->properties[i].key, event->properties[i].value);
    return note(out, "recording " U " " U, event->start_ms, event->pid);
}

static hl_flow on_class_def(void *out, const hl_class *event) {
    for (uint32_t i = 0; i < event->field_count; i++) {
        note(out, "field %s %s %d", event->fields[i].name, event->fields[i].type, event->fields[i].is_static);
    }
    return note(out, "class %u %s %u " U " " U " %s %s %u", event->number, event->name, event->flags,
                event->object, event->loader, name_or_none(event->loader_class),
                name_or_none(event->superclass), event->first_field_index);
}

static hl_flow on_method_def(void *out, const hl_method *event) {
    return note(out, "method %u %s %s %s", event->number, event->owner->name, event->name, event->descriptor);
}

static hl_flow on_dump_begin(void *out, const hl_dump *event) {
    return note(out, "dump %u " U " %s %s %s " U " " U, event->number, event->time_ms, event->label,
                event->trigger, event->engine, event->heap_used, event->heap_committed);
}

static hl_flow on_new_obj(void *out, const hl_object *event) {
    return note(out, "new " U " %s " U, event->id, event->type->name, event->size);
}

static hl_flow on_surv_obj(void *out, const hl_object *event) {
    return note(out, "surv " U " %s " U " %d", event->id, event->type->name, event->size, event->returned);
}

static hl_flow on_ptr(void *out, const hl_pointer *event) {
    return note(out, "ptr " U " " U " %d %d %u %s", event->from, event->to, event->kind, event->strength,
                event->index, name_or_none(event->holder));
}

static hl_flow on_root(void *out, const hl_root *event) {
    return note(out, "root " U " %d " U " %u %s", event->object, event->kind, event->thread, event->depth,
                event->method ? event->method->name : "-");
}

static hl_flow on_thread(void *out, const hl_thread *event) {
    return note(out, "thread " U " %s", event->object, event->name);
}

static hl_flow on_value(void *out, const hl_value *event) {
    return note(out, "value " U " %d %" PRId64 " %d %u %s", event->object, event->type, event->bits,
                event->is_static, event->index, event->holder->name);
}

static hl_flow on_array(void *out, const hl_array *event) {
    return note(out, "array " U " %d %u %u " U " %08x", event->object, event->type, event->length,
                event->count, event->digest, crc32_of(event->elements, array_stored_bytes(event)));
}

static hl_flow on_unreached(void *out, const hl_unreached *event) {
    return note(out, "unreached %s " U " " U, name_or_none(event->type), event->objects, event->bytes);
}

static hl_flow on_native_buffer(void *out, const hl_native_buffer *event) {
    return note(out, "buffer " U " " U " %d", event->object, event->bytes, event->is_mapped);
}

static hl_flow on_resources(void *out, const hl_resources *event) {
#define NOTE_FIGURE(name) note(out, #name " " U, event->name);
    RESOURCE_FIGURES(NOTE_FIGURE)
    return HL_CONTINUE;
}

static hl_flow on_dump_end(void *out, const hl_dump_end *event) {
    return note(out, "end %u " U " %u %d", event->number, event->pause_ns, event->pauses, event->scanned);
}

static hl_flow on_dump_abandoned(void *out, const hl_dump_abandoned *event) {
    return note(out, "abandoned %u " U " " U " %s", event->number, event->time_ms, event->pause_ns,
                event->reason);
}

static hl_flow on_recording_end(void *out, const hl_recording_end *event) {
    return note(out, "closed " U " %s", event->time_ms, event->reason);
}

hl_listener transcript_listener(buffer *transcript) {
    return (hl_listener){.struct_size = sizeof(hl_listener),
                         .context = transcript,
                         .recording = on_recording,
                         .class_def = on_class_def,
                         .method_def = on_method_def,
                         .dump_begin = on_dump_begin,
                         .new_obj = on_new_obj,
                         .surv_obj = on_surv_obj,
                         .ptr = on_ptr,
                         .root = on_root,
                         .thread = on_thread,
                         .value = on_value,
                         .array = on_array,
                         .unreached = on_unreached,
                         .native_buffer = on_native_buffer,
                         .resources = on_resources,
                         .dump_end = on_dump_end,
                         .dump_abandoned = on_dump_abandoned,
                         .recording_end = on_recording_end};
}

static void release_buffer(void *allocation) {
    buffer_free(allocation);
    free(allocation);
}

buffer *scratch_buffer(void) {
    return kept_until_end(calloc(1, sizeof(buffer)), release_buffer);
}

static int append(void *context, const void *bytes, size_t size) {
    buffer_put(context, bytes, size);
    return 0;
}

static void release_synthetic(void *allocation) {
    synthetic *made = allocation;
    hub_free(&made->out);
    hl_writer_free(made->writer);
    buffer_free(&made->bytes);
    buffer_free(&made->transcript);
    free(made);
}

synthetic *synthetic_begin(void) {
    synthetic *made = kept_until_end(calloc(1, sizeof *made), release_synthetic);
    made->writer = hl_writer_create(append, &made->bytes);
    hl_listener transcriber = transcript_listener(&made->transcript);
    cr_assert(hub_add(&made->out, hl_writer_listener(made->writer)) == HL_OK &&
              hub_add(&made->out, &transcriber) == HL_OK);
    hub_recording(&made->out, &(hl_recording){1700000000000, 42, 1, &(hl_property){"main", "Synthetic"}});
    return made;
}

void synthetic_end(synthetic *made) {
    hub_recording_end(&made->out, &(hl_recording_end){1700000099000, "done"});
    cr_assert(hl_writer_error(made->writer)->status == HL_OK, "%s", hl_writer_error(made->writer)->message);
}

void synthetic_save(const synthetic *made, const char *path) {
    write_file(path, made->bytes.bytes, made->bytes.size);
}

void synthetic_dump_begin(synthetic *made, uint32_t number, const char *label) {
    hub_dump_begin(&made->out,
                   &(hl_dump){number, 1700000000000 + number, label, "request", "tags", 1 << 20, 1 << 21});
}

void synthetic_dump_end(synthetic *made, uint32_t number) {
    hub_dump_end(&made->out,
                 &(hl_dump_end){.number = number, .pause_ns = 1500000, .pauses = 1, .scanned = true});
}

typedef struct random_object {
    hl_object described;
    uint32_t last_dump;
} random_object;

typedef struct random_world {
    uint64_t state;
    synthetic *made;
    hl_class classes[64];
    uint32_t class_count;
    hl_method method;
    hl_id last_id;
    random_object *objects;
    hl_id *announced;
} random_world;

/* Mostly small, and now and then of any magnitude up to so many bits. */
static uint64_t any_number(random_world *world, unsigned bits) {
    uint64_t width = random_below(&world->state, 8) ? 2 : 1 + random_below(&world->state, bits);
    return random_next(&world->state) >> (64 - width);
}

static const hl_class *any_class(random_world *world) {
    return &world->classes[random_below(&world->state, world->class_count)];
}

static void define_class(random_world *world) {
    static const hl_field fields[] = {{"next", "java.lang.Object", false}, {"COUNT", "int", true}};
    const hl_class *relative = world->class_count ? any_class(world) : NULL;
    hl_class *type = &world->classes[world->class_count++];
    *type = (hl_class){world->class_count,
                       HL_CLASS_FIELDS_KNOWN,
                       text_of("Class%u", world->class_count),
                       ++world->last_id,
                       any_number(world, 40),
                       relative,
                       relative,
                       3,
                       2,
                       fields};
    hub_class_def(&world->made->out, type);
}

static void send_pointer(random_world *world, size_t announced, hl_id to) {
    size_t back = any_number(world, 16) % announced;
    hl_pointer pointer = {.from = world->announced[announced - 1 - back],
                          .to = to,
                          .kind = (hl_pointer_kind)(1 + random_below(&world->state, HL_POINTER_LOCAL)),
                          .strength = (hl_strength)(any_number(world, 3) % (HL_FINAL + 1)),
                          .index = (uint32_t)any_number(world, 32),
                          .holder = random_below(&world->state, 4) ? any_class(world) : NULL};
    hub_ptr(&world->made->out, &pointer);
}

static void send_object(random_world *world, random_object *object, uint32_t dump) {
    if (object->last_dump == 0 || random_below(&world->state, 4) == 0) {
        world->last_id += 1 + any_number(world, 36) * (random_below(&world->state, 10) == 0);
        object->described = (hl_object){world->last_id, any_number(world, 40) * 8, any_class(world), false};
        hub_new_obj(&world->made->out, &object->described);
    } else {
        object->described.returned = object->last_dump != dump - 1;
        hub_surv_obj(&world->made->out, &object->described);
    }
    object->last_dump = dump;
}

static void send_values(random_world *world, hl_id id) {
    hl_primitive type = (hl_primitive)(HL_BOOLEAN + random_below(&world->state, 8));
    uint64_t bits[] = {any_number(world, 64), random_next(&world->state), any_number(world, 64)};
    uint32_t count = (uint32_t)random_below(&world->state, COUNT_OF(bits) + 1);
    if (count % 2)
        hub_value(&world->made->out, &(hl_value){id, type, primitive_read(type, bits + 1), count > 1,
                                                 (uint32_t)bits[0], any_class(world), NULL});
    hub_array(&world->made->out, &(hl_array){id, count ? type : HL_NOT_PRIMITIVE,
                                             count + (uint32_t)any_number(world, 12), count, bits, bits[2]});
}

static void send_dump(random_world *world, uint32_t number, size_t objects) {
    const hub *out = &world->made->out;
    synthetic_dump_begin(world->made, number, number % 2 ? "" : "a label");
    size_t announced = 0;
    for (size_t i = 0; i < objects; i++) {
        if (i > 0 && random_below(&world->state, 5) == 0) continue;
        send_object(world, &world->objects[i], number);
        hl_id id = world->announced[announced++] = world->objects[i].described.id;
        if (random_below(&world->state, 4)) send_pointer(world, announced, id);
        while (random_below(&world->state, 2)) {
            send_pointer(world, announced, world->announced[random_below(&world->state, announced)]);
        }
    }
    for (size_t i = 0; i < announced; i += 7) send_values(world, world->announced[i]);
    hl_id first = world->announced[0];
    hub_root(out, &(hl_root){first, HL_ROOT_THREAD, 0, 0, NULL});
    hub_root(out, &(hl_root){world->announced[announced - 1], HL_ROOT_STACK_LOCAL, first, 5, &world->method});
    hub_thread(out, &(hl_thread){first, "main"});
    hub_unreached(out, &(hl_unreached){number % 2 ? any_class(world) : NULL, 3, 48});
    synthetic_dump_end(world->made, number);
}

synthetic *random_recording(uint64_t seed, uint32_t dumps, size_t objects) {
    random_world world = {.state = seed << 32,
                          .made = synthetic_begin(),
                          .objects = kept_until_end(calloc(objects, sizeof(random_object)), free),
                          .announced = kept_until_end(calloc(objects, sizeof(hl_id)), free)};
    define_class(&world);
    world.method = (hl_method){1, &world.classes[0], "run", "()V"};
    hub_method_def(&world.made->out, &world.method);
    for (uint32_t number = 1; number <= dumps; number++) {
        for (int i = 0; i < 3 && world.class_count < COUNT_OF(world.classes); i++) define_class(&world);
        if (number == 2)
            hub_dump_abandoned(&world.made->out, &(hl_dump_abandoned){number, 1700000000500, 7, "too slow"});
        send_dump(&world, number, objects);
    }
    synthetic_end(world.made);
    return world.made;
}
