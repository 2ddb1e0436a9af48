#include "agent/jvm/escape_barrier.h"

#include "agent/jvm/vm_structs.h"

#include <stdlib.h>

enum { FIRST_JDK = 16 };

/* While it is off. Only one walk runs at a time. */
static volatile bool *flag;

/* GetFrameCount would leave a JVMTI state on each thread. */
uint64_t count_frames(const jvm *vm, uint64_t most) {
    jvmtiFrameInfo *frames =
        jvm_major_version(vm->ti) < FIRST_JDK ? NULL : malloc((most + 1) * sizeof *frames);
    jint thread_count = 0;
    jthread *threads = NULL;
    if (frames) JVMTI(vm, GetAllThreads, &thread_count, &threads);
    uint64_t total = 0;
    for (jint i = 0; i < thread_count; i++) {
        jint count = 0;
        if (total <= most) JVMTI(vm, GetStackTrace, threads[i], 0, (jint)(most + 1 - total), frames, &count);
        total += (uint64_t)count;
        jvm_release(vm, threads[i]);
    }
    jvm_deallocate(vm, threads);
    free(frames);
    return total;
}

/* A frame that is deoptimised meanwhile must still get its objects and locks back, which these two flags
 * ensure by themselves (runtime/deoptimization.cpp). The only other effect is that a method whose compilation
 * begins in that moment gets no escape analysis (opto/c2compiler.cpp). */
void escape_barrier_skip(const jvm *vm) {
    if (jvm_major_version(vm->ti) < FIRST_JDK) return;
    bool *analyses = memory_at(vm_flag_address(vm_tables_open(*vm->ti), "DoEscapeAnalysis"));
    if (!analyses || !*analyses || !vm_flag_is_on(*vm->ti, "EliminateAutoBox") ||
        !vm_flag_is_on(*vm->ti, "EliminateNestedLocks"))
        return;
    flag = analyses;
    *flag = false;
}

void escape_barrier_restore(void) {
    if (!flag) return;
    *flag = true;
    flag = NULL;
}
