#include "agent/calls/counting/call_report.h"

#include "agent/calls/names.h"

enum { CLASS_KEYS = 4, ALL_KEYS = 7 };

static uint64_t owner_of(const call_side *side) {
    return side->method ? names_facts(side->method)->owner : 0;
}

static inline uint64_t key_of(const tally_row *row, size_t key) {
    switch (key) {
    case 0: return row->caller.type;
    case 1: return row->callee.type;
    case 2: return owner_of(&row->caller);
    case 3: return owner_of(&row->callee);
    case 4: return (uint64_t)row->caller.method << 32 | (uint64_t)row->callee.method << 1 | row->constructs;
    case 5: return row->caller.object;
    default: return row->callee.object;
    }
}

static int compare(const tally_row *first, const tally_row *second, size_t key_count) {
    for (size_t key = 0; key < key_count; key++) {
        if (key_of(first, key) != key_of(second, key))
            return key_of(first, key) < key_of(second, key) ? -1 : 1;
    }
    return 0;
}

static int by_classes_first(const void *first, const void *second) {
    return compare(first, second, ALL_KEYS);
}

static bool describe(hl_call_side *described, const call_side *side, const hub *listeners) {
    *described = (hl_call_side){.object = side->object};
    if (side->method == 0) return true;
    described->type = names_publish_class(side->type, listeners);
    described->method = described->type ? names_publish_method(side->method, listeners) : NULL;
    return described->method != NULL;
}

/* The sum of the rows that agree with the first in so many keys. Returns the next. */
static const tally_row *add_up(const tally_row *first, const tally_row *end, size_t key_count,
                               uint64_t *sum) {
    const tally_row *row = first;
    for (*sum = 0; row < end && compare(first, row, key_count) == 0; row++) *sum += row->count;
    return row;
}

static bool deliver_calls(const tally_row *row, const tally_row *end, const hub *listeners) {
    for (const tally_row *group_end = row; row < end;) {
        hl_call call = {.constructs = row->constructs};
        if (!describe(&call.caller, &row->caller, listeners) ||
            !describe(&call.callee, &row->callee, listeners) || !call.callee.method)
            return false;
        if (row == group_end) {
            hl_class_calls total = {call.caller.type, call.caller.method ? call.caller.method->owner : NULL,
                                    call.callee.type, call.callee.method->owner, 0};
            group_end = add_up(row, end, CLASS_KEYS, &total.count);
            if (!hub_class_calls(listeners, &total)) return false;
        }
        row = add_up(row, end, ALL_KEYS, &call.count);
        if (!hub_call(listeners, &call)) return false;
    }
    return true;
}

static char *name_of_thread(const jvm *vm, jfieldID thread_id, uint64_t id, const jthread *threads,
                            jint count) {
    jvmtiThreadInfo info = {0};
    for (jint i = 0; i < count && !info.name; i++) {
        if ((uint64_t)JNI(vm, GetLongField, threads[i], thread_id) == id)
            JVMTI(vm, GetThreadInfo, threads[i], &info);
    }
    jvm_release(vm, info.thread_group);
    jvm_release(vm, info.context_class_loader);
    return info.name;
}

static bool deliver_stacks(const call_cut *cut, const jvm *vm, jfieldID thread_id, const hub *listeners) {
    enum { MOST_NAMED = 1000 };
    jint count = 0;
    jthread *threads = NULL;
    if (cut->active.count == 0 || !jvm_enter_frame(vm, &(hl_error){0})) return true;
    JVMTI(vm, GetAllThreads, &count, &threads);
    bool ok = true;
    char *name = NULL;
    for (size_t i = 0, named = 0; ok && i < cut->active.count; i++) {
        const active_call *each = &cut->active.items[i];
        if (each->depth == 0) {
            jvm_deallocate(vm, name);
            name = named++ < MOST_NAMED ? name_of_thread(vm, thread_id, each->thread, threads, count) : NULL;
        }
        hl_active_call event = {
            .thread = each->thread, .thread_name = name ? name : "", .depth = each->depth};
        ok = describe(&event.frame, &each->side, listeners) && hub_active_call(listeners, &event);
    }
    jvm_deallocate(vm, name);
    jvm_deallocate(vm, threads);
    jvm_leave_frame(vm);
    return ok;
}

bool call_report_deliver(call_report *self, const jvm *vm, jfieldID thread_id, const hub *listeners) {
    tally_row *rows = self->cut.rows.items;
    if (rows) qsort(rows, self->cut.rows.count, sizeof *rows, by_classes_first);
    bool ok = names_publish_skipped(listeners) &&
              (!rows || deliver_calls(rows, rows + self->cut.rows.count, listeners));
    for (size_t i = 0; ok && i < self->collected.count; i++) {
        hl_destruction event = {self->collected.items[i].object,
                                names_publish_class(self->collected.items[i].type, listeners)};
        ok = event.type && hub_destruction(listeners, &event);
    }
    return ok && deliver_stacks(&self->cut, vm, thread_id, listeners);
}

void call_report_free(call_report *self) {
    array_free(&self->cut.rows);
    array_free(&self->cut.active);
    array_free(&self->collected);
    *self = (call_report){0};
}
