/* What a recording says about a heap.
 *
 * Events and their strings are borrowed for the length of a callback. The hl_class, hl_field, hl_method,
 * hl_frame, hl_call_class and hl_call_method that they point to last as long as the parser. Strings are valid
 * UTF-8 and never null. These structs never change: a later release adds facts as new events. It may add
 * enumerators. */
#ifndef HEAPLAPSE_EVENTS_H
#define HEAPLAPSE_EVENTS_H

#include <heaplapse/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One object, for life. Never 0 and never reused within a recording. */
typedef uint64_t hl_id;
#define HL_MAX_ID ((UINT64_C(1) << 62) - 1)

#define HL_POINTER_KINDS(X)                                                                      \
    X(HL_POINTER_FIELD, 1, "field")                                                              \
    X(HL_POINTER_ELEMENT, 2, "element")                                                          \
    X(HL_POINTER_STATIC, 3, "static")                                                            \
    X(HL_POINTER_CONSTANT, 4, "constant") /* class to an entry of its constant pool */           \
    X(HL_POINTER_SUPERCLASS, 5, "superclass")                                                    \
    X(HL_POINTER_INTERFACE, 6, "interface")                                                      \
    X(HL_POINTER_LOADER, 7, "loader")                                                            \
    X(HL_POINTER_SIGNERS, 8, "signers")                                                          \
    X(HL_POINTER_DOMAIN, 9, "protection_domain")                                                 \
    X(HL_POINTER_DEFINED_CLASS, 10, "defined_class") /* loader to a class that it keeps alive */ \
    X(HL_POINTER_LOCAL, 11, "local")                 /* virtual thread to a local of its frames */
typedef enum hl_pointer_kind { HL_POINTER_KINDS(HL_ENUMERATOR) } hl_pointer_kind;

#define HL_STRENGTHS(X)         \
    X(HL_STRONG, 0, "strong")   \
    X(HL_SOFT, 1, "soft")       \
    X(HL_WEAK, 2, "weak")       \
    X(HL_PHANTOM, 3, "phantom") \
    X(HL_FINAL, 4, "final")
typedef enum hl_strength { HL_STRENGTHS(HL_ENUMERATOR) } hl_strength;

#define HL_ROOT_KINDS(X)                       \
    X(HL_ROOT_OTHER, 0, "other")               \
    X(HL_ROOT_JNI_GLOBAL, 1, "jni_global")     \
    X(HL_ROOT_SYSTEM_CLASS, 2, "system_class") \
    X(HL_ROOT_MONITOR, 3, "monitor")           \
    X(HL_ROOT_STACK_LOCAL, 4, "stack_local")   \
    X(HL_ROOT_JNI_LOCAL, 5, "jni_local")       \
    X(HL_ROOT_THREAD, 6, "thread")
typedef enum hl_root_kind { HL_ROOT_KINDS(HL_ENUMERATOR) } hl_root_kind;

typedef struct hl_property {
    const char *key;
    const char *value;
} hl_property;

typedef struct hl_recording {
    uint64_t start_ms; /* Unix time */
    uint64_t pid;      /* as the JVM saw it */
    size_t property_count;
    const hl_property *properties; /* the JVM's details and the recording's options */
} hl_recording;

typedef struct hl_recording_end {
    uint64_t time_ms;
    const char *reason;
} hl_recording_end;

typedef struct hl_field {
    const char *name;
    const char *type; /* as in Java source */
    bool is_static;
} hl_field;

enum {
    HL_CLASS_ARRAY = 1,
    HL_CLASS_INTERFACE = 2,
    HL_CLASS_HIDDEN = 4,      /* its name has lost the part that differs from run to run */
    HL_CLASS_FIELDS_KNOWN = 8 /* until the JVM prepares a class it has no fields; it is then defined again */
};

typedef struct hl_class {
    uint32_t number; /* 1, 2, 3... in order of definition */
    uint32_t flags;
    const char *name; /* as in Java source, with binary names: Outer$Inner[] */
    hl_id object;     /* its java.lang.Class */
    hl_id loader;     /* 0 for the boot loader */
    const struct hl_class *loader_class;
    const struct hl_class *superclass;
    uint32_t first_field_index; /* the hl_pointer.index of fields[0]; inherited fields come just below */
    uint32_t field_count;
    const hl_field *fields; /* those it declares, statics and primitives included */
} hl_class;

