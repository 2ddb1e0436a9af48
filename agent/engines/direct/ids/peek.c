#include "agent/engines/direct/ids/peek.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_TRIES = 100 };

bool peephole_open(peephole *self, const jvm *vm, hl_error *error) {
    jobject unsafe = NULL;
    self->get_long = jvm_unsafe_method(vm, "getLong", "(Ljava/lang/Object;J)J", &unsafe);
    if (self->get_long) self->unsafe = JNI(vm, NewWeakGlobalRef, unsafe);
    if (self->unsafe) self->memory_fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    return (!jvm_threw(vm) && self->unsafe) ||
           fail(error, HL_UNSUPPORTED, "this JVM has no Unsafe.getLong; set engine to tags");
}

void peephole_close(peephole *self, const jvm *vm) {
    if (self->unsafe && self->memory_fd >= 0) close(self->memory_fd);
    if (self->unsafe) JNI(vm, DeleteWeakGlobalRef, self->unsafe);
}

/* A lock may have moved the header to a stack or a monitor that is gone by the time it is read. So that is
 * read as a file, and believed only if it has the object's hash. 0 on failure. */
static uint64_t read_header(const peephole *self, const hotspot *spot, const jvm *vm, jobject object) {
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

hl_id peek_id(const peephole *self, const direct_permit *permit, const jvm *vm, jobject object) {
    const hotspot *spot = &permit->layout.spot;
    if (permit->book->last_id == 0) return 0;
    uint64_t header = read_header(self, spot, vm, object);
    if (header == 0) return HL_FOLDED;
    uint32_t ticket = ledger_ticket(permit->book, header_state_of(spot, header), header_hash(spot, header));
    return ticket ? ticket_id(&permit->book->tickets, ticket, &(size_t){0}) : 0;
}
