#include "agent/hotspot/vm_structs.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* 0 if the library does not export the variable. */
static uint64_t exported_number(void *library, const char *name) {
    const uint64_t *variable = dlsym(library, name);
    return variable ? *variable : 0;
}

static const char *pointer_at(const char *address) {
    const char *pointer = NULL;
    if (address) memcpy(&pointer, address, sizeof pointer);
    return pointer;
}

static uint64_t number_at(const char *address) {
    uint64_t number = 0;
    if (address) memcpy(&number, address, sizeof number);
    return number;
}

/* The address of one column in a field's entry, or null. */
static const char *field_column(void *library, const char *type, const char *field, const char *column) {
    const char *entry = pointer_at(dlsym(library, "gHotSpotVMStructs"));
    uint64_t stride = exported_number(library, "gHotSpotVMStructEntryArrayStride");
    uint64_t type_at = exported_number(library, "gHotSpotVMStructEntryTypeNameOffset");
    uint64_t field_at = exported_number(library, "gHotSpotVMStructEntryFieldNameOffset");
    for (; entry && stride && pointer_at(entry + type_at); entry += stride) {
        if (strcmp(pointer_at(entry + type_at), type) == 0 &&
            strcmp(pointer_at(entry + field_at), field) == 0) {
            return entry + exported_number(library, column);
        }
    }
    return NULL;
}

static uint64_t type_size(void *library, const char *type) {
    const char *entry = pointer_at(dlsym(library, "gHotSpotVMTypes"));
    uint64_t stride = exported_number(library, "gHotSpotVMTypeEntryArrayStride");
    uint64_t name_at = exported_number(library, "gHotSpotVMTypeEntryTypeNameOffset");
    for (; entry && stride && pointer_at(entry + name_at); entry += stride) {
        if (strcmp(pointer_at(entry + name_at), type) == 0) {
            return number_at(entry + exported_number(library, "gHotSpotVMTypeEntrySizeOffset"));
        }
    }
    return 0;
}

static const char *flag_address(void *library, const char *name) {
    const char *type = type_size(library, "JVMFlag") ? "JVMFlag" : "Flag"; /* renamed in JDK 11 */
    const char *address_column = "gHotSpotVMStructEntryAddressOffset";
    const char *offset_column = "gHotSpotVMStructEntryOffsetOffset";
    const char *flag = pointer_at(pointer_at(field_column(library, type, "flags", address_column)));
    uint64_t count = number_at(pointer_at(field_column(library, type, "numFlags", address_column)));
    const char *name_at = field_column(library, type, "_name", offset_column);
    const char *value_at = field_column(library, type, "_addr", offset_column);
    uint64_t size = type_size(library, type);
    for (; flag && name_at && value_at && count > 0; count--, flag += size) {
        const char *each = pointer_at(flag + number_at(name_at));
        if (each && strcmp(each, name) == 0) return pointer_at(flag + number_at(value_at));
    }
    return NULL;
}

bool vm_flag_is_on(const void *in_libjvm, const char *name) {
    Dl_info place;
    void *library = dladdr(in_libjvm, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library) return false;
    const char *value = flag_address(library, name);
    dlclose(library);
    return value && *value;
}
