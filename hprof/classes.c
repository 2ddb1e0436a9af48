#include "hprof/classes.h"

#include "base/text/text.h"
#include "format/events/type_name.h"

#include <stdio.h>

enum { MAX_ANCESTORS = 1024 };

typedef struct builder {
    class_list *classes;
    hl_error *error;
    ARRAY(imported_class *) waiting;
} builder;

static const char *keep(class_list *classes, buffer *text, hl_error *error) {
    char *copy = text->failed ? NULL : catalog_allocate(&classes->memory, text->size, error);
    if (copy && text->size > 0) memcpy(copy, text->bytes, text->size);
    if (!copy) (void)fail_memory(error);
    buffer_free(text);
    return copy;
}

const char *class_list_keep_text(class_list *classes, uint64_t id, hl_error *error) {
    catalog *memory = &classes->memory;
    uint64_t place = id_map_get(&classes->text_places, id);
    if (place != 0) {
        /* A reader of the recording keeps each use, and so it counts against the limit. */
        const char *known = memory->allocations.items[place - 1];
        return catalog_charge(memory, strlen(known), error) ? known : NULL;
    }
    buffer raw = {0};
    buffer text = {0};
    text_put_valid(&text, hprof_text(classes->index, id, &raw));
    buffer_free(&raw);
    const char *kept = keep(classes, &text, error);
    if (kept && id != 0) id_map_put(&classes->text_places, id, memory->allocations.count);
    return kept;
}

/* As JVMTI would give it. A hidden class's name ends in +0x7f00 from JDK 15, and before that a lambda's has
 * no mark. */
static void put_signature(buffer *out, const char *name) {
    const char *address = strstr(name, "+0x");
    if (*name != '[') buffer_put_byte(out, 'L');
    buffer_put(out, name, address ? (size_t)(address - name) : strcspn(name, ";"));
    if (address || strstr(name, "$$Lambda$")) buffer_put_string(out, ".0");
}

static bool name_class(builder *state, imported_class *type, uint64_t address) {
    const hprof_index *index = state->classes->index;
    buffer raw = {0};
    buffer signature = {0};
    buffer name = {0};
    const char *written = hprof_text(index, id_map_get(&index->class_names, address), &raw);
    put_signature(&signature, written);
    /* JDK 8's hprof agent spells them as in source. */
    if (strchr(written, '.') || text_ends_with(written, "[]")) {
        text_put_valid(&name, written);
    } else if (type_name_put(&name, buffer_string(&signature))) {
        type->described.flags |= HL_CLASS_HIDDEN;
    }
    if (text_ends_with(buffer_string(&name), "[]")) type->described.flags |= HL_CLASS_ARRAY;
    buffer_free(&raw);
    buffer_free(&signature);
    return (type->described.name = keep(state->classes, &name, state->error));
}

static bool describe_fields(builder *state, imported_class *type) {
    class_list *classes = state->classes;
    const hprof_file *file = &classes->index->file;
    uint32_t count = type->dumped.static_count + type->dumped.field_count;
    hl_field *fields = catalog_allocate(&classes->memory, count * sizeof *fields, state->error);
    type->types = catalog_allocate(&classes->memory, count * sizeof *type->types, state->error);
    if (!fields || !type->types) return false;
    type->described.fields = fields;
    type->described.field_count = count;
    cursor lists[] = {type->dumped.fields, type->dumped.statics};
    for (uint32_t i = 0; i < count; i++) {
        bool is_static = i < type->dumped.static_count;
        cursor *in = &lists[is_static];
        const char *name = class_list_keep_text(classes, hprof_take(in, file->id_bytes), state->error);
        if (!name) return false;
        hl_primitive kind = type->types[i] = hprof_take_type(in);
        fields[i] = (hl_field){name, kind ? hl_primitive_name(kind) : "java.lang.Object", is_static};
        if (is_static) hprof_skip(in, hprof_value_bytes(file, kind));
        /* Names in angle brackets stand for pointers that the JVM keeps outside the heap. */
        if (*name != '<') census_add_field(is_static ? &type->statics : &type->fields, kind);
    }
    return true;
}

/* A JVM that is killed while it dumps has not yet written the names of its last classes. Their fields tell
 * them apart. */
static bool name_by_fields(builder *state, imported_class *type) {
    enum { MOST_FIELDS = 6 };
    buffer name = {0};
    buffer_put_string(&name, "?{");
    for (uint32_t i = 0; i < type->dumped.field_count && i < MOST_FIELDS; i++) {
        if (i > 0) buffer_put_byte(&name, ',');
        buffer_put_string(&name, type->described.fields[type->dumped.static_count + i].name);
    }
    buffer_put_byte(&name, '}');
    state->classes->nameless_count++;
    return (type->described.name = keep(state->classes, &name, state->error));
}

