#include "analysis/verify/verify.h"

#include "format/events/hub.h"

#include <inttypes.h>
#include <string.h>

static hl_flow object_fault(verifier *checker, hl_id id, const char *what) {
    if (checker->ever.failed || checker->current.failed || checker->buffers.failed) {
        error_set(&checker->fault, HL_NO_MEMORY,
                  "the ids need more memory than there is, or than the limit of %d GiB", ID_SET_MAX_GIB);
    }
    error_set(&checker->fault, HL_DAMAGED, "in dump %" PRIu32 ", object %" PRIu64 " %s", checker->number, id,
              what);
    return HL_STOP;
}

static hl_flow totals_fault(verifier *checker) {
    error_set(&checker->fault, HL_DAMAGED, "the totals of dump %" PRIu32 " disagree with its events",
              checker->number);
    return HL_STOP;
}

static hl_flow calls_fault(verifier *checker) {
    error_set(&checker->fault, HL_DAMAGED,
              "the call frames of dump %" PRIu32 " do not sum to their classes' counts", checker->number);
    return HL_STOP;
}

static hl_flow on_class_def(void *context, const hl_class *event) {
    verifier *checker = context;
    checker->events++;
    return flow_of(event->number <= checker->census.rows.count || census_add_class(&checker->census) ||
                   fail_memory(&checker->fault));
}

static hl_flow on_dump_begin(void *context, const hl_dump *event) {
    ((verifier *)context)->number = event->number;
    return HL_CONTINUE;
}

static hl_flow on_birth(void *context, const hl_birth *event) {
    verifier *checker = context;
    return event->dump > 0 && event->dump < checker->number
               ? HL_CONTINUE
               : object_fault(checker, event->object, "is born in no earlier dump");
}

/* It adds the page if need be. Null if memory is short. */
static uint64_t *find_word(verifier *checker, hl_id id) {
    uint64_t key = id / ID_SET_PAGE_IDS + 1;
    uint64_t *word = id_set_word(&checker->current, id, true);
    size_t position = checker->current.recent_position;
    checker->current.failed |=
        word && position == checker->page_keys.count && !array_push(&checker->page_keys, key);
    checker->page_hints[key % KNOWN_PAGES] = (uint32_t)position;
    return checker->current.failed ? NULL : word;
}

/* Pointers jump about, and a hint costs far less than the set's own hash table. */
static inline uint64_t *current_word(verifier *checker, hl_id id) {
    uint64_t key = id / ID_SET_PAGE_IDS + 1;
    uint32_t hint = checker->page_hints[key % KNOWN_PAGES];
    if (hint >= checker->page_keys.count || checker->page_keys.items[hint] != key)
        return find_word(checker, id);
    return &checker->current.pages.items[hint].words[id % ID_SET_PAGE_IDS / 64];
}

/* At the page's last word. Most pages of a sorted dump are full by then, and need never be read again. */
static void note_if_full(verifier *checker, hl_id id, const uint64_t *last_word) {
    uint64_t key = id / ID_SET_PAGE_IDS + 1;
    uint64_t all = UINT64_MAX;
    for (size_t back = 0; back < ID_SET_PAGE_IDS / 64; back++) all &= *(last_word - back);
    if (all == UINT64_MAX && key <= UINT32_MAX) checker->full_pages[key % KNOWN_PAGES] = (uint32_t)key;
}

static inline bool is_announced(verifier *checker, hl_id id) {
    uint64_t key = id / ID_SET_PAGE_IDS + 1;
    if (checker->full_pages[key % KNOWN_PAGES] == key) return true;
    const uint64_t *word = current_word(checker, id);
    return word && *word >> id % 64 & 1;
}

static inline hl_flow announce(verifier *checker, const hl_object *event, bool is_new) {
    uint64_t *word = current_word(checker, event->id);
    uint64_t bit = UINT64_C(1) << event->id % 64;
    if (!word || *word & bit || checker->ever.failed)
        return object_fault(checker, event->id, "appears twice");
    if (checker->census_is_closed) return totals_fault(checker);
    *word |= bit;
    if (event->id % ID_SET_PAGE_IDS == ID_SET_PAGE_IDS - 1) note_if_full(checker, event->id, word);
    census_count(&checker->census, event, is_new);
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    verifier *checker = context;
    if (!id_set_add(&checker->ever, event->id))
        return object_fault(checker, event->id, "is new a second time");
    return announce(checker, event, true);
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    verifier *checker = context;
    bool was_in_previous = id_set_has(&checker->previous, event->id);
    /* One that returns may have been new only in a dump that was dropped. */
    bool has_gaps = checker->number > checker->dumps + 1;
    if (!was_in_previous && id_set_add(&checker->ever, event->id) && !has_gaps) {
        return object_fault(checker, event->id, "survives but was never new");
    }
    if (was_in_previous == event->returned) {
        return object_fault(checker, event->id, "is wrong about having been in the previous dump");
    }
    return announce(checker, event, false);
}

static inline hl_flow require_announced(verifier *checker, hl_id id) {
    if (is_announced(checker, id)) return HL_CONTINUE;
    return object_fault(checker, id, "is mentioned before its new_obj or surv_obj");
}

static hl_flow on_ptr(void *context, const hl_pointer *event) {
    verifier *checker = context;
    checker->sums.pointers++;
    return require_announced(checker, event->from) == HL_STOP ? HL_STOP
                                                              : require_announced(checker, event->to);
}

