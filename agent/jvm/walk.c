#include "agent/jvm/walk.h"

#include "agent/jvm/escape_barrier.h"
#include "agent/jvm/unfinished_thread.h"
#include "format/events/primitive.h"

/* Named in jvmti.h only from JDK 19. */
#define ERROR_UNSUPPORTED_OPERATION ((jvmtiError)73)

/* Both walks number their kinds of reference alike, and their kinds of root in the same order. */
static hl_pointer_kind pointer_kind_of(jvmtiHeapReferenceKind kind) {
    switch (kind) {
    case JVMTI_HEAP_REFERENCE_CLASS: return WALK_TO_CLASS;
    case JVMTI_HEAP_REFERENCE_FIELD: return HL_POINTER_FIELD;
    case JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT: return HL_POINTER_ELEMENT;
    case JVMTI_HEAP_REFERENCE_CLASS_LOADER: return HL_POINTER_LOADER;
    case JVMTI_HEAP_REFERENCE_SIGNERS: return HL_POINTER_SIGNERS;
    case JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN: return HL_POINTER_DOMAIN;
    case JVMTI_HEAP_REFERENCE_INTERFACE: return HL_POINTER_INTERFACE;
    case JVMTI_HEAP_REFERENCE_STATIC_FIELD: return HL_POINTER_STATIC;
    case JVMTI_HEAP_REFERENCE_SUPERCLASS: return HL_POINTER_SUPERCLASS;
    default: return HL_POINTER_CONSTANT;
    }
}

static hl_root_kind root_kind_of(jvmtiHeapRootKind kind) {
    switch (kind) {
    case JVMTI_HEAP_ROOT_JNI_GLOBAL: return HL_ROOT_JNI_GLOBAL;
    case JVMTI_HEAP_ROOT_SYSTEM_CLASS: return HL_ROOT_SYSTEM_CLASS;
    case JVMTI_HEAP_ROOT_MONITOR: return HL_ROOT_MONITOR;
    case JVMTI_HEAP_ROOT_STACK_LOCAL: return HL_ROOT_STACK_LOCAL;
    case JVMTI_HEAP_ROOT_JNI_LOCAL: return HL_ROOT_JNI_LOCAL;
    case JVMTI_HEAP_ROOT_THREAD: return HL_ROOT_THREAD;
    default: return HL_ROOT_OTHER;
    }
}

static uint32_t natural(jint number) {
    return number < 0 ? 0 : (uint32_t)number;
}

static walk_verdict conclude(walk_verdict verdict, const walk_object *object, jlong *tag) {
    *tag = (jlong)object->tag;
    return verdict == WALK_ENTER &&
                   reports_unfinished_thread((jlong)object->class_tag, (jlong)object->size, tag)
               ? WALK_PASS
               : verdict;
}

static walk_verdict visit_root(const walk_visitor *visitor, const walk_root *root, jlong class_tag,
                               jlong size, jlong *tag, jint length) {
    walk_object object = {(uint64_t)*tag, (uint64_t)class_tag, (uint64_t)size, tag, length};
    escape_barrier_restore();
    walk_verdict verdict = visitor->root(visitor->context, root, &object);
    return conclude(verdict, &object, tag);
}

static walk_verdict visit_reference(const walk_visitor *visitor, const walk_reference *reference,
                                    jlong class_tag, jlong size, jlong *tag, jint length) {
    walk_object object = {(uint64_t)*tag, (uint64_t)class_tag, (uint64_t)size, tag, length};
    walk_verdict verdict = visitor->reference(visitor->context, reference, &object);
    return conclude(verdict, &object, tag);
}

static const jvmtiIterationControl iterate_answers[] = {[WALK_ENTER] = JVMTI_ITERATION_CONTINUE,
                                                        [WALK_PASS] = JVMTI_ITERATION_IGNORE,
                                                        [WALK_ABORT] = JVMTI_ITERATION_ABORT};

static jvmtiIterationControl JNICALL iterate_root(jvmtiHeapRootKind kind, jlong class_tag, jlong size,
                                                  jlong *tag, void *visitor) {
    walk_root root = {.kind = root_kind_of(kind)};
    return iterate_answers[visit_root(visitor, &root, class_tag, size, tag, -1)];
}

static jvmtiIterationControl JNICALL iterate_local(jvmtiHeapRootKind kind, jlong class_tag, jlong size,
                                                   jlong *tag, jlong thread_tag, jint depth, jmethodID method,
                                                   jint slot, void *visitor) {
    (void)slot;
    walk_root root = {root_kind_of(kind), (uint64_t)thread_tag, natural(depth), method};
    return iterate_answers[visit_root(visitor, &root, class_tag, size, tag, -1)];
}

static jvmtiIterationControl JNICALL iterate_reference(jvmtiObjectReferenceKind kind, jlong class_tag,
                                                       jlong size, jlong *tag, jlong referrer_tag, jint index,
                                                       void *visitor) {
    walk_reference reference = {pointer_kind_of((jvmtiHeapReferenceKind)kind), (uint64_t)referrer_tag,
                                natural(index)};
    return iterate_answers[visit_reference(visitor, &reference, class_tag, size, tag, -1)];
}