static bool read_class(builder *state, const uint8_t *start) {
    class_list *classes = state->classes;
    const hprof_index *index = classes->index;
    hprof_record record = hprof_record_at(&index->file, start);
    hl_id id = hprof_id_at(index, record.address);
    if (index->objects[id] != start) return true;
    imported_class *type = catalog_allocate(&classes->memory, sizeof *type, state->error);
    if (!type) return false;
    type->dumped = hprof_take_class(&index->file, &record.body);
    type->described = (hl_class){
        .flags = HL_CLASS_FIELDS_KNOWN, .object = id, .loader = hprof_id_at(index, type->dumped.loader)};
    bool has_name = id_map_get(&index->class_names, record.address) != 0;
    return describe_fields(state, type) &&
           (has_name ? name_class(state, type, record.address) : name_by_fields(state, type)) &&
           (id_map_put(&classes->by_address, record.address, (uintptr_t)type) || fail_memory(state->error));
}

static void learn_strength(imported_class *type) {
    const hl_class *own = &type->described;
    if (strength_named(own->name) != HL_STRONG) type->strength = strength_named(own->name);
    if (strcmp(own->name, "java.lang.ref.Reference") != 0) return;
    for (uint32_t i = 0; i < own->field_count; i++) {
        if (strcmp(own->fields[i].name, "referent") == 0) type->referent = &own->fields[i];
    }
}

static bool give_number(builder *state, imported_class *type) {
    const imported_class *super = type->super;
    if (super && (super->described.number == 0 || super->depth == MAX_ANCESTORS))
        return fail(state->error, HL_DAMAGED,
                    "the HPROF file is damaged: class %.200s is its own ancestor, or has over %d",
                    type->described.name, MAX_ANCESTORS);
    if (super) {
        type->described.superclass = &super->described;
        type->described.first_field_index = super->described.first_field_index + super->described.field_count;
        type->next_with_fields = super->dumped.field_count > 0 ? super : super->next_with_fields;
        type->depth = super->depth + 1;
        type->strength = super->strength;
        type->referent = super->referent;
    }
    learn_strength(type);
    if (!array_push(&state->classes->numbered, type)) return fail_memory(state->error);
    type->described.number = (uint32_t)state->classes->numbered.count;
    return true;
}

static imported_class *loader_class_of(const class_list *classes, const imported_class *type) {
    hl_id loader = type->described.loader;
    return loader ? class_at(classes, hprof_object(classes->index, loader).class_address) : NULL;
}

static bool must_wait_for(const imported_class *type) {
    return type && type->described.number == 0 && !type->is_waiting;
}

static bool number_from(builder *state, imported_class *next) {
    for (next = must_wait_for(next) ? next : NULL; next || state->waiting.count > 0;) {
        if (next && !array_push(&state->waiting, next)) return fail_memory(state->error);
        imported_class *type = state->waiting.items[state->waiting.count - 1];
        type->is_waiting = true;
        type->super = class_at(state->classes, type->dumped.superclass);
        imported_class *loader_class = loader_class_of(state->classes, type);
        next = must_wait_for(loader_class) ? loader_class : NULL;
        if (must_wait_for(type->super)) next = type->super;
        if (next) continue;
        if (loader_class && loader_class->described.number != 0)
            type->described.loader_class = &loader_class->described;
        if (!give_number(state, type)) return false;
        state->waiting.count--;
    }
    return true;
}

imported_class *boot_class_named(const class_list *classes, const char *name) {
    for (size_t i = 0; i < classes->numbered.count; i++) {
        imported_class *type = classes->numbered.items[i];
        if (type->dumped.loader == 0 && strcmp(type->described.name, name) == 0) return type;
    }
    return NULL;
}

static bool find_or_make(builder *state, const char *name, const char *suffix, imported_class **found) {
    buffer whole = {0};
    buffer_put_string(&whole, name);
    buffer_put_string(&whole, suffix);
    name = keep(state->classes, &whole, state->error);
    if (!name || (*found = boot_class_named(state->classes, name))) return name;
    *found = catalog_allocate(&state->classes->memory, sizeof **found, state->error);
    if (*found)
        (*found)->described =
            (hl_class){.flags = HL_CLASS_FIELDS_KNOWN | (*suffix ? HL_CLASS_ARRAY : 0), .name = name};
    return *found && give_number(state, *found);
}

bool class_list_build(class_list *classes, const hprof_index *index, hl_error *error) {
    *classes = (class_list){.index = index};
    builder state = {.classes = classes, .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < index->classes.count; i++) ok = read_class(&state, index->classes.items[i]);
    for (size_t i = 0; ok && i < index->classes.count; i++)
        ok = number_from(&state,
                         class_at(classes, hprof_record_at(&index->file, index->classes.items[i]).address));
    for (hl_primitive type = HL_BOOLEAN; ok && type <= HL_LONG; type++)
        ok = find_or_make(&state, hl_primitive_name(type), "[]", &classes->primitive_arrays[type]);
    array_free(&state.waiting);
    classes->stack_chunk = boot_class_named(classes, "jdk.internal.vm.StackChunk");
    if (ok && index->is_whole && boot_class_named(classes, "jdk.internal.vm.FillerObject"))
        ok = find_or_make(&state, "jdk.internal.vm.FillerElement", "[]", &classes->filler);
    return ok && find_or_make(&state, "java.lang.Class", "", &classes->class_class) &&
           find_or_make(&state, "(unknown class)", "", &classes->unknown);
}

void class_list_free(class_list *classes) {
    catalog_free(&classes->memory);
    array_free(&classes->numbered);
    id_map_free(&classes->by_address);
    id_map_free(&classes->text_places);
}