typedef struct hl_method {
    uint32_t number; /* 1, 2, 3... in order of definition */
    const hl_class *owner;
    const char *name;
    const char *descriptor;
} hl_method;

/* A frame of an allocation stack, and through its callers the rest of that stack. */
typedef struct hl_frame {
    uint32_t number;               /* 1, 2, 3... in order of definition */
    uint32_t line;                 /* 0 if unknown */
    const struct hl_frame *caller; /* null for the outermost that was recorded */
    const char *class_name;
    const char *method;
    const char *file; /* "" if unknown */
} hl_frame;

/* Where a sampled object was made. Every dump that has the object says so again. */
typedef struct hl_allocation {
    hl_id object;
    const hl_frame *site;
} hl_allocation;

typedef struct hl_dump {
    uint32_t number; /* from 1, with gaps where dumps were dropped; that of an abandoned dump is used again */
    uint64_t time_ms;
    const char *label;
    const char *trigger; /* interval, request, growth, oom, exit or import */
    const char *engine;
    uint64_t heap_used; /* as the JVM counts it, garbage included */
    uint64_t heap_committed;
} hl_dump;

typedef struct hl_object {
    hl_id id;
    uint64_t size;
    const hl_class *type;
    bool returned; /* a survivor that the previous dump did not reach */
} hl_object;

/* The object of the new_obj that follows was first seen in an earlier dump, which the file lacks. */
typedef struct hl_birth {
    hl_id object;
    uint32_t dump;
} hl_birth;

typedef struct hl_pointer {
    hl_id from;
    hl_id to;
    hl_pointer_kind kind;
    hl_strength strength;
    uint32_t index;         /* of the field, element or constant; for a local, the frame's depth */
    const hl_class *holder; /* field, element: the type of `from`. static: the class that `from` is */
    const hl_field *field;  /* field, static: null while the holder's fields are unknown */
} hl_pointer;

typedef struct hl_root {
    hl_id object;
    hl_root_kind kind;
    hl_id thread;            /* for locals; otherwise 0 */
    uint32_t depth;          /* 0 is the top frame */
    const hl_method *method; /* null if there is no frame or its name is lost */
} hl_root;

/* Numbered as the JVM's newarray instruction numbers them. */
#define HL_PRIMITIVES(X)        \
    X(HL_BOOLEAN, 4, "boolean") \
    X(HL_CHAR, 5, "char")       \
    X(HL_FLOAT, 6, "float")     \
    X(HL_DOUBLE, 7, "double")   \
    X(HL_BYTE, 8, "byte")       \
    X(HL_SHORT, 9, "short")     \
    X(HL_INT, 10, "int")        \
    X(HL_LONG, 11, "long")
typedef enum hl_primitive { HL_NOT_PRIMITIVE = 0, HL_PRIMITIVES(HL_ENUMERATOR) } hl_primitive;

/* A primitive field that is not zero. */
typedef struct hl_value {
    hl_id object; /* for a static field, the class's java.lang.Class */
    hl_primitive type;
    int64_t bits; /* the number; for a float or a double, its IEEE 754 bits */
    bool is_static;
    uint32_t index;
    const hl_class *holder; /* the object's type; for a static field, the class */
    const hl_field *field;  /* null while the holder's fields are unknown */
} hl_value;

enum { HL_MAX_ARRAY_ELEMENTS = 65536 };

/* An array's length, and the first elements of a primitive one. A String has its text in such an array. */
typedef struct hl_array {
    hl_id object;
    hl_primitive type;
    uint32_t length;
    uint32_t count;       /* of `elements`; 0 for references */
    const void *elements; /* little-endian, and not aligned */
    uint64_t digest;      /* of all of a byte[] or char[] that is longer than `count`; 0 if it has none */
} hl_array;

typedef struct hl_thread {
    hl_id object;
    const char *name;
} hl_thread;

