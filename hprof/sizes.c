#include "hprof/sizes.h"

#include "hprof/contents.h"

enum { SAMPLES = 16384, SAMPLES_BETWEEN_RELEASES = 1024, MAX_ALIGNMENT_SHIFT = 8 };

static void lay_out(class_list *classes, const heap_layout *layout) {
    for (size_t i = 0; i < classes->numbered.count; i++) {
        imported_class *type = classes->numbered.items[i];
        type->fields_end = layout_fields_end(
            layout, type->super ? type->super->fields_end : layout->header_bytes, &type->fields);
        if (classes->index->file.is_of_android && type->dumped.instance_bytes >= layout->header_bytes)
            type->fields_end = type->dumped.instance_bytes;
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

typedef struct sample {
    hprof_record object;
    uint64_t gap; /* to the next object */
} sample;

typedef ARRAY(sample) sample_list;

/* One from each stretch of the heap. A class's own object has fields that the JVM adds and does not list. */
static bool take_samples(sample_list *samples, const hprof_index *index) {
    uint64_t gaps = index->addresses.count - 1;
    uint64_t count = gaps < SAMPLES ? gaps : SAMPLES;
    for (uint64_t i = 0; i < count; i++) {
        hl_id id = 1 + i * gaps / count + hash_mix(i) % (gaps / count);
        hprof_record object = hprof_object(index, id);
        uint64_t next = id_index_id(&index->addresses, (uint32_t)id + 1) << index->address_shift;
        if (object.tag != HPROF_CLASS && !array_push(samples, (sample){object, next - object.address}))
            return false;
        if ((i + 1) % SAMPLES_BETWEEN_RELEASES == 0) hprof_release(&index->file.bytes);
    }
    return true;
}

static size_t count_fits(class_list *classes, const heap_layout *layout, const sample_list *samples) {
    lay_out(classes, layout);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += size_of_object(classes, layout, &samples->items[i].object) == samples->items[i].gap;
    return count;
}

static uint64_t static_of(const class_list *classes, const char *class_name, const char *field) {
    const imported_class *type = boot_class_named(classes, class_name);
    return type ? walk_to_field(walk_statics(classes, type), field) : 0;
}

static uint64_t constant_of(const class_list *classes, const char *name) {
    uint64_t value = static_of(classes, "jdk.internal.misc.Unsafe", name);
    return value ? value : static_of(classes, "sun.misc.Unsafe", name);
}

/* For a file whose ids are no addresses: Android's, the old hprof agent's, or an export. From JDK 7 the class
 * Unsafe has constants that tell the layout. Before that, the offset of a class's first field tells it. */
static heap_layout stated_layout(const class_list *classes) {
    if (classes->index->file.is_of_android) return (heap_layout){8, 4, 8, false, false};
    heap_layout layout = USUAL_LAYOUT;
    layout.leaves_gaps = layout.aligns_elements = boot_class_named(classes, "sun.misc.Version");
    uint64_t elements_start = constant_of(classes, "ARRAY_BYTE_BASE_OFFSET");
    uint64_t header = static_of(classes, "java.util.concurrent.atomic.AtomicInteger", "valueOffset");
    if (!elements_start && header == 8) return (heap_layout){8, 4, 8, true, false};
    if (!elements_start && header == 16) return (heap_layout){16, 8, 8, true, true};
    if (constant_of(classes, "ARRAY_OBJECT_INDEX_SCALE") == 8) layout.reference_bytes = 8;
    if (elements_start == 12) layout = (heap_layout){8, layout.reference_bytes, 8, layout.leaves_gaps, false};
    if (elements_start > 16) layout.header_bytes = 16;
    layout.aligns_elements |= elements_start == 24;
    return layout;
}

bool sizes_learn(class_list *classes, heap_layout *learnt) {
    sample_list samples = {0};
    bool ok = take_samples(&samples, classes->index);
    static const uint32_t headers[] = {12, 8, 16};
    unsigned shift = classes->index->address_shift;
    heap_layout best = stated_layout(classes);
    size_t most = 0;
    bool has_addresses = shift >= 3 && !classes->index->file.is_of_android;
    for (unsigned choice = 0; has_addresses && choice < 8 * COUNT_OF(headers); choice++) {
        heap_layout layout = {headers[choice / 8], choice & 4 ? 8 : 4,
                              shift <= MAX_ALIGNMENT_SHIFT ? 1U << shift : 8, choice & 1, choice & 2};
        size_t count = count_fits(classes, &layout, &samples);
        if (count > most) best = layout;
        if (count > most) most = count;
    }
    lay_out(classes, &best);
    *learnt = best;
    array_free(&samples);
    return ok;
}
