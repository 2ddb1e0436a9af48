#include "agent/calls/weaving/retransform.h"

#include "agent/calls/receiver_types.h"
#include "agent/calls/weaving/choice.h"
#include "agent/calls/weaving/parameter_names.h"
#include "agent/calls/weaving/precautions.h"

static bool can_change(const jvm *vm, jclass type) {
    jboolean is_modifiable = JNI_FALSE;
    jint status = 0;
    return JVMTI(vm, IsModifiableClass, type, &is_modifiable) == JVMTI_ERROR_NONE && is_modifiable &&
           JVMTI(vm, GetClassStatus, type, &status) == JVMTI_ERROR_NONE &&
           !(status & (JVMTI_CLASS_STATUS_ARRAY | JVMTI_CLASS_STATUS_ERROR));
}

static const char *obstacle_to(const jvm *vm, jclass type, const char *name, const class_list *busy) {
    for (size_t i = 0; i < busy->count; i++) {
        if (JNI(vm, IsSameObject, busy->items[i], type) && !is_chosen_by_name(name))
            return "a thread is busy in it and would stay slow; name the class in full to trace it anyway";
    }
    return parameter_names_save(vm, type) ? NULL : "it cannot be linked, or would lose its parameters' names";
}

static bool is_wanted(const jvm *vm, jclass type, retransforming purpose, const class_list *busy) {
    buffer text = {0};
    bool is_hidden = class_name_put(&text, vm, type);
    const char *name = buffer_string(&text);
    bool wanted = !is_hidden && is_chosen(name) && can_change(vm, type);
    jobject loader = NULL;
    if (wanted) JVMTI(vm, GetClassLoader, type, &loader);
    if (wanted && !loader_sees_hook(vm, loader)) {
        report_skipped(type_number(vm, type), name, "*", "", HIDDEN_HOOK);
        wanted = false;
    }
    const char *obstacle = wanted && purpose == TO_TRACE ? obstacle_to(vm, type, name, busy) : NULL;
    if (obstacle) leave_alone(type_number(vm, type), name, obstacle);
    jvm_release(vm, loader);
    buffer_free(&text);
    return wanted && !obstacle;
}

static void report_refused(const jvm *vm, jclass type) {
    buffer name = {0};
    class_name_put(&name, vm, type);
    report_skipped(type_number(vm, type), buffer_string(&name), "*", "",
                   "the JVM would not change its class");
    buffer_free(&name);
}

/* One class that the JVM refuses spoils its batch, which is then halved. */
static int retransform(const jvm *vm, const jclass *classes, jint count) {
    int changed = 0;
    for (jint done = 0, batch = count; done < count;) {
        bool ok = JVMTI(vm, RetransformClasses, batch, classes + done) == JVMTI_ERROR_NONE;
        jvm_threw(vm);
        if (!ok && batch == 1) report_refused(vm, classes[done]);
        if (ok) changed += batch;
        if (ok || batch == 1) done += batch;
        batch = ok || batch == 1 ? 2 * batch : batch / 2;
        if (batch > count - done) batch = count - done;
    }
    return changed;
}

int retransform_chosen(const jvm *vm, retransforming purpose) {
    if (!jvm_enter_frame(vm, &(hl_error){0})) return 0;
    class_list busy = {0};
    if (purpose == TO_TRACE) find_busy_classes(vm, &busy);
    jint loaded = 0;
    jclass *classes = NULL;
    JVMTI(vm, GetLoadedClasses, &loaded, &classes);
    jint count = 0;
    for (jint i = 0; i < loaded; i++) {
        if (is_wanted(vm, classes[i], purpose, &busy)) classes[count++] = classes[i];
    }
    int changed = retransform(vm, classes, count);
    array_free(&busy);
    jvm_deallocate(vm, classes);
    jvm_leave_frame(vm);
    return changed;
}
