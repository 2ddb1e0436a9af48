#include "format/record.h"

#include "base/text/text.h"
#include "format/events/resources.h"

#include <string.h>

enum { MAX_PROPERTIES = 1024, MAX_FIELDS = 1 << 20, MIN_FIELD_BYTES = 3, MAX_ENUMERATOR = 255 };

/* Each take_* reads one record's body and gives its event. A fault fails the cursor or sets the error. */
typedef struct reading {
    cursor in;
    uint32_t dump;
    catalog *known;
    hl_error *error;
    buffer texts; /* has room for the whole record, so its strings never move */
    hl_address addresses[HL_MAX_ADDRESSES];
    hl_stack_frame frames[HL_MAX_STACK_FRAMES];
} reading;

static cursor take_valid_text(reading *from) {
    cursor text = cursor_slice(&from->in);
    if (!text_is_valid(text.at, cursor_left(&text))) cursor_fail(&from->in);
    return text;
}

static const char *take_text(reading *from) {
    cursor text = take_valid_text(from);
    if (from->in.failed) return "";
    const char *copy = (const char *)from->texts.bytes + from->texts.size;
    buffer_put(&from->texts, text.at, cursor_left(&text));
    buffer_put_byte(&from->texts, 0);
    return copy;
}

static void *keep(reading *from, size_t size) {
    void *memory = from->in.failed ? NULL : catalog_allocate(from->known, size, from->error);
    if (!memory) cursor_fail(&from->in);
    return memory;
}

static const char *take_lasting_text(reading *from) {
    cursor text = take_valid_text(from);
    char *copy = keep(from, cursor_left(&text) + 1);
    return copy ? memcpy(copy, text.at, cursor_left(&text)) : "";
}

static uint64_t take_nonzero(reading *from, uint64_t limit) {
    uint64_t value = cursor_at_most(&from->in, limit);
    return value ? value : cursor_fail(&from->in);
}

static const hl_class *take_optional_class(reading *from) {
    return catalog_class(from->known, cursor_at_most(&from->in, from->known->classes.count));
}

static const hl_class *take_class(reading *from) {
    return catalog_class(from->known, take_nonzero(from, from->known->classes.count));
}

static void take_counts(reading *from, hl_counts *counts) {
    counts->objects = cursor_varint(&from->in);
    counts->bytes = cursor_varint(&from->in);
    counts->born = cursor_at_most(&from->in, counts->objects);
    counts->returned = cursor_at_most(&from->in, counts->objects - counts->born);
    counts->died = cursor_varint(&from->in);
}

static const hl_recording *take_recording(reading *from, hl_recording *event) {
    event->start_ms = cursor_varint(&from->in);
    event->pid = cursor_varint(&from->in);
    event->property_count = cursor_at_most(&from->in, MAX_PROPERTIES);
    hl_property *properties = keep(from, event->property_count * sizeof *properties);
    for (size_t i = 0; properties && i < event->property_count; i++) {
        properties[i].key = take_text(from);
        properties[i].value = take_text(from);
    }
    event->properties = properties;
    return event;
}

static void take_fields(reading *from, hl_class *type) {
    type->first_field_index = cursor_u32(&from->in);
    size_t room = cursor_left(&from->in) / MIN_FIELD_BYTES;
    type->field_count = (uint32_t)cursor_at_most(&from->in, room < MAX_FIELDS ? room : MAX_FIELDS);
    hl_field *fields = type->field_count ? keep(from, type->field_count * sizeof *fields) : NULL;
    for (uint32_t i = 0; fields && i < type->field_count; i++) {
        fields[i].name = take_lasting_text(from);
        fields[i].type = take_lasting_text(from);
        fields[i].is_static = cursor_varint(&from->in) & 1;
    }
    type->fields = fields;
}

/* Listeners hold pointers to the class, so a second definition fills in the first. */
static const hl_class *add_fields(reading *from, hl_class *first, const hl_class *second) {
    if (first->flags & HL_CLASS_FIELDS_KNOWN || !(second->flags & HL_CLASS_FIELDS_KNOWN) ||
        strcmp(first->name, second->name) != 0) {
        cursor_fail(&from->in);
        return first;
    }
    first->flags |= HL_CLASS_FIELDS_KNOWN;
    first->first_field_index = second->first_field_index;
    first->field_count = second->field_count;
    first->fields = second->fields;
    return first;
}

