#include "agent/recording/dump.h"

#include "agent/calls/tracer.h"
#include "agent/engines/full_scan.h"
#include "agent/jvm/escape_barrier.h"
#include "agent/jvm/unfinished_thread.h"
#include "agent/recording/tag_release.h"
#include "base/text/quantity.h"
#include "control/protocol.h"

/* Half of what a reader accepts, so that every file opens. */
enum { MAX_DESCRIBED_BYTES = 512 << 20 };

static void note_boot_class(void *context, jclass type, const hl_class *described) {
    dumper *self = context;
    buffer_layout_learn(&self->known.buffers.layout, self->known.vm, type, described->name);
    buffer_pools_learn(&self->known.resources.pools, self->known.vm, type, described->name);
}

dumper *dumper_create(const jvm *vm, const recording_options *options, engine_selection *selected,
                      hub *listeners, hl_error *error) {
    dumper *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    knowledge *known = &self->known;
    known->vm = vm;
    known->options = options;
    known->listeners = listeners;
    self->selected = selected;
    known->classes = (class_table){.vm = vm, .ids = &known->ids, .boot_classes = {note_boot_class, self}};
    resource_gauge_open(&known->resources, vm);
    hl_listener census = buffers_listener(&known->buffers);
    self->engine = selection_create(selected, known, error);
    if (self->engine && unfinished_threads_learn(&known->classes, error) &&
        heap_gauge_open(&self->gauge, vm, error) &&
        (hub_add(listeners, &census) == HL_OK || fail_memory(error)))
        return self;
    dumper_free(self);
    return NULL;
}

void dumper_free(dumper *self) {
    if (!self) return;
    if (self->engine) self->engine->release(self->engine);
    unfinished_threads_forget();
    resource_gauge_close(&self->known.resources, self->known.vm);
    allocations_free(&self->known.allocations, self->known.vm);
    classes_free(&self->known.classes);
    array_free(&self->known.ids.mirrors);
    free(self);
}

static bool check_limits(knowledge *known, hl_error *error) {
    if (!identity_begin_attempt(&known->ids))
        return fail(error, HL_OVER_LIMIT, "a recording has at most %d dumps; start another", MAX_ATTEMPTS);
    return known->classes.described_bytes <= MAX_DESCRIBED_BYTES ||
           fail(error, HL_OVER_LIMIT, "a recording has room for %s of class descriptions; start another",
                size_text(MAX_DESCRIBED_BYTES).text);
}

/* The census is freed first, so that its memory is not in the figures. */
static bool deliver_resources(dumper *self) {
    knowledge *known = &self->known;
    wrapped_memory wrapped = {0};
    if (!buffers_deliver(&known->buffers, known->listeners, &wrapped)) return false;
    buffers_forget(&known->buffers);
    hl_resources figures =
        resource_gauge_read(&known->resources, &known->classes, heap_gauge_read(&self->gauge, known->vm),
                            self->engine->kept_bytes);
    figures.direct_bytes += wrapped.bytes;
    figures.untouched_bytes = wrapped.untouched_bytes;
    return hub_resources(known->listeners, &figures);
}

static bool choose_engine(dumper *self, attempt *current) {
    const engine_kind *before = self->engine->kind;
    bool ok = selection_review(self->selected, &self->known, &self->engine, current);
    if (self->engine->kind != before) trim_malloc();
    return ok;
}

static bool take(dumper *self, attempt *current, const dump_order *order) {
    knowledge *known = &self->known;
    tracer_cut();
    current->heap = heap_gauge_read(&self->gauge, known->vm);
    current->spare_bytes = spare_native_bytes(known->options, &current->heap);
    atomic_store(current->listeners_room = order->listeners_room, current->spare_bytes / 4);
    current->frames =
        count_frames(known->vm, self->selected->may_change ? MANY_FRAMES : FRAMES_WORTH_THE_BARRIER);
    if (!check_limits(known, current->error) || !choose_engine(self, current)) return false;
    engine *way = self->engine;
    hl_dump begin = {self->finished_dumps + 1, unix_ms(),          order->label,           order->trigger,
                     way->kind->name,          current->heap.used, current->heap.committed};
    if ((way->prepare && !way->prepare(way, current)) || !hub_dump_begin(known->listeners, &begin))
        return false;

    if (!jvm_enter_frame(known->vm, current->error)) return false;
    bool ok = way->trace(way, current);
    jvm_leave_frame(known->vm);
    bool scans = known->options->scan == SCAN_FULL;
    if (!ok || (scans && !full_scan(known, way, current)) || !tracer_deliver() || !deliver_resources(self))
        return false;

    hl_dump_end end = {.number = begin.number,
                       .pause_ns = current->meter.total_ns,
                       .pauses = current->meter.count,
                       .scanned = scans};
    return hub_dump_end(known->listeners, &end);
}

