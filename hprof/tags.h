/* The numbers of the HPROF format, as HotSpot writes it (services/heapDumper.cpp). All are big-endian. */
#ifndef HPROF_TAGS_H
#define HPROF_TAGS_H

#include "format/events/primitive.h"

#define HPROF_MAGIC "JAVA PROFILE "

enum {
    HPROF_UTF8 = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_HEAP_DUMP = 0x0c,
    HPROF_LAST_PLAIN_TAG = 0x0e,
    HPROF_SEGMENT = 0x1c,
    HPROF_HEAP_END = 0x2c
};

/* The records within a heap. The file has only the low byte. */
enum {
    HPROF_IN_HEAP = 0x100,
    HPROF_ROOT_JNI_GLOBAL,
    HPROF_ROOT_JNI_LOCAL,
    HPROF_ROOT_JAVA_FRAME,
    HPROF_ROOT_NATIVE_STACK,
    HPROF_ROOT_STICKY_CLASS,
    HPROF_ROOT_THREAD_BLOCK,
    HPROF_ROOT_MONITOR,
    HPROF_ROOT_THREAD,
    HPROF_CLASS = 0x120,
    HPROF_INSTANCE,
    HPROF_OBJECT_ARRAY,
    HPROF_PRIMITIVE_ARRAY,
    HPROF_ROOT_UNKNOWN = 0x1ff
};

/* Android adds these (art/runtime/hprof/hprof.cc). */
enum {
    HPROF_ROOT_INTERNED_STRING = 0x189,
    HPROF_ROOT_FINALIZING,
    HPROF_ROOT_DEBUGGER,
    HPROF_ROOT_REFERENCE_CLEANUP,
    HPROF_ROOT_VM_INTERNAL,
    HPROF_ROOT_JNI_MONITOR,
    HPROF_UNREACHABLE = 0x190,
    HPROF_ARRAY_WITHOUT_ELEMENTS = 0x1c3,
    HPROF_HEAP_NAME = 0x1fe
};

/* The other types have the numbers of hl_primitive. */
enum { HPROF_REFERENCE = 2 };

#define HPROF_NO_FRAME UINT32_MAX

/* Turns elements from one order of bytes to the other. */
static inline void hprof_swap(uint8_t *out, const uint8_t *in, size_t count, hl_primitive type) {
    size_t last = primitive_bytes(type) - 1;
    if (last == 0 && count > 0) memcpy(out, in, count);
    for (size_t at = 0; last > 0 && at < count * (last + 1); at++) out[at] = in[at ^ last];
}

#endif
