#include "agent/recording/recorder.h"

#include "agent/calls/tracer.h"
#include "agent/jvm/log.h"
#include "agent/recording/agenda.h"
#include "agent/recording/control_server.h"
#include "agent/recording/endpoint.h"
#include "agent/recording/file/store.h"
#include "agent/recording/tag_release.h"
#include "agent/recording/triggers/gc_events.h"
#include "agent/recording/triggers/triggers.h"
#include "base/os/clock.h"

#include <stdio.h>
#include <string.h>

typedef struct recorder {
    JavaVM *machine;
    uint64_t tags_given;
    jvmtiEnv *ti; /* its own, since tags belong to an environment and go with it */
    recording_options options;
    uint64_t start_ms;
    engine_selection selected;
    bool is_attach;
    bool has_agenda;
    bool has_warned;
    const char *announced_limit;
    store disk;
    hub listeners;
    control_server control;
    endpoint endpoint;
} recorder;

static void recorder_free(recorder *self, const char *failure) {
    endpoint_close(&self->endpoint);
    hub_free(&self->listeners);
    store_close(&self->disk);
    if (atomic_load(&jvm_is_exiting)) control_server_close(&self->control);
    if (self->has_agenda) agenda_wind_down();
    /* Freeing millions of tags would only delay an exit. */
    uint64_t release_ns = self->ti && !atomic_load(&jvm_is_exiting)
                              ? release_tags(self->machine, self->ti, self->tags_given)
                              : 0;
    control_server_close(&self->control);
    if (self->has_agenda) agenda_close(failure, release_ns);
    selection_free(&self->selected);
    free(self);
}

static void prefer_writers_error(const recorder *self, hl_error *error) {
    if (hl_writer_error(self->disk.writer)->status != HL_OK) *error = *hl_writer_error(self->disk.writer);
}

/* Only those that wait now, so that a client that delays each cannot keep the recorder from its dumps. */
static bool pass_on_collections(recorder *self, const jvm *vm) {
    for (size_t left = gc_events_waiting(); left > 0; left--) {
        if (!gc_events_deliver_one(self->announced_limit ? &(hub){0} : &self->listeners)) return false;
        endpoint_safe_point(&self->endpoint, vm);
    }
    return true;
}

static bool take_dump(recorder *self, dumper *dumps, triggers *watched, task *next, hl_error *error) {
    bool is_for_oom = strcmp(next->order.trigger, "oom") == 0;
    if (is_for_oom) store_open_reserve(&self->disk);
    next->order.listeners_room = &self->disk.memory_room;
    next->order.refusal = &writer_output(self->disk.writer)->refusal;
    dump_result result = dumper_dump(dumps, &next->order);
    if (is_for_oom) store_close_reserve(&self->disk, next->is_foreseen);
    if (result.outcome == DUMP_FINISHED)
        triggers_note_dump(watched, &next->order, writer_totals(self->disk.writer)->counts.bytes);
    trim_malloc();
    if (result.outcome == DUMP_FATAL && !result.is_hopeless) prefer_writers_error(self, &result.why);
    agenda_report(next, &result);
    if (result.outcome == DUMP_FATAL) *error = result.why;
    if (result.outcome == DUMP_ABANDONED && result.why.status != HL_STOPPED && !self->has_warned) {
        log_line("abandoned a dump: %s. heaplapse info lists any others", result.why.message);
        self->has_warned = true;
    }
    return result.outcome != DUMP_FATAL;
}

/* Returns how long the program was paused. */
static uint64_t force_collection(const jvm *vm) {
    uint64_t started = monotonic_ns();
    (*vm->ti)->ForceGarbageCollection(vm->ti);
    return collects_concurrently(vm) ? 0 : monotonic_ns() - started;
}

static bool may_go_on_thinning(void *watched) {
    triggers_poll(watched);
    return agenda_has_time();
}

static void thin_if_due(recorder *self, const dumper *dumps, triggers *watched) {
    if (!store_needs_thinning(&self->disk) || !agenda_has_time() || agenda_limit()) return;
    heap_usage heap = heap_gauge_read(&dumps->gauge, dumps->known.vm);
    const char *limit =
        store_thin(&self->disk, (thinning_order){spare_native_bytes(&self->options, &heap) / 2,
                                                 .goes_on = may_go_on_thinning, .context = watched});
    trim_malloc();
    if (limit) agenda_reach_limit(limit);
    if (limit && !agenda_limit()) log_line("stopped recording to %s: %s", self->disk.file.path, limit);
}

