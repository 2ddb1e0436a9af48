#include "agent/engines/walk/walker.h"

#include "agent/jvm/escape_barrier.h"
#include "base/text/quantity.h"

#include <stdio.h>

/* Each further walk uncovers one more level of loaders that only a Class object's fields keep alive. */
enum { MAX_WALKS = 9 };

bool walker_open(walker *self, hl_error *error) {
    knowledge *known = self->known;
    self->use_follow = known->options->walk == WALK_FOLLOW || known->options->values;
    return hidden_layout_learn(&self->layout, &known->classes, error) &&
           pipeline_open(&self->pipeline, known->listeners, error);
}

void walker_close(walker *self) {
    pipeline_close(&self->pipeline);
    hidden_layout_free(&self->layout);
}

static void begin(walker *self, attempt *current) {
    knowledge *known = self->known;
    self->hidden = (hidden_edges){.layout = &self->layout, .classes = &known->classes};
    self->trace = (trace){.classes = &known->classes,
                          .out = &self->pipeline,
                          .meter = &current->meter,
                          .roots = &current->roots,
                          .buffers = &known->buffers,
                          .wanted = &self->hidden.wanted,
                          .tag_budget = current->spare_bytes / BYTES_PER_TAG,
                          .max_array = known->options->values ? (uint32_t)known->options->max_array : 0};
    self->pipeline.patience_ns = known->options->max_wait_ns;
}

typedef bool thread_visitor(knowledge *known, attempt *current, jthread thread, hl_id id);

static bool visit_threads(knowledge *known, attempt *current, thread_visitor *visit) {
    jint count = 0;
    jthread *threads = NULL;
    bool ok = JVMTI_CHECKED(known->vm, current->error, GetAllThreads, &count, &threads);
    for (jint i = 0; i < count; i++) {
        hl_id id = classes_reached_id(&known->classes, threads[i]);
        ok = ok && (id == 0 || visit(known, current, threads[i], id));
        jvm_release(known->vm, threads[i]);
    }
    jvm_deallocate(known->vm, threads);
    return ok;
}

static bool take_stack(knowledge *known, attempt *current, jthread thread, hl_id id) {
    return stacks_take(&current->roots.stacks, &known->classes, thread, id, current->error);
}

static bool deliver_thread(knowledge *known, attempt *current, jthread thread, hl_id id) {
    (void)current;
    return thread_deliver(known->vm, thread, id, known->listeners);
}

/* Learns the classes, and from them what the next walk must enter. It holds no class for longer than that. */
static bool survey(walker *self, attempt *current, uint32_t walks_done) {
    class_table *classes = &self->known->classes;
    class_listing listing;
    bool ok = classes_list(classes, &listing, current->error);
    if (ok && walks_done == 0) classes_forget_unloaded(classes);
    if (ok && walks_done == 1)
        ok = visit_threads(self->known, current, take_stack) &&
             stacks_take_virtual(&current->roots.stacks, classes, current->error) &&
             roots_name_methods(&current->roots, classes, current->error);
    self->hidden.may_walk_again = walks_done < MAX_WALKS;
    ok = ok && hidden_edges_gather(&self->hidden, &listing, current->error);
    classes_release_listing(classes, &listing);
    return ok;
}

static bool walk_once(walker *self, attempt *current) {
    walk_visitor visitor = trace_visitor(&self->trace);
    visitor.materialises = !self->trace.only_wanted && current->frames <= FRAMES_WORTH_THE_BARRIER;
    self->pipeline.deadline = &current->meter.deadline;
    bool ok = self->walk(self->context, current, &visitor);
    self->trace.only_wanted = true;
    return ok;
}

static bool deliver_allocations(knowledge *known) {
    sample_list *samples = &known->allocations.samples;
    sampler_collect(known->vm, samples);
    for (size_t i = 0; i < samples->count; i++) {
        jobject object = JNI(known->vm, NewLocalRef, samples->items[i]->object);
        hl_id id = object ? classes_reached_id(&known->classes, object) : 0;
        jvm_release(known->vm, object);
        if (id != 0 && !allocation_deliver(&known->allocations, samples->items[i], id, known->listeners))
            return false;
    }
    return true;
}

bool walker_trace(walker *self, attempt *current) {
    knowledge *known = self->known;
    begin(self, current);
    for (uint32_t walks = 0;; walks++) {
        if (!survey(self, current, walks) || !pipeline_drain(&self->pipeline, false) ||
            !backlog_deliver(&self->trace.later, &known->classes, known->listeners, current->error)) {
            return false;
        }
        if (walks > 0 && self->hidden.wanted_count == 0) break;
        if (!walk_once(self, current)) return false;
    }
    return hidden_edges_deliver(&self->hidden, &current->roots, known->listeners, current->error) &&
           roots_deliver(&current->roots, known->listeners) &&
           visit_threads(known, current, deliver_thread) && deliver_allocations(known);
}

bool walker_conclude(walker *self, attempt *current, bool is_finished) {
    bool ok = is_finished || pipeline_drain(&self->pipeline, true);
    backlog_free(&self->trace.later);
    hidden_edges_free(&self->hidden);
    if (current->meter.reason == GAVE_UP_TAG_BUDGET) {
        char need[80];
        snprintf(need, sizeof need, "tags for over %s objects",
                 grouped_text(current->spare_bytes / BYTES_PER_TAG).text);
        attempt_lacks_memory(current, self->known->options, need);
    }
    return ok;
}