static hl_flow on_root(void *context, const hl_root *event) {
    verifier *checker = context;
    checker->sums.roots++;
    if (event->thread != 0 && require_announced(checker, event->thread) == HL_STOP) return HL_STOP;
    return require_announced(checker, event->object);
}

static hl_flow on_thread(void *context, const hl_thread *event) {
    verifier *checker = context;
    checker->events++;
    return require_announced(checker, event->object);
}

static hl_flow on_stack(void *context, const hl_stack *event) {
    verifier *checker = context;
    checker->events++;
    return require_announced(checker, event->thread);
}

static hl_flow on_allocation(void *context, const hl_allocation *event) {
    verifier *checker = context;
    checker->events++;
    return require_announced(checker, event->object);
}

static hl_flow on_value(void *context, const hl_value *event) {
    verifier *checker = context;
    checker->events++;
    return require_announced(checker, event->object);
}

static hl_flow on_array(void *context, const hl_array *event) {
    return on_value(context, &(hl_value){.object = event->object});
}

static hl_flow on_addresses(void *context, const hl_addresses *event) {
    verifier *checker = context;
    checker->events++;
    hl_flow flow = HL_CONTINUE;
    for (size_t i = 0; flow == HL_CONTINUE && i < event->count; i++)
        flow = require_announced(checker, event->items[i].object);
    return flow;
}

static hl_flow on_native_buffer(void *context, const hl_native_buffer *event) {
    verifier *checker = context;
    checker->events++;
    if (!id_set_add(&checker->buffers, event->object))
        return object_fault(checker, event->object, "is a native buffer twice");
    return require_announced(checker, event->object);
}

static hl_flow on_resources(void *context, const hl_resources *event) {
    (void)event;
    ((verifier *)context)->events++;
    return HL_CONTINUE;
}

static hl_flow on_unreached(void *context, const hl_unreached *event) {
    verifier *checker = context;
    checker->events++;
    checker->sums.unreached_objects += event->objects;
    checker->sums.unreached_bytes += event->bytes;
    return HL_CONTINUE;
}

static void close_census(verifier *checker) {
    if (!checker->census_is_closed) checker->sums.counts = census_close(&checker->census);
    checker->census_is_closed = true;
}

static bool counts_match(const hl_counts *a, const hl_counts *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static hl_flow on_class_total(void *context, const hl_class_total *event) {
    verifier *checker = context;
    close_census(checker);
    checker->class_totals++;
    const census_row *row = &checker->census.rows.items[event->type->number - 1];
    return counts_match(&event->counts, &row->counts) ? HL_CONTINUE : totals_fault(checker);
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    verifier *checker = context;
    if (checker->calls_due.count != 0) return calls_fault(checker);
    close_census(checker);
    const hl_dump_end *sums = &checker->sums;
    if (!counts_match(&event->counts, &sums->counts) || event->pointers != sums->pointers ||
        event->roots != sums->roots || event->unreached_objects != sums->unreached_objects ||
        event->unreached_bytes != sums->unreached_bytes ||
        checker->class_totals != checker->census.active.count) {
        return totals_fault(checker);
    }
    checker->events += sums->counts.objects + sums->pointers + sums->roots + checker->class_totals;
    checker->dumps++;

    id_set_free(&checker->previous);
    checker->previous = checker->current;
    checker->current = (id_set){0};
    id_set_free(&checker->buffers);
    census_next_dump(&checker->census, true);
    checker->census_is_closed = false;
    checker->page_keys.count = 0;
    memset(checker->full_pages, 0, sizeof checker->full_pages);
    checker->class_totals = 0;
    checker->sums = (hl_dump_end){0};
    return HL_CONTINUE;
}

static hl_flow on_method_def(void *context, const hl_method *event) {
    (void)event;
    ((verifier *)context)->events++;
    return HL_CONTINUE;
}

static hl_flow on_class_calls(void *context, const hl_class_calls *event) {
    verifier *checker = context;
    checker->events++;
    if (checker->calls_due.count != 0) return calls_fault(checker);
    checker->calls_due = *event;
    return HL_CONTINUE;
}

static hl_flow on_call(void *context, const hl_call *event) {
    verifier *checker = context;
    hl_class_calls *due = &checker->calls_due;
    checker->events++;
    if (event->count > due->count || event->caller.type != due->caller_type ||
        event->callee.type != due->type || event->callee.method->owner != due->owner ||
        (due->caller_type && event->caller.method->owner != due->caller_owner))
        return calls_fault(checker);
    due->count -= event->count;
    return HL_CONTINUE;
}

hl_listener verifier_listener(verifier *checker) {
    return (hl_listener){.struct_size = sizeof(hl_listener),
                         .context = checker,
                         .class_def = on_class_def,
                         .dump_begin = on_dump_begin,
                         .birth = on_birth,
                         .method_def = on_method_def,
                         .new_obj = on_new_obj,
                         .surv_obj = on_surv_obj,
                         .ptr = on_ptr,
                         .root = on_root,
                         .thread = on_thread,
                         .stack = on_stack,
                         .allocation = on_allocation,
                         .addresses = on_addresses,
                         .value = on_value,
                         .array = on_array,
                         .class_calls = on_class_calls,
                         .call = on_call,
                         .unreached = on_unreached,
                         .native_buffer = on_native_buffer,
                         .resources = on_resources,
                         .class_total = on_class_total,
                         .dump_end = on_dump_end};
}

void verifier_free(verifier *checker) {
    id_set_free(&checker->ever);
    id_set_free(&checker->previous);
    id_set_free(&checker->current);
    id_set_free(&checker->buffers);
    array_free(&checker->page_keys);
    census_free(&checker->census);
}