/* As java.lang.Thread.State has them. */
#define HL_THREAD_STATES(X)                        \
    X(HL_THREAD_UNKNOWN, 0, "UNKNOWN")             \
    X(HL_THREAD_NEW, 1, "NEW")                     \
    X(HL_THREAD_RUNNABLE, 2, "RUNNABLE")           \
    X(HL_THREAD_BLOCKED, 3, "BLOCKED")             \
    X(HL_THREAD_WAITING, 4, "WAITING")             \
    X(HL_THREAD_TIMED_WAITING, 5, "TIMED_WAITING") \
    X(HL_THREAD_TERMINATED, 6, "TERMINATED")
typedef enum hl_thread_state { HL_THREAD_STATES(HL_ENUMERATOR) } hl_thread_state;

typedef struct hl_stack_frame {
    const hl_method *method; /* null if it is not known */
    uint32_t line;           /* 0 if unknown */
    const char *file;        /* "" if unknown, or "Native Method" */
} hl_stack_frame;

enum { HL_MAX_STACK_FRAMES = 1024 };

/* What a thread was doing. An agent reads it just after the pause, so a running thread may have moved on from
 * the frames that its locals name. */
typedef struct hl_stack {
    hl_id thread;
    hl_thread_state state;
    bool ran_out_of_memory;
    uint32_t count;
    const hl_stack_frame *frames; /* innermost first */
} hl_stack;

/* Objects that a pass over the whole heap found and the walk did not. */
typedef struct hl_unreached {
    const hl_class *type; /* null for classes loaded since the walk */
    uint64_t objects;
    uint64_t bytes;
} hl_unreached;

typedef enum hl_object_kind {
    HL_SCALAR,
    HL_REFERENCE_ARRAY,
    HL_INT_ARRAY,
    HL_LONG_ARRAY,
    HL_DOUBLE_ARRAY,
    HL_FLOAT_ARRAY,
    HL_SHORT_ARRAY,
    HL_BYTE_ARRAY,
    HL_CHAR_ARRAY,
    HL_BOOLEAN_ARRAY,
    HL_OBJECT_KIND_COUNT
} hl_object_kind;

enum { HL_MAX_HEAP_SLICES = 2048 };

/* The next stretch of the heap, by address or else in the order of a pass over all of it. Every slice but the
 * last has the same number of bytes. Of a long hole only the first slices are given. An object's bytes count
 * where they lie, and the rest where it starts. */
typedef struct hl_heap_slice {
    uint64_t scalar_bytes; /* these three are of reached objects */
    uint64_t reference_array_bytes;
    uint64_t primitive_array_bytes;
    uint64_t unreached_bytes;
    uint64_t objects[HL_OBJECT_KIND_COUNT]; /* reached or not */
    uint64_t born;
    uint64_t survived;
    uint64_t roots;
    bool continues;       /* its last object goes on in the next slice */
    uint64_t address;     /* where it begins, or 0 if addresses are not recorded */
    uint64_t empty_bytes; /* with an address: those in no object that the dump knows of */
} hl_heap_slice;

typedef struct hl_address {
    hl_id object;
    uint64_t address;
} hl_address;

enum { HL_MAX_ADDRESSES = 1024 };

/* Where some of a dump's objects lay, in rising order of address. */
typedef struct hl_addresses {
    size_t count;
    const hl_address *items;
} hl_addresses;

/* The start or the end of a collector's pause. */
typedef struct hl_gc {
    uint64_t time_us; /* Unix time */
} hl_gc;

/* A class in call frames. Classes with one name are one, whatever their loaders. */
typedef struct hl_call_class {
    uint32_t number; /* 1, 2, 3... in order of definition */
    const char *name;
    const char *superclass; /* "" if unknown */
} hl_call_class;

typedef struct hl_call_method {
    uint32_t number; /* 1, 2, 3... in order of definition */
    const hl_call_class *owner;
    const char *name; /* "*" for all of a class that is skipped */
    const char *descriptor;
    const char *skipped; /* why it is not traced, or "" */
} hl_call_method;

/* In place of an id: instances that are not told apart. */
#define HL_FOLDED HL_MAX_ID

/* A method running on an object. The type differs from the method's owner if that is inherited. */
typedef struct hl_call_side {
    const hl_call_class *type;
    hl_id object; /* 0 for a static method */
    const hl_call_method *method;
} hl_call_side;

