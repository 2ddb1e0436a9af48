#include "agent/engines/direct/hotspot/class_links.h"

#include "agent/engines/direct/hotspot/fields.h"

enum { CONSTANT_CLASS = 7, CONSTANT_STRING = 8, CONSTANT_UNRESOLVED_CLASS = 100 };

bool mirror_layout_learn(mirror_layout *layout, const hotspot *spot, address class_klass) {
    *layout = (mirror_layout){
        .loader_at = field_offset(spot, class_klass, "classLoader"),
        .domain_at =
            field_offset(spot, class_klass, spot->version < 25 ? "protection_domain" : "protectionDomain"),
        .signers_at = field_offset(spot, class_klass, spot->version < 25 ? "signers_name" : "signers")};
    uint32_t index = first_field_index(spot, class_klass);
    for (field_reader field = fields_of(spot, class_klass); field_next(&field); index += field.is_listed) {
        if (!field.is_listed || !field.is_reference || field.is_static) continue;
        if (layout->field_count == MAX_MIRROR_FIELDS) return false;
        layout->fields[layout->field_count++] = (reference_field){field.offset, index};
    }
    return layout->loader_at != 0 && layout->domain_at != 0 && layout->signers_at != 0;
}

static void offer(const link_visitor *visitor, hl_pointer_kind kind, uint32_t index, address target) {
    if (target != 0) visitor->link(visitor->context, kind, index, target);
}

static uint8_t tag_at(const hotspot *spot, address pool, uint32_t index) {
    return read_u8(vm_array_item(read_word(pool + spot->meta.pool_tags), index, 1));
}

/* A class's slot has its place among the resolved classes, and above that its name's (oops/constantPool.hpp).
 */
static void visit_class_constants(const hotspot *spot, address pool, const link_visitor *visitor) {
    address resolved = read_word(pool + spot->meta.pool_resolved_klasses);
    uint32_t length = read_u32(pool + spot->meta.pool_length);
    for (uint32_t i = 1; i < length; i++) {
        uint8_t tag = tag_at(spot, pool, i);
        address slot = pool_slot(spot, pool, i);
        if (tag == CONSTANT_CLASS) {
            address klass = read_word(vm_array_item(resolved, read_u16(slot), WORD_BYTES));
            offer(visitor, HL_POINTER_CONSTANT, i, klass ? klass_mirror(spot, klass) : 0);
        } else if (tag == CONSTANT_UNRESOLVED_CLASS) {
            visitor->unresolved_class(visitor->context, i,
                                      read_word(pool_slot(spot, pool, read_u16(slot + 2))));
        }
    }
}

/* Strings lie in an array on the heap, and a map gives each element's place in the pool (oops/cpCache.hpp).
 */
static void visit_string_constants(const hotspot *spot, address pool, const link_visitor *visitor) {
    address cache = read_word(pool + spot->meta.pool_cache);
    address handle = cache ? read_word(cache + spot->meta.resolved_references) : 0;
    address array = handle ? read_word(handle) : 0;
    if (array == 0) return;
    address map = read_word(cache + spot->meta.reference_map);
    address elements = array + (read_u32(klass_of(spot, array) + spot->meta.layout_helper) >> 16 & UINT8_MAX);
    for (uint32_t i = 0; i < vm_array_length(map) && i < array_length(spot, array); i++) {
        uint32_t index = read_u16(vm_array_item(map, i, 2));
        if (tag_at(spot, pool, index) == CONSTANT_STRING)
            offer(visitor, HL_POINTER_CONSTANT, index,
                  read_reference(spot, elements + (address)i * spot->reference_bytes));
    }
}

static void visit_linked_class(const hotspot *spot, const mirror_layout *layout, address mirror,
                               address klass, const link_visitor *visitor) {
    address super = klass_super(spot, klass);
    if (super != 0 && klass_super(spot, super) != 0)
        offer(visitor, HL_POINTER_SUPERCLASS, 0, klass_mirror(spot, super));
    offer(visitor, HL_POINTER_LOADER, 0, read_reference(spot, mirror + layout->loader_at));
    offer(visitor, HL_POINTER_DOMAIN, 0, read_reference(spot, mirror + layout->domain_at));
    offer(visitor, HL_POINTER_SIGNERS, 0, read_reference(spot, mirror + layout->signers_at));
    address pool = read_word(klass + spot->meta.constants);
    visit_class_constants(spot, pool, visitor);
    visit_string_constants(spot, pool, visitor);
    address interfaces = read_word(klass + spot->meta.local_interfaces);
    for (uint32_t i = 0; i < vm_array_length(interfaces); i++)
        offer(visitor, HL_POINTER_INTERFACE, 0,
              klass_mirror(spot, read_word(vm_array_item(interfaces, i, WORD_BYTES))));
    uint32_t index = first_field_index(spot, klass);
    for (field_reader field = fields_of(spot, klass); field_next(&field); index += field.is_listed) {
        if (field.is_listed && field.is_reference && field.is_static)
            offer(visitor, HL_POINTER_STATIC, index, read_reference(spot, mirror + field.offset));
    }
}

address linked_klass_of(const hotspot *spot, address mirror) {
    address klass = read_word(mirror + spot->meta.mirrored_klass);
    bool is_linked = klass != 0 && klass_mirror(spot, klass) == mirror && !klass_is_array(spot, klass) &&
                     read_u8(klass + spot->meta.init_state) >= spot->meta.linked_state;
    return is_linked ? klass : 0;
}

address class_links_visit(const hotspot *spot, const mirror_layout *layout, address mirror,
                          const link_visitor *visitor) {
    address klass = read_word(mirror + spot->meta.mirrored_klass);
    if (klass != 0 && klass_mirror(spot, klass) != mirror) return 0;
    bool is_instance_class = klass != 0 && !klass_is_array(spot, klass);
    bool is_linked = linked_klass_of(spot, mirror) != 0;
    if (is_linked) visit_linked_class(spot, layout, mirror, klass, visitor);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        uint32_t at = layout->fields[i].offset;
        if (!is_linked || (at != layout->loader_at && at != layout->domain_at && at != layout->signers_at))
            offer(visitor, HL_POINTER_FIELD, layout->fields[i].index, read_reference(spot, mirror + at));
    }
    return is_instance_class ? read_word(klass + spot->meta.name) : 0;
}
