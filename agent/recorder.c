#include "agent/recorder.h"

#include "agent/agenda.h"
#include "agent/control_server.h"
#include "agent/log.h"
#include "agent/tag_release.h"
#include "base/clock.h"

#include <heaplapse/writer.h>

#include <string.h>

typedef struct recorder {
    JavaVM *machine;
    uint64_t tags_given;
    jvmtiEnv *ti; /* its own, since tags belong to an environment and go with it */
    recording_options options;
    uint64_t start_ms;
    bool has_agenda;
    file_sink file;
    hl_writer *writer;
    hub listeners;
    control_server control;
} recorder;

static atomic_bool jvm_is_exiting;

static void recorder_free(recorder *self, const char *failure) {
    control_server_close(&self->control);
    hub_free(&self->listeners);
    hl_writer_free(self->writer);
    file_sink_close(&self->file);
    /* Freeing millions of tags would only delay an exit. */
    if (self->ti && !atomic_load(&jvm_is_exiting)) release_tags(self->machine, self->ti, self->tags_given);
    if (self->has_agenda) agenda_close(failure);
    free(self);
}

static void prefer_writers_error(const recorder *self, hl_error *error) {
    if (hl_writer_error(self->writer)->status != HL_OK) *error = *hl_writer_error(self->writer);
}

/* Returns why the recording ends. That is the error's message if it failed. */
static const char *take_dumps(recorder *self, dumper *engine, hl_error *error) {
    for (bool has_warned = false;;) {
        task next;
        agenda_next(&next);
        if (next.end_reason) return next.end_reason;
        dump_result result = dumper_dump(engine, &next.order);
        if (result.outcome == DUMP_FATAL) prefer_writers_error(self, &result.why);
        agenda_report(&next, &result);
        if (result.outcome == DUMP_FATAL) {
            *error = result.why;
            return error->message;
        }
        if (result.outcome == DUMP_ABANDONED && result.why.status != HL_STOPPED && !has_warned) {
            log_line("abandoned a dump: %s. heaplapse info lists any others", result.why.message);
            has_warned = true;
        }
    }
}

static void JNICALL record(jvmtiEnv *ti, JNIEnv *jni, void *argument) {
    recorder *self = argument;
    const jvm vm = {ti, jni};
    hl_error error = {0};
    const char *reason = error.message;
    if (jvm_enter_frame(&vm, &error)) {
        dumper *engine = dumper_create(&vm, &self->options, &self->listeners, &error);
        if (engine) reason = take_dumps(self, engine, &error);
        if (engine) self->tags_given = engine->ids.last_id;
        if (engine && !atomic_load(&jvm_is_exiting))
            collect_if_tables_pile_up(&vm, heap_gauge_read(&engine->gauge, &vm));
        dumper_free(engine);
        jvm_leave_frame(&vm);
    }
    hub_recording_end(&self->listeners, &(hl_recording_end){unix_ms(), reason});
    prefer_writers_error(self, &error);
    if (error.status != HL_OK) log_line("stopped recording to %s: %s", self->file.path, error.message);
    recorder_free(self, error.status == HL_OK ? NULL : error.message);
}

/* In the top thread group, where the program's own enumerations and shutdown do not see it. */
static jthread create_thread(const jvm *vm) {
    jint group_count = 0;
    jthreadGroup *groups = NULL;
    JVMTI(vm, GetTopThreadGroups, &group_count, &groups);
    jthreadGroup group = group_count > 0 ? groups[0] : NULL;
    jvm_deallocate(vm, groups);
    jclass type = jvm_find_class(vm, "java/lang/Thread");
    if (!type) return NULL;
    jmethodID constructor =
        JNI(vm, GetMethodID, type, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    if (jvm_threw(vm)) return NULL;
    jstring name = JNI(vm, NewStringUTF, "heaplapse");
    if (jvm_threw(vm)) return NULL;
    jthread thread = JNI(vm, NewObject, type, constructor, group, name);
    return jvm_threw(vm) ? NULL : thread;
}

static bool start_thread(recorder *self, const jvm *vm, hl_error *error) {
    if (!jvm_enter_frame(vm, error)) return false;
    jthread thread = create_thread(vm);
    bool ok = (thread || fail(error, HL_NO_MEMORY, "the Java heap has no room for the recorder's thread")) &&
              JVMTI_CHECKED(vm, error, SetTag, thread, (jlong)TAG_OWN_THREAD) &&
              JVMTI_CHECKED(vm, error, RunAgentThread, thread, record, self, JVMTI_THREAD_NORM_PRIORITY);
    jvm_leave_frame(vm);
    return ok;
}

/* Once this succeeds, the recorder belongs to its own thread. */
static int begin(recorder *self, JNIEnv *jni, hl_error *error) {
    const jvm vm = {self->ti, jni};
    jvm_facts_warn(&vm, &self->options);
    if (!jvm_facts_announce(&vm, &self->options, self->start_ms, &self->listeners)) {
        prefer_writers_error(self, error);
        return self->file.problem ? START_FILE_ERROR + self->file.problem : START_NO_RESOURCES;
    }
    agenda_set_running();
    bool ok = control_server_serve(&self->control, agenda_serve_client, NULL, error) &&
              start_thread(self, &vm, error);
    return ok ? START_OK : START_NO_RESOURCES;
}

static int give_up_start(recorder *self, int code, const hl_error *error) {
    if (code != START_JVM_NOT_READY) log_line("not recording: %s", error->message);
    recorder_free(self, error->message);
    return code;
}

static void JNICALL on_vm_init(jvmtiEnv *ti, JNIEnv *jni, jthread thread) {
    (void)thread;
    void *self = NULL;
    if ((*ti)->GetEnvironmentLocalStorage(ti, &self) != JVMTI_ERROR_NONE || !self) return;
    hl_error error = {0};
    int code = begin(self, jni, &error);
    if (code != START_OK) give_up_start(self, code, &error);
}

static void JNICALL on_vm_death(jvmtiEnv *ti, JNIEnv *jni) {
    (void)ti;
    (void)jni;
    atomic_store(&jvm_is_exiting, true);
    agenda_jvm_exits();
}

/* It calls neither Java nor JVMTI: some JVMs send this on a compiler thread. */
static void JNICALL on_resource_exhausted(jvmtiEnv *ti, JNIEnv *jni, jint flags, const void *reserved,
                                          const char *description) {
    (void)ti;
    (void)jni;
    (void)reserved;
    (void)description;
    if (flags & JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR) agenda_out_of_memory();
}

static bool listen_to_jvm(recorder *self, const jvm *vm, bool is_live, hl_error *error) {
    bool on_oom = self->options.on_oom;
    jvmtiCapabilities capabilities = {.can_tag_objects = 1,
                                      .can_generate_resource_exhaustion_heap_events = on_oom};
    jvmtiEventCallbacks callbacks = {
        .VMInit = on_vm_init, .VMDeath = on_vm_death, .ResourceExhausted = on_resource_exhausted};
    return JVMTI_CHECKED(vm, error, AddCapabilities, &capabilities) &&
           JVMTI_CHECKED(vm, error, SetEnvironmentLocalStorage, self) &&
           JVMTI_CHECKED(vm, error, SetEventCallbacks, &callbacks, (jint)sizeof callbacks) &&
           JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) &&
           (is_live ||
            JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL)) &&
           (!on_oom || JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE,
                                     JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL));
}

