#include "agent/engines/direct/hotspot/proof.h"

#include "agent/engines/direct/hotspot/fields.h"
#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/last_root.h"
#include "agent/engines/direct/hotspot/still_heap.h"
#include "agent/engines/direct/hotspot/thin_lock.h"

#include <stdlib.h>

/* The first four are there for their headers. */
enum { BLANK, HASHED, INFLATED, THINLY_LOCKED, THREAD, NAME, MIRROR, PROBE_COUNT };
enum { TRIAL_HASH = 0x5a5a5a5b };

typedef struct probe {
    jweak object;
    jweak type;
    jlong size;
    jint hash;
} probe;

typedef struct proof {
    proven_layout *proven;
    const jvm *vm;
    pause_meter *meter;
    probe first_thread;
    probe holder; /* an array of the others */
    probe probes[PROBE_COUNT];
    int headers_checked;
    bool is_decided;
    bool holds;
} proof;

static address address_of(jweak handle) {
    return *handle_slot(handle);
}

/* Nothing is read through a pointer until that has been found equal to a known one. */
static shape *proven_shape(const hotspot *spot, const probe *known) {
    address object = address_of(known->object);
    address type = address_of(known->type);
    if (!is_in_heap(spot, object) || !is_in_heap(spot, type) ||
        klass_of(spot, object) != read_word(type + spot->meta.mirrored_klass))
        return NULL;
    shape *form = shape_create(spot, klass_of(spot, object));
    if (form && form->mirror == type &&
        shape_size(spot, form, shape_extent(form, object)) == (uint64_t)known->size)
        return form;
    free(form);
    return NULL;
}

/* The blank one then gets a hash and both bits, and the JVM must give that hash. */
static bool check_header(const proof *state, int which, address object) {
    const hotspot *spot = &state->proven->spot;
    uint64_t *header = header_of(spot, object);
    bool holds = header_hash(spot, *header) == (uint32_t)state->probes[which].hash &&
                 !(*header & (spot->stamped_bit | spot->in_table_bit)) &&
                 ((read_word(object) & LOCK_BITS) == UNLOCKED) == (which <= HASHED);
    if (holds && which == BLANK) *header = header_in_table(spot, header_stamped(spot, *header, TRIAL_HASH));
    return holds;
}

static bool sizes_and_elements_hold(const proof *state) {
    const hotspot *spot = &state->proven->spot;
    address holder = address_of(state->holder.object);
    shape *array = proven_shape(spot, &state->holder);
    bool holds = array && array->kind == SHAPE_REFERENCE_ARRAY && array_length(spot, holder) == PROBE_COUNT;
    for (size_t i = 0; holds && i < PROBE_COUNT; i++) {
        shape *form = proven_shape(spot, &state->probes[i]);
        holds = form && read_reference(spot, holder + array->fixed_bytes + i * spot->reference_bytes) ==
                            address_of(state->probes[i].object);
        free(form);
    }
    free(array);
    return holds;
}

static bool fields_hold(const proof *state) {
    proven_layout *proven = state->proven;
    const hotspot *spot = &proven->spot;
    address thread = address_of(state->probes[THREAD].object);
    uint32_t name_at = field_offset(spot, klass_of(spot, thread), "name");
    for (field_reader field = fields_of(spot, klass_of(spot, thread)); field_next(&field);) {
        if (field.offset >= state->probes[THREAD].size && !field.is_static) return false;
        if (field.is_listed && field.is_reference && !field.is_static &&
            proven->thread_field_count < MAX_THREAD_FIELDS)
            proven->thread_fields[proven->thread_field_count++] = field.offset;
    }
    return name_at != 0 && read_reference(spot, thread + name_at) == address_of(state->probes[NAME].object) &&
           mirror_layout_learn(&proven->mirrors, spot,
                               klass_of(spot, address_of(state->probes[MIRROR].object)));
}

/* The first thread comes before any stack. If it has ended meanwhile, the holder comes after them all. */
static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    (void)root;
    proof *state = context;
    /* JDK 17 goes on after an abort at a JNI local. */
    if (state->is_decided || !pause_may_go_on(state->meter)) return WALK_ABORT;
    address reported = reported_object(object->tag_place);
    if (reported != address_of(state->first_thread.object) && reported != address_of(state->holder.object))
        return WALK_PASS;
    state->is_decided = true;
    state->holds = sizes_and_elements_hold(state) && fields_hold(state);
    for (int i = THINLY_LOCKED; state->holds && i >= BLANK; i--)
        state->holds = check_header(state, i, address_of(state->probes[i].object));
    return WALK_ABORT;
}

/* Under ZGC the walk starts at the holder, and gives the address of each element. */
static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    proof *state = context;
    if (state->proven->spot.collector != ZGC) return WALK_ABORT;
    if (reference->kind != HL_POINTER_ELEMENT) return WALK_PASS;
    if ((uint64_t)object->tag_place[-1] != object->size ||
        !check_header(state, state->headers_checked++, reported_object(object->tag_place)))
        return WALK_ABORT;
    state->holds = state->headers_checked > THINLY_LOCKED;
    return state->holds ? WALK_ABORT : WALK_PASS;
}

