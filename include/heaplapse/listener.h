/* The one interface through which anything learns about a heap. docs/reference/library.md gives the order of
 * events. */
#ifndef HEAPLAPSE_LISTENER_H
#define HEAPLAPSE_LISTENER_H

#include <heaplapse/events.h>

typedef enum hl_flow { HL_CONTINUE = 0, HL_STOP = 1 } hl_flow;

/* Each is a member of hl_listener: hl_flow (*name)(void *context, const type *event). New ones go last. */
#define HL_EVENTS(X)                     \
    X(recording, hl_recording)           \
    X(class_def, hl_class)               \
    X(method_def, hl_method)             \
    X(dump_begin, hl_dump)               \
    X(new_obj, hl_object)                \
    X(surv_obj, hl_object)               \
    X(ptr, hl_pointer)                   \
    X(root, hl_root)                     \
    X(thread, hl_thread)                 \
    X(unreached, hl_unreached)           \
    X(class_total, hl_class_total)       \
    X(dump_end, hl_dump_end)             \
    X(dump_abandoned, hl_dump_abandoned) \
    X(recording_end, hl_recording_end)   \
    X(gc_begin, hl_gc)                   \
    X(gc_end, hl_gc)                     \
    X(heap_slice, hl_heap_slice)         \
    X(frame_def, hl_frame)               \
    X(allocation, hl_allocation)         \
    X(addresses, hl_addresses)           \
    X(call_class_def, hl_call_class)     \
    X(call_method_def, hl_call_method)   \
    X(class_calls, hl_class_calls)       \
    X(call, hl_call)                     \
    X(destruction, hl_destruction)       \
    X(active_call, hl_active_call)       \
    X(value, hl_value)                   \
    X(array, hl_array)                   \
    X(native_buffer, hl_native_buffer)   \
    X(resources, hl_resources)           \
    X(birth, hl_birth)                   \
    X(stack, hl_stack)

#define HL_CALLBACK(name, type) hl_flow (*(name))(void *context, const type *event);

/* Any callback may be null. Objects, pointers and values are decoded only if some listener asks for them. */
typedef struct hl_listener {
    size_t struct_size; /* sizeof(hl_listener) */
    void *context;
    HL_EVENTS(HL_CALLBACK)
} hl_listener;

#endif
