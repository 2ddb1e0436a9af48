#include "agent/recording/tag_release.h"

#include "agent/jvm/vm_structs.h"
#include "base/os/clock.h"
#include "base/os/spare_memory.h"

#include <dlfcn.h>
#include <string.h>

enum {
    TAGS_WORTH_WAITING_FOR = 200000,
    FIRST_JDK_WITH_HANDLE_TAGS = 16,
    LEAST_BYTES_PER_TAG = 32,
    MAX_ROUNDS = 6
};

/* Freeing a lone tag empties a block, which asks for a clean-up; a safepoint passes that on. */
static void prompt_cleanup(JavaVM *machine) {
    jvmtiEnv *ti = NULL;
    if ((*machine)->GetEnv(machine, (void **)&ti, JVMTI_VERSION_1_2) != JNI_OK) return;
    jthread thread = NULL;
    if ((*ti)->AddCapabilities(ti, &(jvmtiCapabilities){.can_tag_objects = 1}) == JVMTI_ERROR_NONE &&
        (*ti)->GetCurrentThread(ti, &thread) == JVMTI_ERROR_NONE) {
        (*ti)->SetTag(ti, thread, 1);
        (*ti)->SetTag(ti, thread, 0);
    }
    jvmtiStackInfo *no_frames = NULL;
    jint count = 0;
    if ((*ti)->GetAllStackTraces(ti, 0, &no_frames, &count) == JVMTI_ERROR_NONE) {
        (*ti)->Deallocate(ti, (unsigned char *)no_frames);
    }
    (*ti)->DisposeEnvironment(ti);
}

/* An ending thread frees its JVMTI state only while some environment exists (JavaThread::exit). Otherwise the
 * state dangles, and the next agent to load makes the JVM write to the freed thread. */
static void keep_an_empty_environment(JavaVM *machine) {
    static void *kept; /* only one recording ends at a time */
    if (!kept && (*machine)->GetEnv(machine, &kept, JVMTI_VERSION_1_2) != JNI_OK) kept = NULL;
}

/* glibc keeps freed memory until asked. musl has no such function and no such habit. */
bool trim_malloc(void) {
    int (*trim)(size_t) = NULL;
    void *symbol = dlsym(RTLD_DEFAULT, "malloc_trim");
    memcpy(&trim, &symbol, sizeof trim);
    if (trim) trim(0);
    return trim != NULL;
}

uint64_t release_tags(JavaVM *machine, jvmtiEnv *ti, uint64_t tags_given) {
    keep_an_empty_environment(machine);
    int major = jvm_major_version(ti);
    uint64_t before = resident_memory();
    uint64_t started = monotonic_ns();
    (*ti)->DisposeEnvironment(ti);
    uint64_t disposal_ns = monotonic_ns() - started;

    if (tags_given == 0 || !trim_malloc()) return disposal_ns;

    /* From JDK 16, blocks of weak handles lie between the freed tags and pin their pages. The service
     * thread deletes them in two passes: up to JDK 21 after safepoints 500 ms apart, and later once a second
     * (oopStorage.cpp). */
    if (tags_given < TAGS_WORTH_WAITING_FOR || major < FIRST_JDK_WITH_HANDLE_TAGS) return disposal_ns;
    for (int round = 0; round < MAX_ROUNDS && resident_memory() + tags_given * LEAST_BYTES_PER_TAG > before;
         round++) {
        prompt_cleanup(machine);
        sleep_ns(600 * MILLISECOND);
        trim_malloc();
    }
    return disposal_ns;
}

void collect_if_tables_pile_up(const jvm *vm, heap_usage heap) {
    enum { MAX_TABLES = 5, SMALL_HEAP_BYTES = 128 << 20 };
    static jweak until_collection; /* only one recording ends at a time */
    static int tables;
    /* Shenandoah would also empty the program's soft caches. */
    if (heap.used > SMALL_HEAP_BYTES || heap.used > heap.max / 2 ||
        vm_flag_is_on(*vm->ti, "UseShenandoahGC") || vm_flag_is_on(*vm->ti, "DisableExplicitGC"))
        return;
    if (until_collection && !JNI(vm, IsSameObject, until_collection, NULL)) {
        if (++tables < MAX_TABLES) return;
        (*vm->ti)->ForceGarbageCollection(vm->ti);
    }
    if (until_collection) JNI(vm, DeleteWeakGlobalRef, until_collection);
    jobject garbage = JNI(vm, NewByteArray, 0);
    until_collection = jvm_threw(vm) ? NULL : JNI(vm, NewWeakGlobalRef, garbage);
    jvm_threw(vm);
    jvm_release(vm, garbage);
    tables = 0;
}
