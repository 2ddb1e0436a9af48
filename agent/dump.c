#include "agent/dump.h"

#include "agent/full_scan.h"
#include "agent/tag_budget.h"
#include "agent/trace.h"
#include "base/quantity.h"

/* Each further walk uncovers one more level of loaders that only a Class object's fields keep alive. */
enum { MAX_WALKS = 9 };

/* Half of what a reader accepts, so that every file opens. */
enum { MAX_DESCRIBED_BYTES = 512 << 20 };

typedef struct attempt {
    dumper *owner;
    pause_meter meter;
    hidden_edges hidden;
    trace trace;
    uint64_t tag_budget;
    hl_error *error;
} attempt;

dumper *dumper_create(const jvm *vm, const recording_options *options, const hub *listeners,
                      hl_error *error) {
    dumper *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fail_memory(error);
        return NULL;
    }
    self->vm = vm;
    self->options = options;
    self->listeners = listeners;
    self->use_follow = options->walk == WALK_FOLLOW;
    self->classes = (class_table){.vm = vm, .ids = &self->ids};
    if (classes_open(&self->classes, error) && hidden_layout_learn(&self->layout, &self->classes, error) &&
        heap_gauge_open(&self->gauge, vm, error) && pipeline_open(&self->pipeline, listeners, error)) {
        return self;
    }
    dumper_free(self);
    return NULL;
}

void dumper_free(dumper *self) {
    if (!self) return;
    pipeline_close(&self->pipeline);
    allocations_free(&self->allocations, self->vm);
    hidden_layout_free(&self->layout);
    classes_free(&self->classes);
    array_free(&self->ids.mirrors);
    free(self);
}

/* Learns the classes, and from them what the next walk must enter. It holds no class for longer than that. */
static bool survey(attempt *current, uint32_t walks_done) {
    class_table *classes = &current->owner->classes;
    class_listing listing;
    bool ok = classes_list(classes, &listing, current->error);
    if (ok && walks_done == 0) classes_forget_unloaded(classes);
    if (ok && walks_done == 1) ok = roots_name_methods(&current->trace.roots, classes, current->error);
    current->hidden.may_walk_again = walks_done < MAX_WALKS;
    ok = ok && hidden_edges_gather(&current->hidden, &listing, current->error);
    classes_release_listing(classes, &listing);
    return ok;
}

static bool walk_once(attempt *current) {
    dumper *self = current->owner;
    walk_visitor visitor = trace_visitor(&current->trace);
    pause_begin(&current->meter);
    self->pipeline.deadline = current->meter.deadline;
    bool ok = walk_heap(self->vm, &self->use_follow, &visitor, current->error);
    pause_end(&current->meter);
    current->trace.only_wanted = true;
    return ok && current->meter.reason == GOING_ON;
}

static bool trace_graph(attempt *current) {
    dumper *self = current->owner;
    for (uint32_t walks = 0;; walks++) {
        if (!survey(current, walks) || !pipeline_drain(&self->pipeline, false) ||
            !backlog_deliver(&current->trace.later, &self->classes, self->listeners, current->error)) {
            return false;
        }
        if (walks > 0 && current->hidden.wanted_count == 0) break;
        if (!walk_once(current)) return false;
    }
    return hidden_edges_deliver(&current->hidden, &current->trace.roots, self->listeners, current->error) &&
           roots_deliver(&current->trace.roots, &self->classes, self->listeners, current->error) &&
           allocations_deliver(&self->allocations, self->vm, &self->ids, self->listeners);
}

static bool check_limits(attempt *current, const heap_usage *heap) {
    dumper *self = current->owner;
    if (!identity_begin_attempt(&self->ids)) {
        return fail(current->error, HL_OVER_LIMIT, "a recording has at most %d dumps; start another",
                    MAX_ATTEMPTS);
    }
    if (self->classes.described_bytes > MAX_DESCRIBED_BYTES) {
        return fail(current->error, HL_OVER_LIMIT,
                    "a recording has room for %s of class descriptions; start another",
                    size_text(MAX_DESCRIBED_BYTES).text);
    }
    self->has_tagged =
        self->has_tagged || tag_budget_suffices(self->vm, &self->use_follow, heap, current->tag_budget,
                                                &current->meter, current->error);
    return self->has_tagged;
}