static walk_root followed_root(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info) {
    int position = (int)kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    hl_root_kind root_kind = root_kind_of((jvmtiHeapRootKind)(JVMTI_HEAP_ROOT_JNI_GLOBAL + position));
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) {
        const jvmtiHeapReferenceInfoStackLocal *local = &info->stack_local;
        return (walk_root){root_kind, (uint64_t)local->thread_tag, natural(local->depth), local->method};
    }
    if (kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
        const jvmtiHeapReferenceInfoJniLocal *local = &info->jni_local;
        return (walk_root){root_kind, (uint64_t)local->thread_tag, natural(local->depth), local->method};
    }
    return (walk_root){.kind = root_kind};
}

static uint32_t followed_index(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info) {
    switch (kind) {
    case JVMTI_HEAP_REFERENCE_FIELD:
    case JVMTI_HEAP_REFERENCE_STATIC_FIELD: return natural(info->field.index);
    case JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT: return natural(info->array.index);
    case JVMTI_HEAP_REFERENCE_CONSTANT_POOL: return natural(info->constant_pool.index);
    default: return 0;
    }
}

static jint JNICALL follow_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                     jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                                     jlong *referrer_tag, jint length, void *visitor) {
    static const jint answers[] = {[WALK_ENTER] = JVMTI_VISIT_OBJECTS, [WALK_ABORT] = JVMTI_VISIT_ABORT};
    (void)referrer_class_tag;
    if (!referrer_tag) {
        walk_root root = followed_root(kind, info);
        return answers[visit_root(visitor, &root, class_tag, size, tag, length)];
    }
    walk_reference reference = {pointer_kind_of(kind), (uint64_t)*referrer_tag, followed_index(kind, info)};
    return answers[visit_reference(visitor, &reference, class_tag, size, tag, length)];
}

static jint JNICALL follow_value(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 jlong class_tag, jlong *tag, jvalue bits, jvmtiPrimitiveType code,
                                 void *context) {
    const walk_visitor *visitor = context;
    hl_value value = {.type = primitive_of_code((char)code),
                      .is_static = kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD,
                      .index = natural(info->field.index)};
    value.bits = primitive_read(value.type, &bits);
    return visitor->value(visitor->context, &value, (uint64_t)*tag, (uint64_t)class_tag) == WALK_ABORT
               ? JVMTI_VISIT_ABORT
               : 0;
}

static jint JNICALL follow_array(jlong class_tag, jlong size, jlong *tag, jint length,
                                 jvmtiPrimitiveType code, const void *elements, void *context) {
    (void)class_tag, (void)size;
    const walk_visitor *visitor = context;
    hl_array array = {.type = primitive_of_code((char)code), .length = natural(length), .elements = elements};
    return visitor->array(visitor->context, &array, (uint64_t)*tag) == WALK_ABORT ? JVMTI_VISIT_ABORT : 0;
}

static bool walk_either_way(const jvm *vm, bool *use_follow, const walk_visitor *visitor, hl_error *error) {
    if (!*use_follow && (*vm->ti)->IterateOverReachableObjects) {
        jvmtiError result =
            JVMTI(vm, IterateOverReachableObjects, iterate_root, iterate_local, iterate_reference, visitor);
        bool is_missing = result == JVMTI_ERROR_NOT_AVAILABLE || result == JVMTI_ERROR_UNSUPPORTED_VERSION ||
                          result == ERROR_UNSUPPORTED_OPERATION;
        if (!is_missing) return jvm_check(vm, result, "IterateOverReachableObjects", error);
    }
    *use_follow = true;
    jvmtiHeapCallbacks callbacks = {.heap_reference_callback = follow_reference,
                                    .primitive_field_callback = visitor->value ? follow_value : NULL,
                                    .array_primitive_value_callback = visitor->array ? follow_array : NULL};
    return JVMTI_CHECKED(vm, error, FollowReferences, 0, NULL, visitor->start, &callbacks, visitor);
}

bool walk_heap(const jvm *vm, bool *use_follow, const walk_visitor *visitor, hl_error *error) {
    if (!visitor->materialises && !visitor->start) escape_barrier_skip(vm);
    bool ok = walk_either_way(vm, use_follow, visitor, error);
    escape_barrier_restore();
    return ok;
}

bool walk_in_pause(const jvm *vm, pause_meter *meter, bool *use_follow, const walk_visitor *visitor,
                   hl_error *error) {
    if (!ids_hold(meter)) return false;
    pause_begin(meter);
    bool ok = walk_heap(vm, use_follow, visitor, error);
    pause_end(meter);
    ids_release(meter);
    return ok && meter->reason == GOING_ON;
}

typedef struct scan {
    pause_meter *meter;
    object_visitor *visit;
    void *context;
} scan;

static jint JNICALL scan_object(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    const scan *self = context;
    if (self->meter->ticks == 0) escape_barrier_restore();
    if (!pause_may_go_on(self->meter)) return JVMTI_VISIT_ABORT;
    self->visit(self->context,
                &(walk_object){(uint64_t)*tag, (uint64_t)class_tag, (uint64_t)size, tag, length});
    return 0;
}

bool scan_in_pause(const jvm *vm, pause_meter *meter, object_visitor *visit, void *context, hl_error *error) {
    if (!ids_hold(meter)) return false;
    jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = scan_object};
    scan state = {meter, visit, context};
    pause_begin(meter);
    escape_barrier_skip(vm);
    bool ok = JVMTI_CHECKED(vm, error, IterateThroughHeap, 0, NULL, &callbacks, &state);
    escape_barrier_restore();
    pause_end(meter);
    ids_release(meter);
    return ok && meter->reason == GOING_ON;
}
