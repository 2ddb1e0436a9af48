/* Dumps back to back while java-fixtures/Turmoil.java runs, checked as they come through a pipe. scripts/soak
 * runs these at full length. */
#include "base/containers/array.h"
#include "base/containers/id_map.h"
#include "base/os/clock.h"
#include "tests/support/jdks.h"

#include <heaplapse/parser.h>

#include <fcntl.h>
#include <unistd.h>

SCRATCH_SUITE(direct_soak);

enum { DIGIT_BITS = 12, DIGITS = 3, LIVE_OBJECTS = 4000, DIGIT_COUNTER_SHIFT = 60 };

typedef struct sighted {
    hl_id id;
    bool is_new;
    bool returned;
} sighted;

typedef struct digit_pointer {
    hl_id from;
    hl_id to;
    int shift;
} digit_pointer;

typedef struct checker {
    const program *jvm;
    uint64_t end_ns;
    bool has_stopped;
    hl_id digit_array;
    id_map digits; /* id -> digit + 1 */
    ARRAY(sighted) objects;
    ARRAY(digit_pointer) pointers;
    id_map serial_of; /* both as of the previous dump */
    id_map id_of;
    uint64_t dumps;
    uint64_t checked;
    uint64_t wrong;
} checker;

static bool is_numbered(const hl_class *type) {
    return type && strcmp(type->name, "Turmoil$Numbered") == 0;
}

static hl_flow note_object(checker *state, const hl_object *event, bool is_new) {
    cr_assert(!is_numbered(event->type) ||
              array_push(&state->objects, (sighted){event->id, is_new, event->returned}));
    return HL_CONTINUE;
}

static hl_flow on_new_obj(void *context, const hl_object *event) {
    return note_object(context, event, true);
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    return note_object(context, event, false);
}

/* The array of digits is known from the first dump, and its elements from the second. */
static hl_flow on_ptr(void *context, const hl_pointer *event) {
    checker *state = context;
    if (event->from == state->digit_array) {
        uint64_t before = id_map_get(&state->digits, event->to);
        state->wrong += state->dumps > 1 && before != event->index + 1;
        cr_assert(id_map_put(&state->digits, event->to, event->index + 1));
    }
    if (!event->field) return HL_CONTINUE;
    if (event->kind == HL_POINTER_STATIC && strcmp(event->holder->name, "Turmoil") == 0 &&
        strcmp(event->field->name, "DIGITS") == 0)
        state->digit_array = event->to;
    if (event->kind != HL_POINTER_FIELD || !is_numbered(event->holder) ||
        strcmp(event->field->name, "payload") == 0)
        return HL_CONTINUE;
    int position = *event->field->name == 'l' ? 0 : *event->field->name == 'm' ? 1 : 2;
    cr_assert(array_push(&state->pointers, (digit_pointer){event->from, event->to, position * DIGIT_BITS}));
    return HL_CONTINUE;
}

static void check_ids(checker *state) {
    id_map spelled = {0};
    for (const digit_pointer *each = state->pointers.items;
         each < state->pointers.items + state->pointers.count; each++) {
        uint64_t digit = (id_map_get(&state->digits, each->to) - 1) << each->shift;
        cr_assert(
            id_map_put(&spelled, each->from,
                       id_map_get(&spelled, each->from) + digit + (UINT64_C(1) << DIGIT_COUNTER_SHIFT)));
    }
    id_map id_of = {0};
    for (const sighted *each = state->objects.items; each < state->objects.items + state->objects.count;
         each++) {
        uint64_t serial = id_map_get(&spelled, each->id);
        uint64_t serial_before = id_map_get(&state->serial_of, each->id);
        hl_id id_before = serial ? id_map_get(&state->id_of, serial) : 0;
        /* One that is being constructed does not spell its number yet. */
        if (serial >> DIGIT_COUNTER_SHIFT != DIGITS) continue;
        state->wrong += id_before != 0 && (id_before != each->id || each->is_new || each->returned);
        state->wrong += serial_before >> DIGIT_COUNTER_SHIFT == DIGITS && serial_before != serial;
        state->checked += id_before != 0;
        cr_assert(id_map_put(&id_of, serial, each->id));
    }
    state->wrong += id_of.count < LIVE_OBJECTS;
    id_map_free(&state->serial_of);
    id_map_free(&state->id_of);
    state->serial_of = spelled;
    state->id_of = id_of;
}

