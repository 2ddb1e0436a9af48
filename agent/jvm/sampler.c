#include "agent/jvm/sampler.h"

#include "base/text/text.h"
#include "format/events/type_name.h"

#include <pthread.h>
#include <string.h>

enum {
    FIRST_JDK_WITH_SAMPLING = 11,
    NUDGE_AT = 1 << 14,
    MOST_WAITING = 1 << 18,
    MOST_KEPT = 1 << 20,
    MOST_PLACES = 1 << 18
};

/* Never held across a call to the JVM, in which a thread can be suspended. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct sampler {
    jvmtiEnv *ti; /* null while it is off */
    void (*nudge)(void);
    id_map places;
    sample_list waiting;
} sampler;

static jint as_interval(uint64_t bytes) {
    return bytes < INT32_MAX ? (jint)bytes : INT32_MAX;
}

void sampler_preset(const jvm *vm, uint64_t interval_bytes) {
    jvmtiCapabilities wanted = {.can_generate_sampled_object_alloc_events = 1};
    if (jvm_major_version(vm->ti) < FIRST_JDK_WITH_SAMPLING ||
        JVMTI(vm, AddCapabilities, &wanted) != JVMTI_ERROR_NONE)
        return;
    JVMTI(vm, SetHeapSamplingInterval, as_interval(interval_bytes));
    JVMTI(vm, RelinquishCapabilities, &wanted);
}

bool sampler_start(const jvm *vm, uint64_t interval_bytes, void (*nudge)(void), hl_error *error) {
    if (jvm_major_version(vm->ti) < FIRST_JDK_WITH_SAMPLING)
        return fail(error, HL_UNSUPPORTED, "alloc needs JDK 11 or later");
    jvmtiCapabilities wanted = {.can_generate_sampled_object_alloc_events = 1};
    if (JVMTI(vm, AddCapabilities, &wanted) != JVMTI_ERROR_NONE) {
        return fail(
            error, HL_UNSUPPORTED,
            "alloc needs the JVM's allocation sampler, and another agent, such as a profiler, has it");
    }
    pthread_mutex_lock(&lock);
    sampler.ti = vm->ti;
    sampler.nudge = nudge;
    pthread_mutex_unlock(&lock);
    return JVMTI_CHECKED(vm, error, SetHeapSamplingInterval, as_interval(interval_bytes)) &&
           JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,
                         NULL);
}

/* One allocation with its strings, or null. It is done at once, while the method is on the stack and so
 * loaded. */
static code_place *describe_place(const jvm *vm, const jvmtiFrameInfo *frame) {
    jclass type = NULL;
    char *names[3] = {0};
    JVMTI(vm, GetMethodName, frame->method, &names[1], NULL, NULL);
    if (JVMTI(vm, GetMethodDeclaringClass, frame->method, &type) == JVMTI_ERROR_NONE) {
        JVMTI(vm, GetClassSignature, type, &names[0], NULL);
        JVMTI(vm, GetSourceFileName, type, &names[2]);
        jvm_release(vm, type);
    }
    buffer text = {0};
    size_t starts[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        starts[i] = text.size;
        if (names[i] && i == 0) type_name_put(&text, names[i]);
        if (names[i] && i > 0) text_put_valid(&text, names[i]);
        buffer_put_byte(&text, 0);
        jvm_deallocate(vm, names[i]);
    }
    code_place *place = text.failed ? NULL : malloc(sizeof *place + text.size);
    if (place) {
        char *strings = memcpy(place + 1, text.bytes, text.size);
        *place = (code_place){strings, strings + starts[1], strings + starts[2], jvm_line_at(vm, frame)};
    }
    buffer_free(&text);
    return place;
}

static uint64_t key_of(const jvmtiFrameInfo *frame) {
    return pair_key((uintptr_t)frame->method, (uint64_t)frame->location);
}

static code_place *place_in(uint64_t value) {
    code_place *place = NULL;
    memcpy(&place, &value, sizeof place);
    return place;
}

/* Entered and left with the lock held. Null if the sampler has stopped meanwhile, or is full. */
static const code_place *find_place(const jvm *vm, const jvmtiFrameInfo *frame) {
    code_place *known = place_in(id_map_get(&sampler.places, key_of(frame)));
    if (known || sampler.places.count >= MOST_PLACES) return known;
    pthread_mutex_unlock(&lock);
    code_place *fresh = describe_place(vm, frame);
    pthread_mutex_lock(&lock);
    known = sampler.ti == vm->ti ? place_in(id_map_get(&sampler.places, key_of(frame))) : NULL;
    if (sampler.ti == vm->ti && !known && fresh &&
        id_map_put(&sampler.places, key_of(frame), (uintptr_t)fresh))
        return fresh;
    free(fresh);
    return known;
}

static void free_sample(const jvm *vm, sample *taken) {
    if (taken->object) JNI(vm, DeleteWeakGlobalRef, taken->object);
    free(taken);
}

