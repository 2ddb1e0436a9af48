#include "agent/engines/direct/ids/header_reader.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_TRIES = 100 };

bool header_reader_open(header_reader *self, const jvm *vm, hl_error *error) {
    jobject unsafe = NULL;
    self->get_long = jvm_unsafe_method(vm, "getLong", "(Ljava/lang/Object;J)J", &unsafe);
    if (self->get_long) self->unsafe = JNI(vm, NewWeakGlobalRef, unsafe);
    if (self->unsafe) self->memory_fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    return (!jvm_threw(vm) && self->unsafe) ||
           fail(error, HL_UNSUPPORTED, "this JVM has no Unsafe.getLong; set engine to tags");
}

void header_reader_close(header_reader *self, const jvm *vm) {
    if (self->unsafe && self->memory_fd >= 0) close(self->memory_fd);
    if (self->unsafe) JNI(vm, DeleteWeakGlobalRef, self->unsafe);
}

/* A lock may have moved the header to a stack or a monitor that is gone by the time it is read. So that is
 * read as a file, and believed only if it has the object's hash. 0 on failure. */
static uint64_t read_header(const header_reader *self, const hotspot *spot, const jvm *vm, jobject object) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        uint64_t word = (uint64_t)JNI(vm, CallLongMethod, self->unsafe, self->get_long, object, (jlong)0);
        if ((*vm->jni)->ExceptionCheck(vm->jni)) break;
        if (word == 0) continue; /* its lock is being inflated */
        address place = displaced_header(spot, word);
        if (place == 0) return word;
        jint hash = 0;
        JVMTI(vm, GetObjectHashCode, object, &hash);
        if (pread(self->memory_fd, &word, sizeof word, (off_t)place) == sizeof word &&
            header_hash(spot, word) == (uint32_t)hash)
            return word;
    }
    return 0;
}

hl_id header_reader_id(const header_reader *self, const direct_setup *setup, const jvm *vm, jobject object) {
    const hotspot *spot = &setup->layout.spot;
    if (setup->registered->last_id == 0) return 0;
    uint64_t header = read_header(self, spot, vm, object);
    if (header == 0) return HL_FOLDED;
    return registry_id(setup->registered, spot, header, &(size_t){0});
}
