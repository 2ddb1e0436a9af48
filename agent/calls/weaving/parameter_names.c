#include "agent/calls/weaving/parameter_names.h"

#include "agent/calls/bytecode/method_parameters.h"
#include "base/containers/id_map.h"

#include <pthread.h>
#include <string.h>

enum { FIRST_JDK_THAT_KEEPS_THEM = 21 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(parameter_list) saved;
static id_map positions; /* + 1, by a hash of the class, the method and its descriptor */

static uint64_t bytes_key(uint64_t key, cursor bytes) {
    for (; bytes.at != bytes.end; bytes.at++) key = pair_key(key, *bytes.at);
    return pair_key(key, 0);
}

static cursor bytes_of(const char *text, size_t margin) {
    return cursor_over((const uint8_t *)text + margin, strlen(text) - 2 * margin);
}

static void free_list(parameter_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i].name);
    array_free(list);
}

static bool mentions_parameters(const jvm *vm, jclass type) {
    static const char word[] = "MethodParameters";
    jint size = 0;
    unsigned char *pool = NULL;
    bool mentions = JVMTI(vm, GetConstantPool, type, &(jint){0}, &size, &pool) != JVMTI_ERROR_NONE ||
                    memmem(pool, (size_t)size, word, sizeof word - 1);
    jvm_deallocate(vm, pool);
    return mentions;
}

/* Null if it throws. */
static jobject call_native(const jvm *vm, jobject object, const char *name, const char *descriptor) {
    jmethodID method =
        object ? JNI(vm, GetMethodID, JNI(vm, GetObjectClass, object), name, descriptor) : NULL;
    jobject result = !jvm_threw(vm) && method ? JNI(vm, CallObjectMethod, object, method, JNI_FALSE) : NULL;
    return jvm_threw(vm) ? NULL : result;
}

static bool read_parameter(const jvm *vm, jobject reflected, parameter_list *list) {
    jclass type = JNI(vm, GetObjectClass, reflected);
    jfieldID name_field = JNI(vm, GetFieldID, type, "name", "Ljava/lang/String;");
    jfieldID flags_field = jvm_threw(vm) ? NULL : JNI(vm, GetFieldID, type, "modifiers", "I");
    if (jvm_threw(vm) || !flags_field || !array_reserve(list, list->count + 1)) return false;
    jstring name = JNI(vm, GetObjectField, reflected, name_field);
    const char *text = name ? JNI(vm, GetStringUTFChars, name, NULL) : NULL;
    parameter found = {text ? strdup(text) : NULL, 0};
    if (text) JNI(vm, ReleaseStringUTFChars, name, text);
    bool ok = !jvm_threw(vm) && (!name || found.name);
    found.flags = (uint16_t)JNI(vm, GetIntField, reflected, flags_field);
    list->items[list->count++] = found;
    return ok;
}

/* The program cannot reflect on a method whose types are missing either. */
static bool read_parameters(const jvm *vm, jclass type, jmethodID method, parameter_list *list) {
    jint modifiers = 0;
    JVMTI(vm, GetMethodModifiers, method, &modifiers);
    jobject reflected = JNI(vm, ToReflectedMethod, type, method, (modifiers & MODIFIER_STATIC) != 0);
    jobjectArray all = jvm_threw(vm)
                           ? NULL
                           : call_native(vm, reflected, "getParameters0", "()[Ljava/lang/reflect/Parameter;");
    bool ok = true;
    for (jsize i = 0; ok && all && i < JNI(vm, GetArrayLength, all); i++)
        ok = read_parameter(vm, JNI(vm, GetObjectArrayElement, all, i), list);
    return ok;
}

static bool save_method(const jvm *vm, jclass type, uint64_t class_key, jmethodID method) {
    char *name = NULL;
    char *descriptor = NULL;
    parameter_list list = {0};
    if (!jvm_enter_frame(vm, &(hl_error){0})) return false;
    bool ok = JVMTI(vm, GetMethodName, method, &name, &descriptor, NULL) == JVMTI_ERROR_NONE &&
              (descriptor[1] == ')' || read_parameters(vm, type, method, &list));
    pthread_mutex_lock(&lock);
    bool is_kept = ok && list.count > 0 && array_push(&saved, list);
    if (ok && list.count > 0)
        ok =
            is_kept && id_map_put(&positions,
                                  bytes_key(bytes_key(class_key, bytes_of(name, 0)), bytes_of(descriptor, 0)),
                                  saved.count);
    pthread_mutex_unlock(&lock);
    if (!is_kept) free_list(&list);
    jvm_deallocate(vm, name);
    jvm_deallocate(vm, descriptor);
    jvm_leave_frame(vm);
    return ok;
}

bool parameter_names_save(const jvm *vm, jclass type) {
    if (jvm_major_version(vm->ti) >= FIRST_JDK_THAT_KEEPS_THEM || !mentions_parameters(vm, type)) return true;
    jint count = 0;
    jmethodID *methods = NULL;
    char *signature = NULL;
    /* That links it, as retransforming would, and does not initialise it. */
    if (JVMTI(vm, GetClassMethods, type, &count, &methods) == JVMTI_ERROR_CLASS_NOT_PREPARED) {
        jvm_release(vm,
                    call_native(vm, type, "getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;"));
        if (JVMTI(vm, GetClassMethods, type, &count, &methods) != JVMTI_ERROR_NONE) return false;
    }
    bool ok = JVMTI(vm, GetClassSignature, type, &signature, NULL) == JVMTI_ERROR_NONE;
    for (jint i = 0; ok && i < count; i++)
        ok = save_method(vm, type, bytes_key(0, bytes_of(signature, 1)), methods[i]);
    jvm_deallocate(vm, signature);
    jvm_deallocate(vm, methods);
    return ok;
}

void parameter_names_forget(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < saved.count; i++) free_list(&saved.items[i]);
    array_free(&saved);
    id_map_free(&positions);
    pthread_mutex_unlock(&lock);
}

static const parameter_list *find_saved(void *class_key, cursor name, cursor descriptor) {
    uint64_t position =
        id_map_get(&positions, bytes_key(bytes_key(*(uint64_t *)class_key, name), descriptor));
    return position ? &saved.items[position - 1] : NULL;
}

bool parameter_names_restore(buffer *out, const uint8_t *bytes, size_t size) {
    class_file file = {0};
    pthread_mutex_lock(&lock);
    bool is_read = saved.count > 0 && class_file_open(&file, bytes, size);
    uint64_t class_key = is_read ? bytes_key(0, constant_class_name(&file, file.this_class)) : 0;
    bool has_changed = is_read && class_add_parameters(out, &file, find_saved, &class_key);
    pthread_mutex_unlock(&lock);
    class_file_close(&file);
    return has_changed;
}