static bool probe_open(probe *known, const jvm *vm, jobject object, bool is_hashed) {
    if (!object) return false;
    known->object = JNI(vm, NewWeakGlobalRef, object);
    if (jvm_threw(vm)) return false;
    known->type = JNI(vm, NewWeakGlobalRef, JNI(vm, GetObjectClass, object));
    return !jvm_threw(vm) && JVMTI(vm, GetObjectSize, object, &known->size) == JVMTI_ERROR_NONE &&
           (!is_hashed || JVMTI(vm, GetObjectHashCode, object, &known->hash) == JVMTI_ERROR_NONE);
}

static void probe_close(const probe *known, const jvm *vm) {
    if (known->object) JNI(vm, DeleteWeakGlobalRef, known->object);
    if (known->type) JNI(vm, DeleteWeakGlobalRef, known->type);
}

static bool probe_first_thread(proof *state, const jvm *vm) {
    jint count = 0;
    jthread *threads = NULL;
    JVMTI(vm, GetAllThreads, &count, &threads);
    for (jint i = 1; i < count; i++) jvm_release(vm, threads[i]);
    bool ok = count > 0 && probe_open(&state->first_thread, vm, threads[0], false);
    jvm_deallocate(vm, threads);
    return ok;
}

/* Null if the heap is full. */
static jobjectArray make_probes(proof *state, const jvm *vm, jthread thread, jobject *objects) {
    objects[THREAD] = thread;
    objects[MIRROR] = JNI(vm, GetObjectClass, thread);
    jfieldID name = JNI(vm, GetFieldID, objects[MIRROR], "name", "Ljava/lang/String;");
    if (jvm_threw(vm)) return NULL;
    objects[NAME] = JNI(vm, GetObjectField, thread, name);
    objects[THINLY_LOCKED] = thin_lock_create(vm);
    for (int i = BLANK; i <= INFLATED; i++) {
        objects[i] = JNI(vm, NewShortArray, 3 + 4 * i);
        if (jvm_threw(vm)) return NULL;
    }
    jobjectArray holder = JNI(vm, NewObjectArray, PROBE_COUNT, JNI(vm, GetSuperclass, objects[MIRROR]), NULL);
    if (jvm_threw(vm) || !probe_open(&state->holder, vm, holder, false) || !probe_first_thread(state, vm))
        return NULL;
    for (int i = 0; i < PROBE_COUNT; i++) {
        if (!probe_open(&state->probes[i], vm, objects[i], i >= HASHED && i <= THINLY_LOCKED)) return NULL;
        JNI(vm, SetObjectArrayElement, holder, i, objects[i]);
        if (jvm_threw(vm)) return NULL;
    }
    jvm_release(vm, objects[BLANK]); /* as a root it would be hashed */
    return holder;
}

static void take_pause(void *context) {
    proof *state = context;
    const hotspot *spot = &state->proven->spot;
    bool use_follow = spot->collector == ZGC;
    walk_visitor visitor = {state, on_root, on_reference, .start = use_follow ? state->holder.object : NULL};
    walk_still_heap(spot, state->vm, state->meter, &use_follow, &visitor, &(hl_error){0});
}

static bool check_in_pause(proof *state, const jvm *vm, jobjectArray holder, const jobject *objects) {
    jobject root = JNI(vm, NewGlobalRef, holder);
    if (!root) return false;
    if (JNI(vm, MonitorEnter, objects[INFLATED]) == JNI_OK) {
        thin_lock_run(vm, objects[THINLY_LOCKED], take_pause, state);
        JNI(vm, MonitorExit, objects[INFLATED]);
    }
    jvm_threw(vm);
    JNI(vm, DeleteGlobalRef, root);
    jint hash = 0;
    return state->holds &&
           JVMTI(vm, GetObjectHashCode, state->probes[BLANK].object, &hash) == JVMTI_ERROR_NONE &&
           hash == TRIAL_HASH;
}

direct_verdict hotspot_prove(proven_layout *proven, const jvm *vm, jthread thread, pause_meter *meter) {
    direct_verdict verdict = hotspot_learn(&proven->spot, vm);
    if (verdict != DIRECT_FITS) return verdict;
    proof state = {.proven = proven, .vm = vm, .meter = meter};
    jobject objects[PROBE_COUNT] = {0};
    jobjectArray holder = make_probes(&state, vm, thread, objects);
    if (!holder) verdict = DIRECT_NO_ROOM;
    if (holder && !check_in_pause(&state, vm, holder, objects))
        verdict = meter->reason == GOING_ON ? DIRECT_UNKNOWN_LAYOUT : DIRECT_NO_TIME;
    probe_close(&state.first_thread, vm);
    probe_close(&state.holder, vm);
    for (size_t i = 0; i < PROBE_COUNT; i++) probe_close(&state.probes[i], vm);
    if (verdict == DIRECT_FITS) proven->own_root_store = own_roots_find(&proven->spot, vm);
    return verdict;
}