static const hl_class *take_class_def(reading *from, hl_class *event) {
    catalog *known = from->known;
    event->number = (uint32_t)take_nonzero(from, known->classes.count + 1);
    event->flags = cursor_u32(&from->in);
    event->name = take_lasting_text(from);
    event->object = cursor_at_most(&from->in, HL_MAX_ID);
    event->loader = cursor_at_most(&from->in, HL_MAX_ID);
    event->loader_class = take_optional_class(from);
    event->superclass = take_optional_class(from);
    take_fields(from, event);
    if (from->in.failed) return event;
    if (event->number <= known->classes.count) {
        return add_fields(from, known->classes.items[event->number - 1], event);
    }
    hl_class *kept = keep(from, sizeof *kept);
    if (!kept) return event;
    *kept = *event;
    if (!array_push(&known->classes, kept)) (void)fail_memory(from->error);
    return kept;
}

static const hl_method *take_method_def(reading *from, hl_method *event) {
    event->number = cursor_u32(&from->in);
    if (event->number != from->known->methods.count + 1) cursor_fail(&from->in);
    event->owner = take_class(from);
    event->name = take_lasting_text(from);
    event->descriptor = take_lasting_text(from);
    hl_method *kept = keep(from, sizeof *kept);
    if (!kept) return event;
    *kept = *event;
    if (!array_push(&from->known->methods, kept)) (void)fail_memory(from->error);
    return kept;
}

static const hl_dump *take_dump_begin(reading *from, hl_dump *event) {
    event->number = from->dump;
    event->time_ms = cursor_varint(&from->in);
    event->heap_used = cursor_varint(&from->in);
    event->heap_committed = cursor_varint(&from->in);
    event->label = take_text(from);
    event->trigger = take_text(from);
    event->engine = take_text(from);
    return event;
}

static const hl_root *take_root(reading *from, hl_root *event) {
    event->object = take_nonzero(from, HL_MAX_ID);
    event->kind = (hl_root_kind)cursor_at_most(&from->in, MAX_ENUMERATOR);
    event->thread = cursor_at_most(&from->in, HL_MAX_ID);
    event->depth = cursor_u32(&from->in);
    event->method = catalog_method(from->known, cursor_at_most(&from->in, from->known->methods.count));
    return event;
}

static const hl_thread *take_thread(reading *from, hl_thread *event) {
    event->object = take_nonzero(from, HL_MAX_ID);
    event->name = take_text(from);
    return event;
}

static const hl_stack *take_stack(reading *from, hl_stack *event) {
    event->thread = take_nonzero(from, HL_MAX_ID);
    event->state = (hl_thread_state)cursor_at_most(&from->in, MAX_ENUMERATOR);
    event->ran_out_of_memory = cursor_varint(&from->in) & 1;
    event->count = (uint32_t)cursor_at_most(&from->in, HL_MAX_STACK_FRAMES);
    event->frames = from->frames;
    for (hl_stack_frame *each = from->frames; each < from->frames + event->count; each++) {
        each->method = catalog_method(from->known, cursor_at_most(&from->in, from->known->methods.count));
        each->line = cursor_u32(&from->in);
        each->file = take_text(from);
    }
    return event;
}

static const hl_unreached *take_unreached(reading *from, hl_unreached *event) {
    event->type = take_optional_class(from);
    event->objects = cursor_varint(&from->in);
    event->bytes = cursor_varint(&from->in);
    return event;
}

static const hl_class_total *take_class_total(reading *from, hl_class_total *event) {
    event->type = take_class(from);
    take_counts(from, &event->counts);
    return event;
}

static const hl_dump_end *take_dump_end(reading *from, hl_dump_end *event) {
    event->number = from->dump;
    event->pause_ns = cursor_varint(&from->in);
    event->pauses = cursor_u32(&from->in);
    event->scanned = cursor_varint(&from->in) & 1;
    take_counts(from, &event->counts);
    event->pointers = cursor_varint(&from->in);
    event->roots = cursor_varint(&from->in);
    event->unreached_objects = cursor_varint(&from->in);
    event->unreached_bytes = cursor_varint(&from->in);
    event->file_bytes = cursor_varint(&from->in);
    return event;
}

static const hl_dump_abandoned *take_dump_abandoned(reading *from, hl_dump_abandoned *event) {
    event->number = from->dump;
    event->time_ms = cursor_varint(&from->in);
    event->pause_ns = cursor_varint(&from->in);
    event->reason = take_text(from);
    return event;
}

static const hl_recording_end *take_recording_end(reading *from, hl_recording_end *event) {
    event->time_ms = cursor_varint(&from->in);
    event->reason = take_text(from);
    return event;
}

static const hl_gc *take_gc_begin(reading *from, hl_gc *event) {
    event->time_us = cursor_varint(&from->in);
    return event;
}

static const hl_gc *take_gc_end(reading *from, hl_gc *event) {
    return take_gc_begin(from, event);
}