/* The file says so too, since whoever watches it would otherwise wait for dumps in vain. */
static void announce_limit(recorder *self, const dumper *dumps) {
    if (self->announced_limit || !(self->announced_limit = agenda_limit())) return;
    char reason[400];
    snprintf(reason, sizeof reason, "%s; " ONLY_OOM_FROM_NOW_ON, self->announced_limit);
    log_line("%s", reason);
    hub_dump_abandoned(&self->listeners,
                       &(hl_dump_abandoned){dumps->finished_dumps + 1, unix_ms(), 0, reason});
}

/* Returns why the recording ends. That is the error's message if it failed. */
static const char *do_tasks(recorder *self, dumper *dumps, hl_error *error) {
    const jvm *vm = dumps->known.vm;
    if (self->options.gcspy_wait) {
        endpoint_await_client(&self->endpoint, vm, self->is_attach);
        agenda_go_ahead();
    }
    triggers watched = triggers_of(dumps);
    if (self->options.on_oom) store_reserve(&self->disk, heap_gauge_read(&dumps->gauge, vm).max);
    for (;;) {
        task next;
        agenda_next(&next, triggers_poll(&watched));
        store_check_file(&self->disk);
        announce_limit(self, dumps);
        /* At exit, the threads of a concurrent collector have already stopped. */
        if (next.order.trigger && self->options.gc && !atomic_load(&jvm_is_exiting))
            next.order.collection_ns = force_collection(vm);
        bool is_heard = pass_on_collections(self, vm);
        if (next.end_reason) return next.end_reason;
        if (sampler_is_backed_up()) sampler_collect(vm, &dumps->known.allocations.samples);
        if (next.order.trigger ? !take_dump(self, dumps, &watched, &next, error)
                               : !is_heard || hl_writer_error(self->disk.writer)->status != HL_OK)
            return error->message;
        endpoint_safe_point(&self->endpoint, vm);
        if (next.order.trigger) agenda_restart_interval();
        thin_if_due(self, dumps, &watched);
    }
}

static void start_tracing(const recorder *self, dumper *dumps) {
    hl_error error = {0};
    int traced = *self->options.calls ? tracer_start(&dumps->known, &error) : 1;
    char message[sizeof error.message + 64];
    snprintf(message, sizeof message, "%s; recording without calls", error.message);
    if (traced < 0) agenda_warn(message);
    if (traced == 0 && self->is_attach)
        agenda_warn("no class that is loaded so far matches the option 'calls'");
}

static void free_dumper(recorder *self, dumper *dumps, const jvm *vm) {
    bool is_exiting = atomic_load(&jvm_is_exiting);
    if (is_exiting && dumps->known.ids.attempt == 0 && self->options.interval_ns != UNLIMITED &&
        !*self->options.calls)
        log_line("the JVM ended before its first dump; choose a shorter interval, or set on-exit to on");
    tracer_close(is_exiting);
    self->tags_given = dumps->engine->tags_given;
    if (!is_exiting) collect_if_tables_pile_up(vm, heap_gauge_read(&dumps->gauge, vm));
    dumper_free(dumps);
}

/* The file may have failed too, while the recording was ending for another reason. */
static void log_failure(const recorder *self, const hl_error *error) {
    const hl_error *writing = hl_writer_error(self->disk.writer);
    bool has_second = writing->status != HL_OK && strcmp(writing->message, error->message) != 0;
    log_line("stopped recording to %s%s: %s%s%s", self->disk.file.path,
             self->options.on_oom ? ", so on-oom is off too" : "", error->message,
             has_second ? "; also, " : "", has_second ? writing->message : "");
}

