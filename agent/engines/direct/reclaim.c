#include "agent/engines/direct/reclaim.h"

typedef struct roll_call {
    const direct_permit *permit;
    pause_meter *meter;
    id_set present;
} roll_call;

static jint JNICALL note_ticket(jlong class_tag, jlong size, jlong *tag, jint length, void *context) {
    (void)class_tag, (void)size, (void)length;
    roll_call *call = context;
    uint32_t ticket = ledger_ticket_of(call->permit->book, &call->permit->layout.spot, reported_object(tag));
    if (ticket != 0) id_set_add(&call->present, ticket);
    return pause_may_go_on(call->meter) ? 0 : JVMTI_VISIT_ABORT;
}

bool reclaim(const direct_permit *permit, const jvm *vm, reclaimed what, attempt *current) {
    roll_call call = {.permit = permit, .meter = &current->meter};
    jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = note_ticket};
    pause_begin(call.meter);
    bool ok = JVMTI_CHECKED(vm, current->error, IterateThroughHeap, 0, NULL, &callbacks, &call);
    pause_end(call.meter);
    /* Claims first, so that none is left with a free ticket. */
    ok = ok && call.meter->reason == GOING_ON &&
         ((!call.present.failed && claims_keep(&permit->book->claims, &call.present) &&
           (what == CLAIMS_ONLY || tickets_keep(&permit->book->tickets, &call.present))) ||
          fail_memory(current->error));
    id_set_free(&call.present);
    return ok;
}
