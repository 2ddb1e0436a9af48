#include "agent/engines/direct/hotspot/proof.h"

#include "agent/engines/direct/hotspot/fields.h"
#include "agent/engines/direct/hotspot/header.h"
#include "agent/engines/direct/hotspot/last_root.h"
#include "agent/jvm/walk.h"

#include <stdlib.h>

enum { BLANK, HASHED, LOCKED, THREAD, NAME, MIRROR, PROBE_COUNT };
enum { HOLDER_TAG = 1, TRIAL_HASH = 0x5a5a5a5b };

typedef struct probe {
    jweak object;
    jweak type;
    jlong size;
    jint hash;
} probe;

typedef struct proof {
    proven_layout *proven;
    probe holder; /* an array of the others */
    probe probes[PROBE_COUNT];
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

static bool has_hash(const hotspot *spot, const probe *known) {
    uint64_t header = *header_of(spot, address_of(known->object));
    return header_hash(spot, header) == (uint32_t)known->hash &&
           !(header & (spot->stamped_bit | spot->in_table_bit));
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

static walk_verdict on_root(void *context, const walk_root *root, walk_object *object) {
    (void)root;
    proof *state = context;
    /* JDK 17 goes on after an abort at a JNI local. */
    if (state->is_decided) return WALK_ABORT;
    if (object->tag != HOLDER_TAG) return WALK_PASS;
    state->is_decided = true;
    const hotspot *spot = &state->proven->spot;
    const probe *all = state->probes;
    state->holds = reported_object(object->tag_place) == address_of(state->holder.object) &&
                   sizes_and_elements_hold(state) && fields_hold(state) && has_hash(spot, &all[BLANK]) &&
                   has_hash(spot, &all[HASHED]) && has_hash(spot, &all[LOCKED]);
    if (state->holds) {
        /* The JVM must then give this hash, untouched by either bit. */
        uint64_t *header = header_of(spot, address_of(all[BLANK].object));
        *header = header_in_table(spot, header_stamped(spot, *header, TRIAL_HASH));
    }
    return WALK_ABORT;
}

static walk_verdict on_reference(void *context, const walk_reference *reference, walk_object *object) {
    (void)context, (void)reference, (void)object;
    return WALK_ABORT;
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

/* Null if the heap is full. */
static jobjectArray make_probes(proof *state, const jvm *vm, jthread thread, jobject *objects) {
    objects[THREAD] = thread;
    objects[MIRROR] = JNI(vm, GetObjectClass, thread);
    jfieldID name = JNI(vm, GetFieldID, objects[MIRROR], "name", "Ljava/lang/String;");
    if (jvm_threw(vm)) return NULL;
    objects[NAME] = JNI(vm, GetObjectField, thread, name);
    for (int i = BLANK; i <= LOCKED; i++) {
        objects[i] = JNI(vm, NewShortArray, 3 + 4 * i);
        if (jvm_threw(vm)) return NULL;
    }
    jobjectArray holder = JNI(vm, NewObjectArray, PROBE_COUNT, JNI(vm, GetSuperclass, objects[MIRROR]), NULL);
    if (jvm_threw(vm) || !probe_open(&state->holder, vm, holder, false)) return NULL;
    for (int i = 0; i < PROBE_COUNT; i++) {
        if (!probe_open(&state->probes[i], vm, objects[i], i == HASHED || i == LOCKED)) return NULL;
        JNI(vm, SetObjectArrayElement, holder, i, objects[i]);
        if (jvm_threw(vm)) return NULL;
    }
    jvm_release(vm, objects[BLANK]); /* as a root it would be hashed */
    return holder;
}

static bool check_in_pause(proof *state, const jvm *vm, jobjectArray holder, const jobject *objects) {
    jobject root = JNI(vm, NewGlobalRef, holder);
    if (!root) return false;
    bool is_locked = JNI(vm, MonitorEnter, objects[LOCKED]) == JNI_OK;
    bool use_follow = false;
    if (is_locked && JVMTI(vm, SetTag, holder, HOLDER_TAG) == JVMTI_ERROR_NONE)
        walk_heap(vm, &use_follow,
                  &(walk_visitor){.context = state, .root = on_root, .reference = on_reference},
                  &(hl_error){0});
    if (is_locked) JNI(vm, MonitorExit, objects[LOCKED]);
    jvm_threw(vm);
    JVMTI(vm, SetTag, holder, 0);
    JNI(vm, DeleteGlobalRef, root);
    jint hash = 0;
    return state->holds &&
           JVMTI(vm, GetObjectHashCode, state->probes[BLANK].object, &hash) == JVMTI_ERROR_NONE &&
           hash == TRIAL_HASH;
}

direct_verdict hotspot_prove(proven_layout *proven, const jvm *vm, jthread thread) {
    direct_verdict verdict = hotspot_learn(&proven->spot, vm);
    if (verdict != DIRECT_FITS) return verdict;
    proof state = {.proven = proven};
    jobject objects[PROBE_COUNT] = {0};
    jobjectArray holder = make_probes(&state, vm, thread, objects);
    if (!holder) verdict = DIRECT_NO_ROOM;
    if (holder && !check_in_pause(&state, vm, holder, objects)) verdict = DIRECT_UNKNOWN_LAYOUT;
    probe_close(&state.holder, vm);
    for (size_t i = 0; i < PROBE_COUNT; i++) probe_close(&state.probes[i], vm);
    if (verdict == DIRECT_FITS) proven->own_root_store = own_roots_find(&proven->spot, vm);
    return verdict;
}