static void JNICALL record(jvmtiEnv *ti, JNIEnv *jni, void *argument) {
    recorder *self = argument;
    const jvm vm = {ti, jni};
    hl_error error = {0};
    const char *reason = error.message;
    bool has_frame = jvm_enter_frame(&vm, &error);
    dumper *dumps =
        has_frame ? dumper_create(&vm, &self->options, &self->selected, &self->listeners, &error) : NULL;
    if (dumps) start_tracing(self, dumps);
    agenda_set_ready();
    if (dumps) reason = do_tasks(self, dumps, &error);
    tracer_stop(atomic_load(&jvm_is_exiting));
    hub_recording_end(&self->listeners, &(hl_recording_end){unix_ms(), reason});
    if (dumps) free_dumper(self, dumps, &vm);
    if (has_frame) jvm_leave_frame(&vm);
    if (error.status == HL_OK) prefer_writers_error(self, &error);
    if (error.status != HL_OK) log_failure(self, &error);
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

static void start_sampling(recorder *self, const jvm *vm) {
    hl_error error = {0};
    if (self->options.alloc == UNLIMITED || sampler_start(vm, self->options.alloc, agenda_nudge, &error))
        return;
    char message[sizeof error.message + 64];
    snprintf(message, sizeof message, "%s; recording without allocation stacks", error.message);
    agenda_warn(message);
    self->options.alloc = UNLIMITED;
}

static int start_threads(recorder *self, const jvm *vm, jthread thread, uint64_t pause_ns, hl_error *error) {
    const engine_status *chosen = &self->selected.status;
    start_sampling(self, vm);
    if (!jvm_facts_announce(vm, &self->options, self->start_ms, chosen->kind->name, chosen->reason,
                            &self->listeners)) {
        (void)fail_memory(error);
        prefer_writers_error(self, error);
        return self->disk.file.problem ? START_FILE_ERROR + self->disk.file.problem : START_NO_RESOURCES;
    }
    agenda_set_running(chosen, pause_ns);
    bool ok = control_server_serve(&self->control, agenda_serve_client, NULL, error) &&
              JVMTI_CHECKED(vm, error, SetTag, thread, (jlong)TAG_OWN_THREAD) &&
              JVMTI_CHECKED(vm, error, RunAgentThread, thread, record, self, JVMTI_THREAD_NORM_PRIORITY);
    return ok ? START_OK : START_NO_RESOURCES;
}

/* Once this succeeds, the recorder belongs to its own thread. */
static int begin(recorder *self, JNIEnv *jni, hl_error *error) {
    const jvm vm = {self->ti, jni};
    jvm_facts_warn(&vm, &self->options);
    bool traces = *self->options.calls;
    if (!jvm_enter_frame(&vm, error)) return START_NO_RESOURCES;
    jthread thread = create_thread(&vm);
    if (!thread) error_set(error, HL_NO_MEMORY, "the Java heap has no room for the recorder's thread");
    pause_meter meter = {.allowed_ns = self->options.max_pause_ns, .cancelled = &jvm_is_exiting};
    int code = thread ? selection_confirm(&self->selected, &vm, thread, &meter, error) : START_HEAP_IS_FULL;
    if (code == START_OK) code = start_threads(self, &vm, thread, meter.total_ns, error);
    if (code != START_OK) sampler_stop(&vm, &(sample_list){0});
    jvm_leave_frame(&vm);
    if (code == START_OK && traces) agenda_await_ready();
    return code;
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
    bool waits = ((recorder *)self)->options.gcspy_wait;
    int code = begin(self, jni, &error);
    if (code != START_OK) give_up_start(self, code, &error);
    if (code == START_OK && waits) agenda_await_go_ahead();
}

static void JNICALL on_vm_death(jvmtiEnv *ti, JNIEnv *jni) {
    (void)ti;
    (void)jni;
    agenda_jvm_exits();
}

/* It calls neither Java nor JVMTI: some JVMs send this on a compiler thread. */
static void JNICALL on_resource_exhausted(jvmtiEnv *ti, JNIEnv *jni, jint flags, const void *reserved,
                                          const char *description) {
    (void)ti;
    (void)reserved;
    if (flags & JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR) agenda_out_of_memory(description, jni);
}

static bool enable(const jvm *vm, jvmtiEvent event, hl_error *error) {
    return JVMTI_CHECKED(vm, error, SetEventNotificationMode, JVMTI_ENABLE, event, NULL);
}

static bool listen_to_jvm(recorder *self, const jvm *vm, hl_error *error) {
    gc_events_reset(*self->options.gcspy || self->options.on_growth != UNLIMITED);
    bool on_oom = self->options.on_oom;
    jvmtiCapabilities capabilities = {.can_tag_objects = 1,
                                      .can_get_line_numbers = 1,
                                      .can_get_source_file_name = 1,
                                      .can_generate_garbage_collection_events = 1,
                                      .can_generate_resource_exhaustion_heap_events = on_oom,
                                      .can_generate_resource_exhaustion_threads_events = on_oom};
    jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init,
                                     .VMDeath = on_vm_death,
                                     .ResourceExhausted = on_resource_exhausted,
                                     .GarbageCollectionStart = gc_events_on_start,
                                     .GarbageCollectionFinish = gc_events_on_finish,
                                     .SampledObjectAlloc = sampler_on_allocation};
    return JVMTI_CHECKED(vm, error, AddCapabilities, &capabilities) &&
           JVMTI_CHECKED(vm, error, SetEnvironmentLocalStorage, self) &&
           JVMTI_CHECKED(vm, error, SetEventCallbacks, &callbacks, (jint)sizeof callbacks) &&
           enable(vm, JVMTI_EVENT_VM_DEATH, error) &&
           enable(vm, JVMTI_EVENT_GARBAGE_COLLECTION_START, error) &&
           enable(vm, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, error) &&
           (self->is_attach || enable(vm, JVMTI_EVENT_VM_INIT, error)) &&
           (!on_oom || enable(vm, JVMTI_EVENT_RESOURCE_EXHAUSTED, error));
}

