#include "format/sorted/entry_decoder.h"

#include "format/columns.h"

enum { SHAPE_FIELDS = 6 };

bool fail_sorted_dump(hl_error *error) {
    return fail(error, HL_DAMAGED, "a dump's objects or pointers break the format's rules");
}

static bool take_shape(cursor *in, entry_list list, const catalog *known, decoded_entry *entry) {
    entry_shape *shape = &entry->shape;
    shape->type = (uint32_t)cursor_at_most(in, known ? known->classes.count : UINT32_MAX);
    shape->kind = (uint16_t)cursor_at_most(in, list == LIST_OBJECTS ? OBJECT_BORN_EARLIER : UINT8_MAX);
    shape->strength = (uint16_t)cursor_at_most(in, UINT8_MAX);
    shape->gap = (uint16_t)cursor_at_most(in, GAP_IN_COLUMN);
    shape->number_mode = (uint16_t)cursor_at_most(in, NUMBER_IN_COLUMN);
    shape->number = cursor_u32(in);
    const hl_class *type = known ? catalog_class(known, shape->type) : NULL;
    if (in->failed || shape->kind == 0) return false;
    if (list == LIST_OBJECTS) {
        entry->object = (hl_object){.size = shape->number, .type = type};
        return shape->type != 0 && shape->number_mode != NUMBER_IS_STEP;
    }
    bool names_field = shape->kind == HL_POINTER_FIELD || shape->kind == HL_POINTER_STATIC;
    entry->pointer = (hl_pointer){.kind = (hl_pointer_kind)shape->kind,
                                  .strength = (hl_strength)shape->strength,
                                  .index = shape->number,
                                  .holder = type,
                                  .field = names_field ? hl_class_field(type, shape->number) : NULL};
    return !names_field || shape->number_mode == NUMBER_IN_SHAPE;
}

bool entry_decoder_start(entry_decoder *decoder, entry_list list, const catalog *known, hl_error *error) {
    cursor section = cursor_over(decoder->raw.bytes, decoder->raw.size);
    decoder->id = 0;
    decoder->number = 0;
    decoder->shapes.count = 0;
    decoder->count = (uint32_t)cursor_at_most(&section, SECTION_ENTRIES);
    size_t shape_count = cursor_at_most(&section, decoder->count);
    cursor *shapes = &decoder->columns[ENTRY_SHAPES];
    if (!columns_take(&section, decoder->columns, ENTRY_COLUMNS) ||
        shape_count * SHAPE_FIELDS > cursor_left(shapes) ||
        decoder->count > cursor_left(&decoder->columns[ENTRY_STEPS]))
        return fail_sorted_dump(error);
    if (!array_reserve(&decoder->shapes, shape_count)) return fail_memory(error);
    while (decoder->shapes.count < shape_count) {
        if (!take_shape(shapes, list, known, &decoder->shapes.items[decoder->shapes.count++]))
            return fail_sorted_dump(error);
    }
    return true;
}

bool entry_decoder_is_sound(const entry_decoder *decoder, bool is_at_end) {
    for (const cursor *column = decoder->columns; column < decoder->columns + ENTRY_COLUMNS; column++) {
        if (column->failed || (is_at_end && cursor_left(column) > 0)) return false;
    }
    return true;
}

void entry_decoder_free(entry_decoder *decoder) {
    array_free(&decoder->shapes);
    buffer_free(&decoder->raw);
}