static hl_flow on_dump_end(void *context, const hl_dump_end *event) {
    checker *state = context;
    state->dumps = event->number;
    if (state->dumps > 1) check_ids(state);
    state->objects.count = state->pointers.count = 0;
    if (!state->has_stopped && state->dumps >= 4 && monotonic_ns() >= state->end_ns) {
        state->has_stopped = true;
        program_start(CLI " stop %d", state->jvm->pid);
    }
    return HL_CONTINUE;
}

static hl_flow on_dump_abandoned(void *context, const hl_dump_abandoned *event) {
    checker *state = context;
    cr_expect_str_eq(event->reason, "the recording was stopped");
    state->objects.count = state->pointers.count = 0;
    return HL_CONTINUE;
}

static void soak(const jdk *java, const char *length_variable, const char *options) {
    const char *seconds = getenv(length_variable);
    /* Under Shenandoah, JDK 26 fails VerifyAfterGC even without an agent. */
    bool verifies_after = java->version < 26 || !strstr(java->flags, "Shenandoah");
    program *jvm = start_jvm(
        java,
        text_of(
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+EnableDynamicAgentLoading -XX:+UnlockDiagnosticVMOptions "
            "-XX:+VerifyBeforeGC -XX:%cVerifyAfterGC -XX:+VerifyDuringGC -XX:-G1UseAdaptiveIHOP "
            "-XX:InitiatingHeapOccupancyPercent=0 -XX:+ShenandoahVerify -XX:+ZVerifyRoots "
            "-XX:+ZVerifyObjects "
            "-XX:+ZVerifyMarking -XX:+ZVerifyForwarding -Xmx128m Turmoil",
            verifies_after ? '+' : '-'));
    succeeds(shell("mkfifo a.lapse"));
    int pipe_end = open("a.lapse", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    attach_to(jvm, text_of("--interval 0 --overwrite on %s", options));
    cr_assert(fcntl(pipe_end, F_SETFL, 0) == 0);

    checker state = {.jvm = jvm,
                     .end_ns = monotonic_ns() + (seconds ? strtoull(seconds, NULL, 10) : 2) * SECOND};
    hl_listener listener = {sizeof listener,
                            &state,
                            .new_obj = on_new_obj,
                            .surv_obj = on_surv_obj,
                            .ptr = on_ptr,
                            .dump_end = on_dump_end,
                            .dump_abandoned = on_dump_abandoned};
    hl_parser *parser = hl_parser_create();
    hl_status status = hl_parser_add_listener(parser, &listener);
    char bytes[1 << 16];
    for (ssize_t count = 0; status == HL_OK && (count = read(pipe_end, bytes, sizeof bytes)) > 0;)
        status = hl_parser_feed(parser, bytes, (size_t)count);
    cr_expect(status == HL_OK && hl_parser_finish(parser) == HL_OK, "%s %s", hl_parser_error(parser)->message,
              program_log(jvm));
    cr_expect(state.has_stopped && state.checked > 0 && state.wrong == 0, "%lu wrong", state.wrong);
    cr_expect_str_eq(program_ask(jvm, "faults"), "0");
    cr_expect(!seconds || strcmp(program_ask(jvm, "unloaded"), "0") != 0);
    cr_log_info("JDK %d %s: %lu dumps, %lu survivors checked, %s classes unloaded, %lu KiB resident",
                java->version, java->flags, state.dumps, state.checked, program_ask(jvm, "unloaded"),
                process_status(jvm->pid, "VmRSS:"));
    expect_number(program_finish(jvm), 0);
    cr_expect(!strstr(program_log(jvm), "heaplapse:") && !strstr(program_log(jvm), "Exception"), "%s",
              program_log(jvm));
    close(pipe_end);
    hl_parser_free(parser);
    id_map_free(&state.digits);
    id_map_free(&state.serial_of);
    id_map_free(&state.id_of);
    array_free(&state.objects);
    array_free(&state.pointers);
}

TEST_ON_JDKS(direct_collectors, direct_soak, long_on_each_jdk_and_kind_of_collector) {
    soak(java, "HEAPLAPSE_SOAK_SECONDS", "");
}

TEST_ON_JDKS(direct_matrix, direct_soak, short_on_each_combination) {
    soak(java, "HEAPLAPSE_SHORT_SOAK_SECONDS",
         strstr(java->flags, "UseZGC") ? "--scan full --alloc 64k"
                                       : "--scan full --alloc 64k --addresses on");
}