static int connect_to_jvm(recorder *self, hl_error *error) {
    JavaVM *machine = self->machine;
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
    if (!self->ti || (self->is_attach && phase != JVMTI_PHASE_LIVE)) {
        error_set(error, HL_INVALID, "the JVM is starting or exiting");
        return START_JVM_NOT_READY;
    }
    if (!self->is_attach && self->options.alloc != UNLIMITED) sampler_preset(&vm, self->options.alloc);
    bool ok =
        !jvm_is_openj9(&vm) || fail(error, HL_UNSUPPORTED, "OpenJ9 is not supported; use a HotSpot JVM");
    return ok && listen_to_jvm(self, &vm, error) ? START_OK : START_JVM_UNSUITABLE;
}

static int open_file(recorder *self, hl_error *error) {
    int code = store_open(&self->disk, &self->options, self->start_ms, error);
    if (code != START_OK) return code;
    return hub_add(&self->listeners, hl_writer_listener(self->disk.writer)) == HL_OK || fail_memory(error)
               ? START_OK
               : START_NO_RESOURCES;
}

static int prepare(recorder *self, const char *options_text, hl_error *error) {
    if (!options_parse(&self->options, options_text, error)) return START_BAD_OPTIONS;
    self->has_agenda = agenda_open(&self->options, &self->disk.file, self->start_ms);
    if (!self->has_agenda) {
        error_set(error, HL_INVALID, "%s", ALREADY_RECORDING_MESSAGE);
        return START_ALREADY_RECORDING;
    }
    int code = control_server_open(&self->control, error);
    if (code == START_OK) code = connect_to_jvm(self, error);
    if (code == START_OK)
        code = selection_make(&self->selected, &self->options, &(jvm){.ti = self->ti}, error);
    if (code == START_OK) code = open_file(self, error);
    return code == START_OK ? endpoint_open(&self->endpoint, &self->options, &self->listeners, error) : code;
}

int recorder_start(JavaVM *machine, const char *options_text, bool is_attach) {
    recorder *self = calloc(1, sizeof *self);
    if (!self) return START_NO_RESOURCES;
    self->machine = machine;
    self->is_attach = is_attach;
    self->disk.file.fd = -1;
    self->start_ms = unix_ms();
    hl_error error = {0};
    int code = prepare(self, options_text, &error);
    if (code == START_OK && is_attach) {
        JNIEnv *jni = NULL;
        bool has_jni = (*machine)->GetEnv(machine, (void **)&jni, JNI_VERSION_1_6) == JNI_OK ||
                       fail(&error, HL_UNSUPPORTED, "the JVM loaded the agent on a thread without JNI");
        code = has_jni ? begin(self, jni, &error) : START_JVM_UNSUITABLE;
    }
    return code == START_OK ? START_OK : give_up_start(self, code, &error);
}
