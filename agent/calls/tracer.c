#include "agent/calls/tracer.h"

#include "agent/calls/counting/call_report.h"
#include "agent/calls/counting/gate.h"
#include "agent/calls/names.h"
#include "agent/calls/weaving/weaver.h"
#include "agent/jvm/log.h"

#include <string.h>

static jvmtiEnv *environment;
static jfieldID thread_id;
static atomic_bool is_counting;

static struct tracer {
    knowledge *known; /* null while it is off */
    call_report report;
    bool has_cut;
    bool has_warned;
} tracer;

static void JNICALL on_hook(JNIEnv *jni, jclass hook, jobject receiver, jint hash, jobject thread,
                            jint method, jint event) {
    (void)hook;
    if (!is_counting || !thread) return;
    const jvm vm = {environment, jni};
    call_side side = receiver ? instance_of(&vm, receiver, (uint32_t)hash) : (call_side){0};
    if (side.object == HL_FOLDED && (*jni)->ExceptionCheck(jni)) return;
    side.method = (uint32_t)method;
    threads_note(&vm, (uint64_t)JNI(&vm, GetLongField, thread, thread_id), (hook_event)event, side);
}

static bool open_environment(const jvm *vm, hl_error *error) {
    JavaVM *machine = NULL;
    JNI(vm, GetJavaVM, &machine);
    if (!environment && (*machine)->GetEnv(machine, (void **)&environment, JVMTI_VERSION_1_2) != JNI_OK)
        environment = NULL;
    jvmtiCapabilities wanted = {
        .can_retransform_classes = 1, .can_tag_objects = 1, .can_get_constant_pool = 1};
    jclass thread = jvm_find_class(vm, "java/lang/Thread");
    if (thread && !thread_id) thread_id = JNI(vm, GetFieldID, thread, "tid", "J");
    return (!jvm_threw(vm) && thread_id && environment &&
            (*environment)->AddCapabilities(environment, &wanted) == JVMTI_ERROR_NONE) ||
           fail(error, HL_UNSUPPORTED, "this JVM does not let an agent change its classes");
}

/* It is called once, so that no traced code runs while it is being linked. */
static bool install_hook(const jvm *vm, hl_error *error) {
    buffer bytes = {0};
    hook_put_class(&bytes);
    jclass hook = jvm_find_class(vm, HOOK_CLASS);
    if (!hook && !bytes.failed)
        hook = JNI(vm, DefineClass, HOOK_CLASS, NULL, (const jbyte *)bytes.bytes, (jsize)bytes.size);
    buffer_free(&bytes);
    JNINativeMethod native = {HOOK_NATIVE, HOOK_NATIVE_DESCRIPTOR, NULL};
    memcpy(&native.fnPtr, &(__typeof__(on_hook) *){on_hook}, sizeof native.fnPtr);
    bool ok = !jvm_threw(vm) && hook && JNI(vm, RegisterNatives, hook, &native, 1) == JNI_OK;
    jmethodID entry = ok ? JNI(vm, GetStaticMethodID, hook, HOOK_METHOD, HOOK_DESCRIPTOR) : NULL;
    if (!jvm_threw(vm) && entry) JNI(vm, CallStaticVoidMethod, hook, entry, NULL, 0, HOOK_RETURN);
    return (!jvm_threw(vm) && entry) ||
           fail(error, HL_UNSUPPORTED, "the JVM refused the class that counts calls");
}

static bool hold_ids(pause_meter *meter) {
    instances_tag_new();
    bool is_closed = gate_close();
    if (is_closed) instances_tag_new();
    if (!is_closed) pause_give_up(meter, GAVE_UP_SUSPENDED);
    return is_closed;
}

static const id_guard guard = {hold_ids, gate_open};

void tracer_close(bool is_exiting) {
    if (!tracer.known) return;
    is_counting = false;
    gate_turn_off();
    tracer.known->guard = NULL;
    if (!is_exiting) {
        threads_close();
        instances_close();
        names_close();
    }
    call_report_free(&tracer.report);
    tracer = (struct tracer){0};
}

int tracer_start(knowledge *known, hl_error *error) {
    if (!open_environment(known->vm, error) || !install_hook(known->vm, error)) return -1;
    tracer.known = known;
    known->guard = &guard;
    names_open();
    threads_open(known->options->max_call_detail);
    instances_open(known, known->options->max_call_detail);
    is_counting = true;
    int traced = weaver_start(&(jvm){environment, known->vm->jni}, known->options->calls, error);
    if (traced < 0) tracer_close(false);
    return traced;
}

void tracer_cut(void) {
    if (!tracer.known) return;
    instances_tag_new();
    if (tracer.has_cut) return;
    instances_sweep(&tracer.report.collected);
    threads_cut(&tracer.report.cut, false);
    tracer.has_cut = true;
}

bool tracer_deliver(void) {
    if (!tracer.has_cut) return true;
    if (tracer.report.cut.lacks_memory && !tracer.has_warned)
        log_line("memory was short, so some calls were not counted");
    tracer.has_warned |= tracer.report.cut.lacks_memory;
    bool ok = call_report_deliver(&tracer.report, tracer.known->vm, thread_id, tracer.known->listeners);
    call_report_free(&tracer.report);
    tracer.has_cut = false;
    return ok;
}

void tracer_stop(bool is_exiting) {
    if (!tracer.known) return;
    is_counting = false;
    instances_adopt_new();
    instances_sweep(&tracer.report.collected);
    threads_cut(&tracer.report.cut, true);
    tracer.report.cut.active.count = 0;
    tracer.has_cut = true;
    tracer_deliver();
    weaver_stop(&(jvm){environment, tracer.known->vm->jni}, !is_exiting);
}
