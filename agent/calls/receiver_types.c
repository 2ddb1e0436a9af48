#include "agent/calls/receiver_types.h"

#include "agent/calls/names.h"
#include "format/events/type_name.h"

bool class_name_put(buffer *out, const jvm *vm, jclass type) {
    char *signature = NULL;
    bool is_hidden = type && JVMTI(vm, GetClassSignature, type, &signature, NULL) == JVMTI_ERROR_NONE &&
                     type_name_put(out, signature);
    jvm_deallocate(vm, signature);
    return is_hidden;
}

uint32_t type_number(const jvm *vm, jclass type) {
    jlong tag = 0;
    JVMTI(vm, GetTag, type, &tag);
    jlong recording = (jlong)names_recording() << 32;
    if (tag > recording) return (uint32_t)tag;
    buffer names[2] = {0};
    jclass superclass = JNI(vm, GetSuperclass, type);
    class_name_put(&names[0], vm, type);
    class_name_put(&names[1], vm, superclass);
    jvm_release(vm, superclass);
    uint32_t number = names[0].size ? names_class(buffer_string(&names[0]), buffer_string(&names[1])) : 0;
    buffer_free(&names[0]);
    buffer_free(&names[1]);
    JVMTI(vm, SetTag, type, recording | number);
    return number;
}