void JNICALL sampler_on_allocation(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jobject object, jclass type,
                                   jlong size) {
    (void)thread, (void)type, (void)size;
    const jvm vm = {ti, jni};
    jvmtiFrameInfo frames[SAMPLE_MAX_FRAMES];
    jint depth = 0;
    if (JVMTI(&vm, GetStackTrace, NULL, 0, SAMPLE_MAX_FRAMES, frames, &depth) != JVMTI_ERROR_NONE ||
        depth == 0 || (*jni)->ExceptionCheck(jni)) {
        return;
    }
    sample *taken = malloc(sizeof *taken + (size_t)depth * sizeof(code_place *));
    if (!taken) return;
    *taken = (sample){.object = JNI(&vm, NewWeakGlobalRef, object), .depth = (uint32_t)depth};
    jvm_threw(&vm);

    pthread_mutex_lock(&lock);
    bool is_kept = taken->object && sampler.ti == ti && sampler.waiting.count < MOST_WAITING;
    for (jint i = 0; is_kept && i < depth; i++)
        is_kept = (taken->places[i] = find_place(&vm, &frames[i])) != NULL;
    is_kept = is_kept && array_push(&sampler.waiting, taken);
    void (*nudge)(void) = is_kept && sampler.waiting.count == NUDGE_AT ? sampler.nudge : NULL;
    pthread_mutex_unlock(&lock);
    if (!is_kept) free_sample(&vm, taken);
    if (nudge) nudge();
}

bool sampler_is_backed_up(void) {
    pthread_mutex_lock(&lock);
    bool is_backed_up = sampler.waiting.count >= NUDGE_AT;
    pthread_mutex_unlock(&lock);
    return is_backed_up;
}

void sampler_take_waiting(sample_list *samples) {
    pthread_mutex_lock(&lock);
    sample_list *waiting = &sampler.waiting;
    while (waiting->count > 0 && samples->count < MOST_KEPT &&
           array_push(samples, waiting->items[waiting->count - 1]))
        waiting->count--;
    pthread_mutex_unlock(&lock);
}

void sampler_collect(const jvm *vm, sample_list *samples) {
    pthread_mutex_lock(&lock);
    sample_list fresh = sampler.waiting;
    sampler.waiting = (sample_list){0};
    pthread_mutex_unlock(&lock);

    size_t kept = 0;
    for (size_t i = 0; i < samples->count; i++) {
        bool is_dead = JNI(vm, IsSameObject, samples->items[i]->object, NULL);
        if (is_dead) free_sample(vm, samples->items[i]);
        if (!is_dead) samples->items[kept++] = samples->items[i];
    }
    samples->count = kept;
    for (size_t i = 0; i < fresh.count; i++) {
        bool is_wanted = samples->count < MOST_KEPT && !JNI(vm, IsSameObject, fresh.items[i]->object, NULL);
        if (!is_wanted || !array_push(samples, fresh.items[i])) free_sample(vm, fresh.items[i]);
    }
    array_free(&fresh);
}

void sampler_stop(const jvm *vm, sample_list *samples) {
    pthread_mutex_lock(&lock);
    struct sampler ended = sampler;
    sampler = (struct sampler){0};
    pthread_mutex_unlock(&lock);
    if (ended.ti) JVMTI(vm, SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
    for (size_t i = 0; i < ended.waiting.count; i++) free_sample(vm, ended.waiting.items[i]);
    for (size_t i = 0; i < samples->count; i++) free_sample(vm, samples->items[i]);
    for (size_t i = 0; i < ended.places.capacity; i++) free(place_in(ended.places.slots[i].value));
    array_free(&ended.waiting);
    array_free(samples);
    id_map_free(&ended.places);
}

/* Past this, objects with a stack that is new go without. */
enum { MOST_FRAMES = 1 << 19 };

/* Null if there is no room, or a listener refused. */
static const hl_frame *frame_for(allocations *known, const hl_frame *caller, const code_place *place,
                                 const hub *listeners) {
    uint64_t key = pair_key((uintptr_t)place, caller ? caller->number : 0);
    uint64_t number = id_map_get(&known->frame_numbers, key);
    if (number != 0) return known->frames.items[number - 1];
    hl_frame *frame =
        known->frames.count < MOST_FRAMES && array_reserve(&known->frames, known->frames.count + 1)
            ? malloc(sizeof *frame)
            : NULL;
    if (!frame || !id_map_put(&known->frame_numbers, key, known->frames.count + 1)) {
        free(frame);
        return NULL;
    }
    known->frames.items[known->frames.count++] = frame;
    *frame = (hl_frame){
        (uint32_t)known->frames.count, place->line, caller, place->class_name, place->method, place->file};
    return hub_frame_def(listeners, frame) ? frame : NULL;
}

static const hl_frame *site_of(allocations *known, const sample *taken, const hub *listeners) {
    const hl_frame *frame = NULL;
    for (uint32_t i = taken->depth; i-- > 0;) {
        frame = frame_for(known, frame, taken->places[i], listeners);
        if (!frame) break;
    }
    return frame;
}

bool allocation_deliver(allocations *known, sample *taken, hl_id id, const hub *listeners) {
    if (!taken->site) taken->site = site_of(known, taken, listeners);
    return !taken->site || hub_allocation(listeners, &(hl_allocation){id, taken->site});
}

void allocations_free(allocations *known, const jvm *vm) {
    sampler_stop(vm, &known->samples);
    for (size_t i = 0; i < known->frames.count; i++) free(known->frames.items[i]);
    array_free(&known->frames);
    id_map_free(&known->frame_numbers);
}
