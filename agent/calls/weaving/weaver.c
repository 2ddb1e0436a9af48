#include "agent/calls/weaving/weaver.h"

#include "agent/calls/bytecode/class_rewriter.h"
#include "agent/calls/names.h"
#include "agent/calls/weaving/choice.h"
#include "agent/calls/weaving/parameter_names.h"
#include "agent/calls/weaving/precautions.h"
#include "base/text/text.h"

#include <stdatomic.h>
#include <string.h>

static atomic_bool adds_hooks;

/* Valid UTF-8. A class's name gets its dots. */
static const char *text_of(buffer *out, cursor bytes, bool is_class) {
    buffer raw = {0};
    for (; bytes.at != bytes.end; bytes.at++)
        buffer_put_byte(&raw, is_class && *bytes.at == '/' ? '.' : *bytes.at);
    text_put_valid(out, buffer_string(&raw));
    buffer_free(&raw);
    return buffer_string(out);
}

typedef struct weaving {
    const char *name;
    uint32_t number;
} weaving;

static uint32_t number_method(void *context, const method_facts *facts) {
    const weaving *owner = context;
    buffer texts[3] = {0};
    const char *name = text_of(&texts[0], facts->name, false);
    const char *descriptor = text_of(&texts[1], facts->descriptor, false);
    bool is_constructor = cursor_left(&facts->chained_class) > 0;
    traced_method traced = {owner->number,
                            is_constructor ? names_class(text_of(&texts[2], facts->chained_class, true), NULL)
                                           : 0};
    uint32_t number = 0;
    if (facts->obstacle) report_skipped(owner->number, owner->name, name, descriptor, facts->obstacle);
    if (!facts->obstacle && is_constructor == (traced.chained_class != 0))
        number = names_method(traced, name, descriptor, NULL, &(bool){false});
    for (size_t i = 0; i < COUNT_OF(texts); i++) buffer_free(&texts[i]);
    return number;
}

static bool weave(buffer *out, const jvm *vm, jobject loader, const char *given_name, const uint8_t *bytes,
                  size_t size) {
    buffer names[2] = {0};
    class_file file = {0};
    /* A loader need not say which class it defines. */
    bool is_read = !given_name && class_file_open(&file, bytes, size);
    cursor own_name = given_name ? cursor_over((const uint8_t *)given_name, strlen(given_name)) : (cursor){0};
    if (is_read) own_name = constant_class_name(&file, file.this_class);
    weaving owner = {text_of(&names[0], own_name, true), 0};
    bool is_changed = false;
    if (*owner.name && is_chosen(owner.name)) {
        is_read = is_read || class_file_open(&file, bytes, size);
        owner.number = names_class(
            owner.name,
            is_read ? text_of(&names[1], constant_class_name(&file, file.superclass), true) : NULL);
        const char *obstacle = is_read ? NULL : "its class file is of a form that this release does not know";
        if (!obstacle && !loader_sees_hook(vm, loader)) obstacle = HIDDEN_HOOK;
        if (obstacle) report_skipped(owner.number, owner.name, "*", "", obstacle);
        is_changed = !obstacle && class_rewrite(out, &file, number_method, &owner);
    }
    class_file_close(&file);
    buffer_free(&names[0]);
    buffer_free(&names[1]);
    return is_changed;
}

static void JNICALL on_class_file(jvmtiEnv *ti, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint size, const unsigned char *bytes,
                                  jint *new_size, unsigned char **new_bytes) {
    (void)domain;
    const jvm vm = {ti, jni};
    buffer whole = {0};
    buffer woven = {0};
    const buffer *result = redefined && parameter_names_restore(&whole, bytes, (size_t)size) ? &whole : NULL;
    if (adds_hooks &&
        weave(&woven, &vm, loader, name, result ? whole.bytes : bytes, result ? whole.size : (size_t)size))
        result = &woven;
    unsigned char *copy = NULL;
    if (result && result->size <= INT32_MAX &&
        JVMTI(&vm, Allocate, (jlong)result->size, &copy) == JVMTI_ERROR_NONE) {
        *new_bytes = memcpy(copy, result->bytes, result->size);
        *new_size = (jint)result->size;
    }
    buffer_free(&whole);
    buffer_free(&woven);
}

typedef enum retransforming { TO_TRACE, TO_RESTORE } retransforming;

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

/* Has the JVM pass the chosen classes that are already loaded through the weaver again. Returns how many it
 * has changed. */
static int retransform_chosen(const jvm *vm, retransforming purpose) {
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

int weaver_start(const jvm *vm, const char *patterns, hl_error *error) {
    choice_set(patterns);
    adds_hooks = true;
    jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class_file};
    bool ok = JVMTI_CHECKED(vm, error, SetEventCallbacks, &callbacks, (jint)sizeof callbacks) &&
              JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE,
                            JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    return ok ? retransform_chosen(vm, TO_TRACE) : -1;
}

void weaver_stop(const jvm *vm, bool restores) {
    adds_hooks = false;
    if (restores) retransform_chosen(vm, TO_RESTORE);
    JVMTI(vm, SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    choice_set("");
    parameter_names_forget();
}
