#include "agent/calls/weaver.h"

#include "agent/bytecode/class_rewriter.h"
#include "agent/calls/names.h"
#include "agent/calls/receiver_types.h"
#include "agent/log.h"
#include "base/pattern.h"
#include "base/text.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MESSAGES = 10 };

/* The hooks run on these, or they run while a thread is not quite itself. */
static const char never_traced[] =
    "java.heaplapse.* java.lang.Object java.lang.Class java.lang.System* java.lang.Thread java.lang.Thread$* "
    "java.lang.VirtualThread* jdk.internal.vm.*";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char chosen[PATH_MAX];
static atomic_uint messages;

static bool is_chosen(const char *name) {
    pthread_mutex_lock(&lock);
    bool matches = patterns_choose(chosen, name);
    pthread_mutex_unlock(&lock);
    return matches && !patterns_choose(never_traced, name);
}

static void report_skipped(uint32_t owner, const char *owner_name, const char *name, const char *descriptor,
                           const char *obstacle) {
    bool is_new = false;
    names_method((traced_method){owner, 0}, name, descriptor, obstacle, &is_new);
    unsigned earlier = is_new ? messages++ : MOST_MESSAGES;
    if (earlier < MOST_MESSAGES)
        log_line("not tracing %.200s.%.100s: %s%s", owner_name, name, obstacle,
                 earlier == MOST_MESSAGES - 1 ? ". heaplapse calls lists any others" : "");
}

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

static bool weave(buffer *out, const char *given_name, const uint8_t *bytes, size_t size) {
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
        if (!is_read)
            report_skipped(owner.number, owner.name, "*", "",
                           "its class file is of a form that this release does not know");
        is_changed = is_read && class_rewrite(out, &file, number_method, &owner);
    }
    class_file_close(&file);
    buffer_free(&names[0]);
    buffer_free(&names[1]);
    return is_changed;
}

static void JNICALL on_class_file(jvmtiEnv *ti, JNIEnv *jni, jclass redefined, jobject loader,
                                  const char *name, jobject domain, jint size, const unsigned char *bytes,
                                  jint *new_size, unsigned char **new_bytes) {
    (void)jni, (void)redefined, (void)loader, (void)domain;
    buffer out = {0};
    unsigned char *copy = NULL;
    if (weave(&out, name, bytes, (size_t)size) && out.size <= INT32_MAX &&
        (*ti)->Allocate(ti, (jlong)out.size, &copy) == JVMTI_ERROR_NONE) {
        *new_bytes = memcpy(copy, out.bytes, out.size);
        *new_size = (jint)out.size;
    }
    buffer_free(&out);
}

static bool may_change(const jvm *vm, jclass type) {
    jboolean is_modifiable = JNI_FALSE;
    jint status = 0;
    buffer name = {0};
    bool is_wanted = !class_name_put(&name, vm, type) && is_chosen(buffer_string(&name));
    buffer_free(&name);
    return is_wanted && JVMTI(vm, IsModifiableClass, type, &is_modifiable) == JVMTI_ERROR_NONE &&
           is_modifiable && JVMTI(vm, GetClassStatus, type, &status) == JVMTI_ERROR_NONE &&
           !(status & (JVMTI_CLASS_STATUS_ARRAY | JVMTI_CLASS_STATUS_ERROR));
}

static void report_refused(const jvm *vm, jclass type) {
    buffer name = {0};
    class_name_put(&name, vm, type);
    report_skipped(type_number(vm, type), buffer_string(&name), "*", "",
                   "the JVM would not change its class");
    buffer_free(&name);
}

/* One class that the JVM refuses spoils its batch, which is then halved. Returns how many were changed. */
static int retransform_chosen(const jvm *vm) {
    jint loaded = 0;
    jclass *classes = NULL;
    if (!jvm_enter_frame(vm, &(hl_error){0})) return 0;
    JVMTI(vm, GetLoadedClasses, &loaded, &classes);
    jint count = 0;
    for (jint i = 0; i < loaded; i++) {
        if (may_change(vm, classes[i])) classes[count++] = classes[i];
    }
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
    jvm_deallocate(vm, classes);
    jvm_leave_frame(vm);
    return changed;
}

int weaver_start(const jvm *vm, const char *patterns, hl_error *error) {
    pthread_mutex_lock(&lock);
    snprintf(chosen, sizeof chosen, "%s", patterns);
    pthread_mutex_unlock(&lock);
    messages = 0;
    jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class_file};
    bool ok = JVMTI_CHECKED(vm, error, SetEventCallbacks, &callbacks, (jint)sizeof callbacks) &&
              JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE,
                            JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    return ok ? retransform_chosen(vm) : -1;
}

void weaver_stop(const jvm *vm) {
    JVMTI(vm, SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, NULL);
    retransform_chosen(vm);
}
