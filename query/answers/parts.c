#include "query/answers/parts.h"

#include <stdio.h>

void put_named(json_t *object, const source *recording, hl_id id, const hl_class *type) {
    put_number(object, "id", id);
    put_text(object, "class", type->name);
    const hl_class *mirrored = source_mirrored(recording, id);
    if (mirrored) put_text(object, "stands_for", mirrored->name);
}

void put_buffer(json_t *object, const char *key, buffer *text) {
    if (text->failed) object = NULL; /* so that it counts as a loss */
    key ? put_text(object, key, buffer_string(text)) : append_text(object, buffer_string(text));
    buffer_free(text);
}

void put_hop(json_t *object, const char *key, const hop *step, hop_style style) {
    buffer text = {0};
    hop_put(&text, step, style);
    put_buffer(object, key, &text);
}

void put_hop_target(json_t *object, const char *key, const hop *step) {
    buffer text = {0};
    hop_put_target(&text, step, HOP_FULL);
    put_buffer(object, key, &text);
}

void put_path(json_t *object, const hop_list *steps, const class_fact *facts) {
    json_t *path = put_array(object, "path");
    for (size_t i = 0; i < steps->count; i++) {
        if (steps->items[i].start != FROM_SETTLED_CLASS) put_hop(path, NULL, &steps->items[i], HOP_FULL);
    }
    if (steps->count > 0) put_hop_target(path, NULL, &steps->items[steps->count - 1]);
    buffer folded = {0};
    hops_put_folded(&folded, steps->items, steps->count, facts);
    put_buffer(object, "folded_path", &folded);
}

void append_frame(json_t *stack, const char *class_name, const char *method, const char *file,
                  uint32_t line) {
    char text[2048];
    char place[16] = "";
    if (line != 0) snprintf(place, sizeof place, ":%u", line);
    snprintf(text, sizeof text, "%.900s.%.500s(%.500s%s)", class_name, method,
             *file ? file : "Unknown Source", place);
    append_text(stack, text);
}

void put_stack(json_t *object, const hl_frame *site) {
    json_t *stack = put_array(object, "allocation_stack");
    for (const hl_frame *frame = site; frame; frame = frame->caller)
        append_frame(stack, frame->class_name, frame->method, frame->file, frame->line);
}

const shape compared_file_shape = SHAPE(ComparedFile, TEXT(name), NUMBER(time_ms), NUMBER(objects),
                                        NUMBER(bytes), TEXT(program), FLAG(is_of_other_program));

const char *const call_part_keys[CALL_PARTS] = {"caller_class",  "caller_id", "caller_method_class",
                                                "caller_method", "class",     "id",
                                                "method_class",  "method"};

void put_side(json_t *object, const source *recording, const char *const *keys, const uint64_t *parts,
              unsigned grouped) {
    for (call_part part = 0; part < (call_part)SIDE_PARTS; part++) {
        if (!(grouped >> part & 1)) continue;
        if (part != CALLER_ID) {
            put_text(object, keys[part], call_part_name(recording, part, parts[part]));
        } else {
            parts[part] == HL_FOLDED ? put_text(object, keys[part], NULL)
                                     : put_number(object, keys[part], parts[part]);
        }
    }
}

const shape creator_shape = SHAPE(Creator, SIDE_MEMBERS, FLAG(is_exact));

void put_creator(json_t *object, const source *recording, const call_row *creator) {
    if (creator->count == 0) return;
    json_t *entry = put_object(object, "creator");
    bool is_exact = creator->parts[CALLEE_ID] != 0;
    put_side(entry, recording, call_part_keys + SIDE_PARTS, creator->parts,
             is_exact ? ALL_PARTS : NAME_PARTS);
    put_flag(entry, "is_exact", is_exact);
}
