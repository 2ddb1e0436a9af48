#include "agent/engines/selection.h"

#include "agent/engines/direct/direct_engine.h"
#include "agent/engines/tags/tag_engine.h"
#include "agent/jvm/escape_barrier.h"
#include "agent/jvm/log.h"
#include "control/protocol.h"

#include <stdio.h>

/* A walk with tags takes about a microsecond an object. */
enum { NS_PER_TAGGED_OBJECT = 1000, MOST_OBJECTS_FOR_TAGS = 500000 };
enum { SMALLEST_OBJECT_BYTES = 16, USUAL_OBJECT_BYTES = 40 };

static void choose(engine_selection *selected, const engine_kind *kind, const char *reason) {
    selected->status.kind = kind;
    snprintf(selected->status.reason, sizeof selected->status.reason, "%s", reason);
    selected->may_change = false;
}

static void fall_back_on_tags(engine_selection *selected, const jvm *vm, direct_verdict verdict) {
    enum { JDK_8 = 8 };
    int version = jvm_major_version(vm->ti);
    choose(selected, &tag_engine_kind, "");
    snprintf(selected->status.reason, sizeof selected->status.reason,
             "the direct engine cannot run in this JDK %d: %s", version < JDK_8 ? JDK_8 : version,
             direct_refusal(verdict));
}

static int start_code(engine_selection *selected, const jvm *vm, direct_verdict verdict, hl_error *error) {
    if (verdict == DIRECT_FITS) return START_OK;
    if (selected->options->engine == ENGINE_AUTO && !selected->options->addresses) {
        fall_back_on_tags(selected, vm, verdict);
        return START_OK;
    }
    fail_direct(error, verdict);
    return START_ENGINE_REFUSED + (int)verdict;
}

int selection_make(engine_selection *selected, const recording_options *options, const jvm *vm,
                   hl_error *error) {
    selected->options = options;
    if (options->engine != ENGINE_AUTO) {
        choose(selected, options->engine == ENGINE_TAGS ? &tag_engine_kind : &direct_engine_kind,
               "it was asked for");
    } else if (options->addresses) {
        choose(selected, &direct_engine_kind, "addresses need it");
    } else if (direct_has_left_ids()) {
        choose(selected, &direct_engine_kind, "an earlier recording has left its ids in this JVM's headers");
    } else {
        choose(selected, &tag_engine_kind, "the heap is small enough for tags to pause it briefly");
        selected->may_change = true;
    }
    return options->engine == ENGINE_TAGS ? START_OK
                                          : start_code(selected, vm, direct_judge(vm, options), error);
}

/* Why tags would pause too long, or null. A lack of time or of heap may pass, so it settles nothing. */
static const char *find_reason_to_change(engine_selection *selected, const jvm *vm, jthread thread,
                                         heap_usage heap, uint64_t frames, pause_meter *meter) {
    if (heap.used / SMALLEST_OBJECT_BYTES <= MOST_OBJECTS_FOR_TAGS && frames <= MANY_FRAMES) return NULL;
    direct_verdict verdict =
        selected->setup ? DIRECT_FITS : direct_prove(&selected->setup, vm, thread, meter);
    if (verdict != DIRECT_FITS) {
        fall_back_on_tags(selected, vm, verdict);
        selected->may_change = verdict == DIRECT_NO_TIME || verdict == DIRECT_NO_ROOM;
        return NULL;
    }
    if (frames > MANY_FRAMES) return "the stacks are so deep that tags would pause the program for long";
    bool is_large = false;
    return direct_weigh_heap(selected->setup, vm, meter, MOST_OBJECTS_FOR_TAGS, &is_large, &(hl_error){0}) &&
                   is_large
               ? "the heap is so large that tags would pause the program for over half a second"
               : NULL;
}

static void expect_pause(engine_selection *selected, heap_usage heap) {
    uint64_t objects = heap.used / USUAL_OBJECT_BYTES;
    bool is_long =
        selected->status.kind == &tag_engine_kind && !selected->may_change && objects > MOST_OBJECTS_FOR_TAGS;
    selected->status.expected_pause_ns = is_long ? objects * NS_PER_TAGGED_OBJECT : 0;
}

int selection_confirm(engine_selection *selected, const jvm *vm, jthread thread, pause_meter *meter,
                      hl_error *error) {
    heap_gauge gauge = {0};
    if (!heap_gauge_open(&gauge, vm, error)) return START_JVM_UNSUITABLE;
    heap_usage heap = heap_gauge_read(&gauge, vm);
    int code = START_OK;
    if (selected->may_change) {
        const char *reason =
            find_reason_to_change(selected, vm, thread, heap, count_frames(vm, MANY_FRAMES), meter);
        if (reason) choose(selected, &direct_engine_kind, reason);
    } else if (selected->status.kind == &direct_engine_kind) {
        code = start_code(selected, vm, direct_prove(&selected->setup, vm, thread, meter), error);
    }
    expect_pause(selected, heap);
    if (selected->status.kind == &tag_engine_kind && vm_flag_is_on(*vm->ti, "UseZGC"))
        log_line(
            "generational ZGC frees a tagged object only in an old collection; leave the heap some headroom");
    return code;
}

void selection_free(engine_selection *selected) {
    free(selected->setup);
}

engine *selection_create(const engine_selection *selected, knowledge *known, hl_error *error) {
    return selected->status.kind == &tag_engine_kind
               ? tag_engine_create(known, error)
               : direct_engine_create(known, selected->setup, NULL, error);
}

static void hand_over(engine_selection *selected, knowledge *known, engine **way, attempt *current,
                      const char *reason) {
    engine *next = direct_engine_create(known, selected->setup, current, current->error);
    if (next) {
        (*way)->release(*way);
        *way = next;
        choose(selected, &direct_engine_kind, reason);
    } else if (current->error->status == HL_UNSUPPORTED) {
        fall_back_on_tags(selected, known->vm, DIRECT_UNKNOWN_LAYOUT);
        *current->error = (hl_error){0};
    }
}

bool selection_review(engine_selection *selected, knowledge *known, engine **way, attempt *current) {
    if (!selected->may_change) return true;
    const jvm *vm = known->vm;
    if (!jvm_enter_frame(vm, current->error)) return false;
    jthread thread = NULL;
    const char *reason =
        JVMTI_CHECKED(vm, current->error, GetCurrentThread, &thread)
            ? find_reason_to_change(selected, vm, thread, current->heap, current->frames, &current->meter)
            : NULL;
    jvm_leave_frame(vm);
    if (reason) hand_over(selected, known, way, current, reason);
    if (!selected->may_change && selected->status.kind == &tag_engine_kind)
        log_line("staying with tags, because %s", selected->status.reason);
    return current->error->status == HL_OK && current->meter.reason == GOING_ON;
}

void engine_status_put(buffer *reply, const engine_status *status) {
    const engine_kind *kind = status->kind;
    packet_put(reply, "engine", kind->name);
    packet_put(reply, "engine_reason", status->reason);
    if (status->expected_pause_ns != 0)
        packet_put_number(reply, "expected_pause_ns", status->expected_pause_ns);
    for (size_t i = 0; i < MAX_ENGINE_FIGURES && kind->figure_names[i]; i++)
        packet_put_number(reply, kind->figure_names[i], status->figures.values[i]);
}
