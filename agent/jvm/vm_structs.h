/* HotSpot describes its own structures in tables that it exports for debuggers (vmStructs.cpp). */
#ifndef AGENT_JVM_VM_STRUCTS_H
#define AGENT_JVM_VM_STRUCTS_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Of anything in the JVM: an object, or one of its own structures. */
typedef uintptr_t address;

enum { WORD_BYTES = 8 };

static inline void *memory_at(address place) {
    return (void *)place; // NOLINT(performance-no-int-to-ptr)
}

#define READER(name, type)                              \
    static inline type name(address place) {            \
        type value;                                     \
        memcpy(&value, memory_at(place), sizeof value); \
        return value;                                   \
    }
READER(read_u8, uint8_t)
READER(read_u16, uint16_t)
READER(read_u32, uint32_t)
READER(read_word, uintptr_t)

/* In a heap callback the tag is a member of a CallbackWrapper, after the object and its size
 * (prims/jvmtiTagMap.cpp). */
static inline address reported_object(const jlong *tag) {
    return read_word((address)tag - (address)2 * WORD_BYTES);
}

typedef struct vm_tables {
    void *libjvm;
    bool is_incomplete; /* something that was asked for is not there, and was given as 0 */
} vm_tables;

/* `in_libjvm` is any address in the JVM's library. */
vm_tables vm_tables_open(const void *in_libjvm);

uint32_t vm_field_offset(vm_tables *tables, const char *type, const char *field);
address vm_static_address(vm_tables *tables, const char *type, const char *field);
uint32_t vm_type_size(vm_tables *tables, const char *type);
uint32_t vm_int_constant(vm_tables *tables, const char *name);
uint64_t vm_long_constant(vm_tables *tables, const char *name);

/* 0 if this JVM has no such -XX flag, which is no fault. */
address vm_flag_address(vm_tables tables, const char *name);

/* Whether a boolean flag exists and is on. */
bool vm_flag_is_on(const void *in_libjvm, const char *name);

#endif