static bool take(attempt *current, const dump_order *order) {
    dumper *self = current->owner;
    heap_usage heap = heap_gauge_read(&self->gauge, self->vm);
    current->trace.tag_budget = current->tag_budget = tag_budget(self->options, &heap);
    self->pipeline.patience_ns = self->options->max_wait_ns;
    hl_dump begin = {
        self->finished_dumps + 1, unix_ms(), order->label, order->trigger, "tags", heap.used, heap.committed};
    if (!check_limits(current, &heap) || !hub_dump_begin(self->listeners, &begin)) return false;

    if (!jvm_enter_frame(self->vm, current->error)) return false;
    bool ok = trace_graph(current);
    jvm_leave_frame(self->vm);
    bool scans = self->options->scan == SCAN_FULL;
    if (!ok || (scans && !full_scan(&self->classes, &current->trace.roots, heap.used, &current->meter,
                                    self->listeners, current->error)))
        return false;

    hl_dump_end end = {.number = begin.number,
                       .pause_ns = current->meter.total_ns,
                       .pauses = current->meter.count,
                       .scanned = scans};
    return hub_dump_end(self->listeners, &end);
}

/* Sets the error, and says whether a later dump may do better. */
static bool explain(const attempt *current) {
    const recording_options *options = current->owner->options;
    hl_error *why = current->error;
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
    case GAVE_UP_TAG_BUDGET:
        error_set(why, HL_NO_MEMORY, "not enough memory: tags for over %s objects need more than the %s %s",
                  grouped_text(current->tag_budget).text, size_text(current->tag_budget * BYTES_PER_TAG).text,
                  options->max_memory == UNLIMITED ? "that the machine or its cgroup can spare; raise the "
                                                     "limit, or set max-memory to overrule this"
                                                   : "of max-memory; raise it");
        return false;
    case GAVE_UP_EXHAUSTED: error_set(why, HL_NO_MEMORY, "object ids or memory have run out"); return false;
    default:
        /* From JDK 16 a walk first allocates the objects that the compiler had optimised away, which can
         * fail. */
        return why->status == HL_NO_MEMORY;
    }
}

static dump_outcome abandon(attempt *current) {
    dumper *self = current->owner;
    if (!pipeline_drain(&self->pipeline, true)) return DUMP_FATAL;
    bool may_retry = explain(current);
    hl_dump_abandoned event = {self->finished_dumps + 1, unix_ms(), current->meter.total_ns,
                               current->error->message};
    bool ok = classes_publish(&self->classes, self->listeners) && hub_dump_abandoned(self->listeners, &event);
    return ok && may_retry ? DUMP_ABANDONED : DUMP_FATAL;
}

dump_result dumper_dump(dumper *self, const dump_order *order) {
    dump_result result = {.outcome = DUMP_FINISHED};
    attempt current = {.owner = self,
                       .meter = {.allowed_ns = self->options->max_pause_ns, .cancelled = order->cancelled},
                       .hidden = {.layout = &self->layout, .classes = &self->classes},
                       .error = &result.why};
    current.trace = (trace){.classes = &self->classes,
                            .out = &self->pipeline,
                            .meter = &current.meter,
                            .wanted = &current.hidden.wanted};
    if (take(&current, order)) {
        identity_finish_attempt(&self->ids);
        self->finished_dumps++;
    } else {
        result.outcome = abandon(&current);
    }
    result.pause_ns = current.meter.total_ns;
    trace_free(&current.trace);
    hidden_edges_free(&current.hidden);
    return result;
}