static int connect_to_jvm(recorder *self, JavaVM *machine, bool is_attach, hl_error *error) {
    jint result = (*machine)->GetEnv(machine, (void **)&self->ti, JVMTI_VERSION_1_2);
    if (result != JNI_OK) self->ti = NULL;
    /* A JVM that is not yet live answers that the thread is detached. */
    if (result != JNI_OK && result != JNI_EDETACHED) {
        error_set(error, HL_UNSUPPORTED, "this JVM does not offer JVMTI");
        return START_JVM_UNSUITABLE;
    }
    const jvm vm = {.ti = self->ti};
    jvmtiPhase phase = JVMTI_PHASE_ONLOAD;
    if (self->ti) JVMTI(&vm, GetPhase, &phase);
    if (!self->ti || (is_attach && phase != JVMTI_PHASE_LIVE)) {
        error_set(error, HL_INVALID, "the JVM is starting or exiting");
        return START_JVM_NOT_READY;
    }
    bool ok =
        !jvm_is_openj9(&vm) || fail(error, HL_UNSUPPORTED, "OpenJ9 is not supported; use a HotSpot JVM");
    return ok && listen_to_jvm(self, &vm, is_attach, error) ? START_OK : START_JVM_UNSUITABLE;
}

static int open_file(recorder *self, hl_error *error) {
    int problem = file_sink_open(&self->file, &self->options, self->start_ms);
    if (problem != 0) {
        error_set(error, HL_IO_ERROR, "cannot create %.300s: %s; %s", self->file.path, strerror(problem),
                  dump_file_advice(problem));
        return START_FILE_ERROR + problem;
    }
    self->writer = hl_writer_create(file_sink_write, &self->file);
    if (self->writer && hub_add(&self->listeners, hl_writer_listener(self->writer)) == HL_OK) return START_OK;
    (void)fail_memory(error);
    return START_NO_RESOURCES;
}

static int prepare(recorder *self, JavaVM *machine, const char *options_text, bool is_attach,
                   hl_error *error) {
    if (!options_parse(&self->options, options_text, error)) return START_BAD_OPTIONS;
    self->has_agenda = agenda_open(&self->options, &self->file, self->start_ms);
    if (!self->has_agenda) {
        error_set(error, HL_INVALID, "%s", ALREADY_RECORDING_MESSAGE);
        return START_ALREADY_RECORDING;
    }
    int code = control_server_open(&self->control, error);
    if (code == START_OK) code = connect_to_jvm(self, machine, is_attach, error);
    return code == START_OK ? open_file(self, error) : code;
}

int recorder_start(JavaVM *machine, const char *options_text, bool is_attach) {
    recorder *self = calloc(1, sizeof *self);
    if (!self) return START_NO_RESOURCES;
    self->machine = machine;
    self->file.fd = -1;
    self->start_ms = unix_ms();
    hl_error error = {0};
    int code = prepare(self, machine, options_text, is_attach, &error);
    if (code == START_OK && is_attach) {
        JNIEnv *jni = NULL;
        bool has_jni = (*machine)->GetEnv(machine, (void **)&jni, JNI_VERSION_1_6) == JNI_OK ||
                       fail(&error, HL_UNSUPPORTED, "the JVM loaded the agent on a thread without JNI");
        code = has_jni ? begin(self, jni, &error) : START_JVM_UNSUITABLE;
    }
    return code == START_OK ? START_OK : give_up_start(self, code, &error);
}
