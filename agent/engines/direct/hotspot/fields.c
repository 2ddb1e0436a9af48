#include "agent/engines/direct/hotspot/fields.h"

#include "agent/engines/direct/hotspot/unsigned5.h"

typedef struct field_numbers {
    uint32_t name;
    uint32_t signature;
    uint32_t offset;
    uint32_t modifiers;
} field_numbers;

bool symbol_is(const hotspot *spot, address symbol, const char *text) {
    size_t length = read_u16(symbol + spot->meta.symbol_length);
    return length == strlen(text) && memcmp(memory_at(symbol + spot->meta.symbol_body), text, length) == 0;
}

/* From JDK 21. Three of the flags each add a number (oops/fieldInfo.inline.hpp). */
static field_numbers take_from_stream(address *next) {
    enum { HAS_INITIALIZER = 1, IS_GENERIC = 4, IS_CONTENDED = 16 };
    field_numbers field;
    field.name = take_number(next);
    field.signature = take_number(next);
    field.offset = take_number(next);
    field.modifiers = take_number(next);
    for (uint32_t more = take_number(next) & (HAS_INITIALIZER | IS_GENERIC | IS_CONTENDED); more;
         more &= more - 1)
        take_number(next);
    return field;
}

/* JDK 17 has six shorts for a field, and after all of them one more for each generic signature
 * (oops/fieldInfo.hpp, oops/fieldStreams.hpp). */
enum { ROW_SHORTS = 6, ROW_BYTES = 12, ROW_TAG_BITS = 2, HAS_GENERIC_SIGNATURE = 0x800 };

static field_numbers take_from_rows(address *next) {
    address row = *next;
    *next += ROW_BYTES;
    return (field_numbers){read_u16(row + 2), read_u16(row + 4), read_u32(row + 8) >> ROW_TAG_BITS,
                           read_u16(row)};
}

static uint32_t count_rows(address rows, uint32_t shorts) {
    uint32_t count = 0;
    for (; count * ROW_SHORTS < shorts; count++)
        shorts -= (read_u16(rows + (address)count * ROW_BYTES) & HAS_GENERIC_SIGNATURE) != 0;
    return count;
}

/* runtime/reflectionUtils.cpp */
static const char *unlisted_name_in(const hotspot *spot, address klass) {
    if (klass_is(spot, klass, "jdk/internal/reflect/ConstantPool")) return "constantPoolOop";
    return klass_is(spot, klass, "jdk/internal/reflect/UnsafeStaticFieldAccessorImpl") ? "base" : NULL;
}

field_reader fields_of(const hotspot *spot, address klass) {
    field_reader reader = {.spot = spot, .klass = klass, .unlisted_name = unlisted_name_in(spot, klass)};
    address array = read_word(klass + spot->meta.fields);
    if (array == 0) return reader;
    reader.next = vm_array_item(array, 0, 1);
    if (spot->version == 17) {
        reader.declared_left = read_u16(klass + spot->meta.java_fields_count);
        reader.injected_left = count_rows(reader.next, vm_array_length(array)) - reader.declared_left;
    } else {
        reader.declared_left = take_number(&reader.next);
        reader.injected_left = take_number(&reader.next);
    }
    return reader;
}

/* An injected field's symbols are numbered in the JVM's own table, and not in the constant pool. */
static address symbol_numbered(const field_reader *reader, uint32_t number, bool is_injected) {
    const hotspot *spot = reader->spot;
    return read_word(is_injected ? spot->meta.vm_symbols + (address)number * WORD_BYTES
                                 : pool_slot(spot, read_word(reader->klass + spot->meta.constants), number));
}

bool field_next(field_reader *reader) {
    const hotspot *spot = reader->spot;
    bool is_injected = reader->declared_left == 0;
    if (is_injected && reader->injected_left == 0) return false;
    *(is_injected ? &reader->injected_left : &reader->declared_left) -= 1;
    field_numbers field =
        spot->version == 17 ? take_from_rows(&reader->next) : take_from_stream(&reader->next);
    uint8_t type = read_u8(symbol_numbered(reader, field.signature, is_injected) + spot->meta.symbol_body);
    reader->name = symbol_numbered(reader, field.name, is_injected);
    reader->offset = field.offset;
    reader->is_static = field.modifiers & MODIFIER_STATIC;
    reader->type_code = (char)type;
    reader->is_reference = type == 'L' || type == '[';
    reader->is_listed =
        !is_injected && !(reader->unlisted_name && symbol_is(spot, reader->name, reader->unlisted_name));
    return true;
}

uint32_t field_offset(const hotspot *spot, address klass, const char *name) {
    for (field_reader field = fields_of(spot, klass); field_next(&field);) {
        if (symbol_is(spot, field.name, name)) return field.offset;
    }
    return 0;
}

uint32_t listed_field_count(const hotspot *spot, address klass) {
    field_reader field = fields_of(spot, klass);
    if (!field.unlisted_name) return field.declared_left;
    uint32_t count = 0;
    while (field_next(&field)) count += field.is_listed;
    return count;
}

uint32_t first_field_index(const hotspot *spot, address klass) {
    uint32_t count = 0;
    address interfaces = read_word(klass + spot->meta.transitive_interfaces);
    for (uint32_t i = 0; i < vm_array_length(interfaces); i++)
        count += listed_field_count(spot, read_word(vm_array_item(interfaces, i, WORD_BYTES)));
    for (address super = klass_super(spot, klass); super != 0; super = klass_super(spot, super))
        count += listed_field_count(spot, super);
    return count;
}