static const hl_heap_slice *take_heap_slice(reading *from, hl_heap_slice *event) {
    event->scalar_bytes = cursor_varint(&from->in);
    event->reference_array_bytes = cursor_varint(&from->in);
    event->primitive_array_bytes = cursor_varint(&from->in);
    event->unreached_bytes = cursor_varint(&from->in);
    for (size_t i = 0; i < COUNT_OF(event->objects); i++) event->objects[i] = cursor_varint(&from->in);
    event->born = cursor_varint(&from->in);
    event->survived = cursor_varint(&from->in);
    event->roots = cursor_varint(&from->in);
    event->continues = cursor_varint(&from->in) & 1;
    if (cursor_left(&from->in) == 0) return event;
    event->address = cursor_varint(&from->in);
    event->empty_bytes = cursor_varint(&from->in);
    return event;
}

static const hl_addresses *take_addresses(reading *from, hl_addresses *event) {
    *event = (hl_addresses){cursor_at_most(&from->in, HL_MAX_ADDRESSES), from->addresses};
    hl_address last = {0};
    for (size_t i = 0; i < event->count; i++) {
        last.object += unzigzag(cursor_varint(&from->in));
        last.address += unzigzag(cursor_varint(&from->in));
        if (last.object - 1 >= HL_MAX_ID) cursor_fail(&from->in);
        from->addresses[i] = last;
    }
    return event;
}

static const hl_frame *take_frame_def(reading *from, hl_frame *event) {
    catalog *known = from->known;
    event->number = cursor_u32(&from->in);
    if (event->number != known->frames.count + 1) cursor_fail(&from->in);
    event->line = cursor_u32(&from->in);
    uint64_t caller = cursor_at_most(&from->in, known->frames.count);
    event->caller = caller ? known->frames.items[caller - 1] : NULL;
    event->class_name = take_lasting_text(from);
    event->method = take_lasting_text(from);
    event->file = take_lasting_text(from);
    hl_frame *kept = keep(from, sizeof *kept);
    if (!kept) return event;
    *kept = *event;
    if (!array_push(&known->frames, kept)) (void)fail_memory(from->error);
    return kept;
}

static const hl_allocation *take_allocation(reading *from, hl_allocation *event) {
    event->object = take_nonzero(from, HL_MAX_ID);
    uint64_t site = take_nonzero(from, from->known->frames.count);
    event->site = site ? from->known->frames.items[site - 1] : NULL;
    return event;
}

static const hl_call_class *take_call_class(reading *from, bool is_optional) {
    size_t count = from->known->call_classes.count;
    uint64_t number = is_optional ? cursor_at_most(&from->in, count) : take_nonzero(from, count);
    return number ? from->known->call_classes.items[number - 1] : NULL;
}

static const hl_call_class *take_call_class_def(reading *from, hl_call_class *event) {
    event->number = cursor_u32(&from->in);
    if (event->number != from->known->call_classes.count + 1) cursor_fail(&from->in);
    event->name = take_lasting_text(from);
    event->superclass = take_lasting_text(from);
    hl_call_class *kept = keep(from, sizeof *kept);
    if (kept) *kept = *event;
    if (kept && !array_push(&from->known->call_classes, kept)) (void)fail_memory(from->error);
    return kept;
}

static const hl_call_method *take_call_method_def(reading *from, hl_call_method *event) {
    event->number = cursor_u32(&from->in);
    if (event->number != from->known->call_methods.count + 1) cursor_fail(&from->in);
    event->owner = take_call_class(from, false);
    event->name = take_lasting_text(from);
    event->descriptor = take_lasting_text(from);
    event->skipped = take_lasting_text(from);
    hl_call_method *kept = keep(from, sizeof *kept);
    if (kept) *kept = *event;
    if (kept && !array_push(&from->known->call_methods, kept)) (void)fail_memory(from->error);
    return kept;
}

static const hl_class_calls *take_class_calls(reading *from, hl_class_calls *event) {
    event->caller_type = take_call_class(from, true);
    event->caller_owner = take_call_class(from, !event->caller_type);
    event->type = take_call_class(from, false);
    event->owner = take_call_class(from, false);
    event->count = cursor_varint(&from->in);
    return event;
}

static void take_side(reading *from, hl_call_side *side, bool is_optional) {
    side->type = take_call_class(from, is_optional);
    if (!side->type) return;
    uint64_t method = take_nonzero(from, from->known->call_methods.count);
    side->method = method ? from->known->call_methods.items[method - 1] : NULL;
    side->object = (cursor_at_most(&from->in, HL_MAX_ID) - 1) & HL_MAX_ID;
}

