#include "hprof/sizes.h"

#include "hprof/contents.h"

enum { SAMPLES = 16384, MAX_ALIGNMENT_SHIFT = 8 };

static void lay_out(class_list *classes, const heap_layout *layout) {
    for (size_t i = 0; i < classes->numbered.count; i++) {
        imported_class *type = classes->numbered.items[i];
        type->fields_end = layout_fields_end(
            layout, type->super ? type->super->fields_end : layout->header_bytes, &type->fields);
    }
}

uint64_t size_of_object(const class_list *classes, const heap_layout *layout, const hprof_record *object) {
    if (object->tag >= HPROF_OBJECT_ARRAY) return layout_array_bytes(layout, object->type, object->length);
    uint64_t bytes = layout_aligned(layout, class_of(classes, object)->fields_end);
    if (object->tag == HPROF_INSTANCE && class_of(classes, object) == classes->stack_chunk) {
        /* A virtual thread's frames, and a bit for each place where a pointer could be. */
        uint64_t words = (uint32_t)walk_to_field(walk_fields(classes, object), "size");
        return layout_aligned(layout, bytes + 8 * (words + (words * 8 / layout->reference_bytes + 63) / 64));
    }
    const imported_class *mirrored = object->tag == HPROF_CLASS ? class_at(classes, object->address) : NULL;
    return mirrored ? layout_aligned(layout, layout_fields_end(layout, bytes, &mirrored->statics)) : bytes;
}

/* A class's own object has fields that the JVM adds and does not list. */
static bool fits(const class_list *classes, const heap_layout *layout, hl_id id) {
    hprof_record object = hprof_object(classes->index, id);
    return object.tag != HPROF_CLASS && object.address + size_of_object(classes, layout, &object) ==
                                            hprof_object(classes->index, id + 1).address;
}

static size_t count_fits(class_list *classes, const heap_layout *layout) {
    lay_out(classes, layout);
    uint64_t gaps = classes->index->addresses.count - 1;
    size_t count = 0;
    for (uint64_t i = 0; i < SAMPLES && i < gaps; i++)
        count += fits(classes, layout, 1 + (gaps > SAMPLES ? hash_mix(i) % gaps : i));
    return count;
}

heap_layout sizes_learn(class_list *classes) {
    static const uint32_t headers[] = {12, 8, 16};
    unsigned shift = classes->index->address_shift;
    heap_layout best = USUAL_LAYOUT;
    size_t most = 0;
    /* Addresses that are not aligned are not a JVM's, as in an export of ours. */
    for (unsigned choice = 0; shift >= 3 && choice < 8 * COUNT_OF(headers); choice++) {
        heap_layout layout = {headers[choice / 8], choice & 4 ? 8 : 4,
                              shift <= MAX_ALIGNMENT_SHIFT ? 1U << shift : 8, choice & 1, choice & 2};
        size_t count = count_fits(classes, &layout);
        if (count > most) best = layout;
        if (count > most) most = count;
    }
    lay_out(classes, &best);
    return best;
}
