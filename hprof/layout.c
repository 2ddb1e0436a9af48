#include "hprof/layout.h"

void census_add_field(field_census *fields, hl_primitive type) {
    if (type == HL_NOT_PRIMITIVE) fields->references++;
    if (type != HL_NOT_PRIMITIVE) fields->by_size[__builtin_ctzll(primitive_bytes(type))]++;
}

static uint64_t rounded_up(uint64_t bytes, uint64_t unit) {
    return (bytes + unit - 1) & ~(unit - 1);
}

uint64_t layout_fields_end(const heap_layout *layout, uint64_t start, const field_census *fields) {
    uint64_t wide = 8 * (uint64_t)fields->by_size[3];
    uint64_t narrow =
        4 * (uint64_t)fields->by_size[2] + 2 * (uint64_t)fields->by_size[1] + fields->by_size[0];
    uint64_t references = (uint64_t)fields->references * layout->reference_bytes;
    if (!layout->leaves_gaps) return start + wide + narrow + references;
    /* Only its own fields fill the gap before its first long (layout_fields in JDK 8's classFileParser.cpp).
     */
    if (wide > 0 && start % 8 != 0) {
        if (narrow == 0 && references > 0 && layout->reference_bytes == 4) references -= 4;
        narrow -= narrow < 4 ? narrow : 4;
        start += 4;
    }
    return rounded_up(start + wide + narrow, layout->reference_bytes) + references;
}

static uint64_t element_bytes(const heap_layout *layout, hl_primitive type) {
    return type == HL_NOT_PRIMITIVE ? layout->reference_bytes : primitive_bytes(type);
}

static uint64_t elements_start(const heap_layout *layout, hl_primitive type) {
    return rounded_up(layout->header_bytes + 4, layout->aligns_elements ? 8 : element_bytes(layout, type));
}

uint64_t layout_array_bytes(const heap_layout *layout, hl_primitive type, uint32_t length) {
    return layout_aligned(layout, elements_start(layout, type) + length * element_bytes(layout, type));
}

uint32_t layout_array_length(const heap_layout *layout, hl_primitive type, uint64_t bytes) {
    uint64_t start = elements_start(layout, type);
    uint64_t length = bytes > start ? (bytes - start) / element_bytes(layout, type) : 0;
    return length < INT32_MAX ? (uint32_t)length : INT32_MAX;
}