static const hl_call *take_call(reading *from, hl_call *event) {
    take_side(from, &event->caller, true);
    take_side(from, &event->callee, false);
    event->count = cursor_varint(&from->in);
    event->constructs = cursor_varint(&from->in) & 1;
    return event;
}

static const hl_destruction *take_destruction(reading *from, hl_destruction *event) {
    event->object = take_nonzero(from, HL_MAX_ID);
    event->type = take_call_class(from, false);
    return event;
}

static const hl_active_call *take_active_call(reading *from, hl_active_call *event) {
    event->thread = cursor_varint(&from->in);
    event->depth = cursor_u32(&from->in);
    take_side(from, &event->frame, false);
    event->thread_name = take_text(from);
    return event;
}

static const hl_native_buffer *take_native_buffer(reading *from, hl_native_buffer *event) {
    event->object = take_nonzero(from, HL_MAX_ID);
    event->bytes = cursor_varint(&from->in);
    event->is_mapped = cursor_varint(&from->in) & 1;
    return event;
}

static const hl_resources *take_resources(reading *from, hl_resources *event) {
#define TAKE_FIGURE(name) event->name = cursor_varint(&from->in);
    RESOURCE_FIGURES(TAKE_FIGURE)
    return event;
}

#define DEFINE_DECODER(name, type, tag, section)                                                    \
    static bool decode_##name(reading *from, const hub *listeners) {                                \
        type storage = {0};                                                                         \
        const type *event = take_##name(from, &storage);                                            \
        if (from->in.failed || from->error->status != HL_OK) {                                      \
            return fail(from->error, HL_DAMAGED, "a " #name " record breaks the format's rules");   \
        }                                                                                           \
        return hub_##name(listeners, event) || fail(from->error, HL_STOPPED, "a listener stopped"); \
    }
RECORDS(DEFINE_DECODER)

#define DECODER_ROW(name, type, tag, section) [tag] = {decode_##name, section},
static const struct {
    bool (*decode)(reading *from, const hub *listeners);
    section_kind section;
} decoders[] = {RECORDS(DECODER_ROW)};

static bool holds_many(unsigned section) {
    return section == SECTION_CATALOG || section == SECTION_DUMP_RECORDS || section == SECTION_CALLS;
}

/* Some records stand exactly once in their section: one of these is in the file's first. */
static bool is_single(uint64_t tag) {
    return decoders[tag].decode == decode_recording || !holds_many(decoders[tag].section);
}

/* Each definition begins with its number, and that of a class goes on with its flags. */
static bool is_known_already(const catalog *known, uint64_t tag, cursor record) {
    uint64_t number = cursor_varint(&record);
    if (decoders[tag].decode == decode_class_def) {
        const hl_class *type = catalog_class(known, number);
        return type && !(cursor_varint(&record) & ~type->flags & HL_CLASS_FIELDS_KNOWN);
    }
    return decoders[tag].decode == decode_recording ||
           (decoders[tag].decode == decode_method_def && number <= known->methods.count) ||
           (decoders[tag].decode == decode_frame_def && number <= known->frames.count) ||
           (decoders[tag].decode == decode_call_class_def && number <= known->call_classes.count) ||
           (decoders[tag].decode == decode_call_method_def && number <= known->call_methods.count);
}

bool records_decode(const section_header *header, cursor records, catalog *known, const hub *listeners,
                    hl_error *error) {
    reading from = {.dump = header->dump, .known = known, .error = error};
    bool awaits_single = header->sequence == 0 || !holds_many(header->kind);
    bool has_resources = false;
    bool ok = true;
    while (ok && cursor_left(&records) > 0) {
        uint64_t tag = cursor_varint(&records);
        from.in = cursor_slice(&records);
        from.texts.size = 0;
        if (records.failed) {
            ok = fail(error, HL_DAMAGED, "a record runs past the end of its section");
        } else if (tag >= COUNT_OF(decoders) || !decoders[tag].decode) {
            continue;
        } else if (decoders[tag].section != header->kind || is_single(tag) != awaits_single ||
                   (has_resources && decoders[tag].decode == decode_resources)) {
            ok = fail(error, HL_DAMAGED, "a record with tag %u is out of place", (unsigned)tag);
        } else {
            /* A dump's resources come first in the section that ends it. */
            has_resources = decoders[tag].decode == decode_resources;
            awaits_single = has_resources;
            if (known->is_reread && is_known_already(known, tag, from.in)) continue;
            ok = buffer_reserve(&from.texts, cursor_left(&from.in) + 1)
                     ? decoders[tag].decode(&from, listeners)
                     : fail_memory(error);
        }
    }
    buffer_free(&from.texts);
    return ok && (!awaits_single || fail(error, HL_DAMAGED, "a section lacks its record"));
}