/* Sets the error, and says whether a later dump may do better. */
static bool explain(const attempt *current, const recording_options *options) {
    hl_error *why = current->error;
    if (current->is_hopeless) return false;
    switch (current->meter.reason) {
    case GAVE_UP_CANCELLED: error_set(why, HL_STOPPED, "the recording was stopped"); return true;
    case GAVE_UP_MAX_PAUSE:
        error_set(why, HL_OVER_LIMIT, "the pause passed max-pause (%s)",
                  duration_text(options->max_pause_ns).text);
        return true;
    case GAVE_UP_SLOW_DISK:
        error_set(why, HL_OVER_LIMIT, "the disk kept the program waiting longer than max-wait (%s)",
                  duration_text(options->max_wait_ns).text);
        return true;
    case GAVE_UP_BACKLOG:
        error_set(why, HL_OVER_LIMIT,
                  "too many objects belong to classes that were loaded as the dump began");
        return true;
    case GAVE_UP_SUSPENDED:
        error_set(why, HL_OVER_LIMIT, "a thread was suspended in the middle of a traced call");
        return true;
    case GAVE_UP_MOVING:
        error_set(why, HL_OVER_LIMIT, "the collector was moving objects for a minute on end");
        return true;
    case GAVE_UP_EXHAUSTED: error_set(why, HL_NO_MEMORY, "object ids or memory have run out"); return false;
    default:
        /* From JDK 16 a walk first allocates the objects that the compiler had optimised away, which can
         * fail. */
        return why->status == HL_NO_MEMORY;
    }
}

static dump_outcome abandon(dumper *self, const attempt *current, const dump_order *order) {
    const hl_error *refusal = order->refusal;
    knowledge *known = &self->known;
    bool is_refused =
        refusal->status != HL_OK && current->error->status == HL_OK && current->meter.reason == GOING_ON;
    if (is_refused) *current->error = *refusal;
    bool may_retry = is_refused || explain(current, known->options);
    char reason[sizeof OOM_NOT_DUMPED + sizeof current->error->message];
    snprintf(reason, sizeof reason, "%s%s", strcmp(order->trigger, "oom") == 0 ? OOM_NOT_DUMPED : "",
             current->error->message);
    hl_dump_abandoned event = {self->finished_dumps + 1, unix_ms(), current->meter.total_ns, reason};
    bool ok =
        classes_publish(&known->classes, known->listeners) && hub_dump_abandoned(known->listeners, &event);
    return ok && may_retry ? DUMP_ABANDONED : DUMP_FATAL;
}

dump_result dumper_dump(dumper *self, const dump_order *order) {
    dump_result result = {.outcome = DUMP_FINISHED};
    attempt current = {.meter = {.allowed_ns = self->known.options->max_pause_ns,
                                 .cancelled = order->cancelled,
                                 .guard = self->known.guard,
                                 .total_ns = order->collection_ns,
                                 .count = order->collection_ns > 0},
                       .roots.stacks.exhausted_thread = order->exhausted_thread,
                       .error = &result.why};
    bool is_finished = take(self, &current, order);
    if (!self->engine->conclude(self->engine, &current, is_finished)) {
        result.outcome = DUMP_FATAL;
    } else if (is_finished) {
        identity_finish_attempt(&self->known.ids);
        self->finished_dumps++;
    } else {
        result.outcome = abandon(self, &current, order);
    }
    result.pause_ns = current.meter.total_ns;
    result.is_hopeless = current.is_hopeless;
    if (is_finished) self->selected->status.figures = current.figures;
    result.engine = self->selected->status;
    buffers_forget(&self->known.buffers);
    roots_free(&current.roots);
    return result;
}
