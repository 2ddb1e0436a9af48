#include "agent/jvm/vm_structs.h"

#include <dlfcn.h>
#include <stdio.h>

vm_tables vm_tables_open(const void *in_libjvm) {
    Dl_info place;
    void *libjvm = dladdr(in_libjvm, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (libjvm) dlclose(libjvm); /* the launcher keeps it loaded */
    return (vm_tables){.libjvm = libjvm};
}

/* The variable gHotSpotVM<table><suffix>, or 0. */
static uint64_t exported(const vm_tables *tables, const char *table, const char *suffix) {
    char name[80];
    snprintf(name, sizeof name, "gHotSpotVM%s%s", table, suffix);
    const uint64_t *variable = tables->libjvm ? dlsym(tables->libjvm, name) : NULL;
    return variable ? *variable : 0;
}

static bool is_text(address text, const char *expected) {
    return text != 0 && strcmp(memory_at(text), expected) == 0;
}

/* The address of one column in the row with this name and, unless it is null, this field. */
static address find_cell(vm_tables *tables, const char *table, const char *name, const char *field,
                         const char *column) {
    address row = exported(tables, table, "s");
    uint64_t stride = exported(tables, table, "EntryArrayStride");
    uint64_t name_at =
        exported(tables, table, strstr(table, "Constant") ? "EntryNameOffset" : "EntryTypeNameOffset");
    uint64_t field_at = field ? exported(tables, table, "EntryFieldNameOffset") : 0;
    for (; row && stride && read_word(row + name_at); row += stride) {
        if (is_text(read_word(row + name_at), name) && (!field || is_text(read_word(row + field_at), field)))
            return row + exported(tables, table, column);
    }
    static const uint64_t nothing = 0;
    tables->is_incomplete = true;
    return (address)&nothing;
}

uint32_t vm_field_offset(vm_tables *tables, const char *type, const char *field) {
    return (uint32_t)read_word(find_cell(tables, "Struct", type, field, "EntryOffsetOffset"));
}

address vm_static_address(vm_tables *tables, const char *type, const char *field) {
    return read_word(find_cell(tables, "Struct", type, field, "EntryAddressOffset"));
}

uint32_t vm_type_size(vm_tables *tables, const char *type) {
    return (uint32_t)read_word(find_cell(tables, "Type", type, NULL, "EntrySizeOffset"));
}

uint32_t vm_int_constant(vm_tables *tables, const char *name) {
    return read_u32(find_cell(tables, "IntConstant", name, NULL, "EntryValueOffset"));
}

uint64_t vm_long_constant(vm_tables *tables, const char *name) {
    return read_word(find_cell(tables, "LongConstant", name, NULL, "EntryValueOffset"));
}

address vm_flag_address(vm_tables tables, const char *name) {
    const char *type = vm_type_size(&tables, "JVMFlag") ? "JVMFlag" : "Flag"; /* renamed in JDK 11 */
    tables.is_incomplete = false;
    address flags = vm_static_address(&tables, type, "flags");
    address count = vm_static_address(&tables, type, "numFlags");
    uint32_t name_at = vm_field_offset(&tables, type, "_name");
    uint32_t value_at = vm_field_offset(&tables, type, "_addr");
    uint32_t size = vm_type_size(&tables, type);
    for (uint64_t i = 0; !tables.is_incomplete && i < read_word(count); i++) {
        address flag = read_word(flags) + i * size;
        if (is_text(read_word(flag + name_at), name)) return read_word(flag + value_at);
    }
    return 0;
}

bool vm_flag_is_on(const void *in_libjvm, const char *name) {
    address value = vm_flag_address(vm_tables_open(in_libjvm), name);
    return value != 0 && read_u8(value);
}