/* The first level: the calls between four classes. The hl_call events that follow it sum to its count. */
typedef struct hl_class_calls {
    const hl_call_class *caller_type; /* both null if no traced frame was below */
    const hl_call_class *caller_owner;
    const hl_call_class *type;
    const hl_call_class *owner;
    uint64_t count;
} hl_class_calls;

/* The second level: a distinct call frame, and how often it was entered since the previous dump. */
typedef struct hl_call {
    hl_call_side caller; /* zeroed if no traced frame was below */
    hl_call_side callee;
    uint64_t count;
    bool constructs; /* the callee is the object's outermost traced constructor */
} hl_call;

/* An instance that has been collected since the previous dump. */
typedef struct hl_destruction {
    hl_id object;
    const hl_call_class *type;
} hl_destruction;

/* A traced frame that a thread had entered and not left as the dump began. */
typedef struct hl_active_call {
    uint64_t thread;         /* its Thread.getId() */
    const char *thread_name; /* "" for a virtual thread */
    uint32_t depth;          /* 0 is the innermost, and comes first */
    hl_call_side frame;
} hl_active_call;

/* A buffer that owns memory outside the heap. Slices, duplicates and views have none of their own. */
typedef struct hl_native_buffer {
    hl_id object;
    uint64_t bytes;
    bool is_mapped; /* from a file */
} hl_native_buffer;

/* What the JVM and the kernel count at a dump. 0 stands for unknown, and in a limit for none. */
typedef struct hl_resources {
    uint64_t heap_max;
    uint64_t direct_bytes; /* with those of dead buffers that the JVM has yet to free */
    uint64_t direct_max;
    uint64_t mapped_bytes;
    uint64_t metaspace_bytes; /* committed */
    uint64_t classes;         /* loaded, array classes aside */
    uint64_t threads;         /* live platform threads */
    uint64_t descriptors;
    uint64_t descriptor_limit;
    uint64_t resident_bytes;      /* without the pages of mapped files */
    uint64_t resident_heap_bytes; /* the part of that which is the Java heap */
    uint64_t agent_bytes;         /* the part which the recording holds, as an estimate */
    uint64_t memory_limit;        /* of the container */
    uint64_t resident_file_bytes; /* of mapped files, libraries among them */
    uint64_t untouched_bytes; /* the part of direct_bytes that was never written, and so is not resident */
} hl_resources;

typedef struct hl_counts {
    uint64_t objects;
    uint64_t bytes;
    uint64_t born;     /* the rest of the objects are survivors */
    uint64_t returned; /* survivors that the previous dump did not reach */
    uint64_t died;     /* in the previous dump and not in this one */
} hl_counts;

typedef struct hl_class_total {
    const hl_class *type;
    hl_counts counts;
} hl_class_total;

typedef struct hl_dump_end {
    uint32_t number;
    uint64_t pause_ns; /* the sum over all of its pauses */
    uint32_t pauses;
    bool scanned; /* it made a pass over the whole heap */
    /* A writer works out the rest by itself. */
    hl_counts counts;
    uint64_t pointers;
    uint64_t roots;
    uint64_t unreached_objects;
    uint64_t unreached_bytes;
    uint64_t file_bytes;
} hl_dump_end;

typedef struct hl_dump_abandoned {
    uint32_t number;
    uint64_t time_ms;
    uint64_t pause_ns;
    const char *reason;
} hl_dump_abandoned;

/* Static strings; "unknown" for a value from a later release. */
HL_API const char *hl_pointer_kind_name(hl_pointer_kind kind);
HL_API const char *hl_strength_name(hl_strength strength);
HL_API const char *hl_root_kind_name(hl_root_kind kind);
HL_API const char *hl_primitive_name(hl_primitive type);
HL_API const char *hl_thread_state_name(hl_thread_state state);

/* Of a float or a double. */
HL_API double hl_value_real(const hl_value *value);

HL_API hl_object_kind hl_class_kind(const hl_class *type);

/* The declared or inherited field with this index, or null. */
HL_API const hl_field *hl_class_field(const hl_class *type, uint32_t index);

#endif
