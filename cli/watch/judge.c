#include "cli/watch/judge.h"

#include "base/os/clock.h"
#include "cli/asking.h"
#include "control/protocol.h"

#include <inttypes.h>
#include <malloc.h>

/* A leak that began an hour ago is lost among the dumps of a week, so the latest are also judged by
 * themselves. */
enum { LATEST_DUMPS = 16 };

/* Growth has stopped once no dump has come for this many times as long as the last few took. */
enum { SILENT_SPANS = 3, DUMPS_IN_SPAN = 4, LEAST_SILENCE_MS = 5000 };

typedef struct reading {
    judge *of;
    uint32_t first_of_latest; /* a number, or 0 if those are all that there are */
} reading;

static void begin_recording(judge *self, const summary *facts) {
    json_decref(self->answer);
    self->answer = NULL;
    self->last = (dump_summary){0};
    self->start_ms = facts->start_ms;
    self->pid = facts->pid;
    self->last_abandoned_ms = 0;
    self->is_at_limit = false;
    self->recordings++;
    snprintf(self->program, sizeof self->program, "%s", summary_property(facts, "main"));
}

static void note_out_of_memory(judge *self, uint64_t time_ms) {
    if (time_ms > self->out_of_memory_ms) self->out_of_memory_ms = time_ms;
}

static void note_abandoned(judge *self, const summary *facts) {
    const char *reason = NULL;
    for (size_t i = 0; i < facts->abandoned.count; i++) {
        const hl_dump_abandoned *each = &facts->abandoned.items[i];
        if (each->time_ms <= self->last_abandoned_ms) continue;
        self->last_abandoned_ms = each->time_ms;
        self->pause_ns += each->pause_ns;
        reason = each->reason;
        bool tells_of_limit = text_ends_with(reason, ONLY_OOM_FROM_NOW_ON);
        self->is_at_limit |= tells_of_limit;
        self->abandoned += !tells_of_limit;
        if (text_starts_with(reason, OOM_NOT_DUMPED)) note_out_of_memory(self, each->time_ms);
    }
    if (reason) say("warning: the agent took no dump: %s", reason);
}

static uint64_t expiry_of(const judge *self, const source *recording) {
    uint32_t count = source_dump_count(recording);
    if (count < DUMPS_IN_SPAN) return 0;
    const hl_dump *last = &source_dump(recording, count)->begin;
    uint64_t earlier_ms = source_dump(recording, count - DUMPS_IN_SPAN + 1)->begin.time_ms;
    if (strcmp(last->trigger, "growth") != 0 || self->last_abandoned_ms >= last->time_ms ||
        earlier_ms > last->time_ms)
        return 0;
    return last->time_ms + LEAST_SILENCE_MS + SILENT_SPANS * (last->time_ms - earlier_ms);
}

static bool read_summary(query *asked, void *context) {
    reading *state = context;
    judge *self = state->of;
    const source *recording = asked->recording;
    const summary *facts = &recording->summary;
    if (facts->start_ms == 0) return true;
    if (facts->start_ms != self->start_ms || facts->pid != self->pid) begin_recording(self, facts);
    note_abandoned(self, facts);
    uint32_t count = source_dump_count(recording);
    for (uint32_t dump = source_position(recording, (uint64_t)self->last.begin.number + 1); dump <= count;
         dump++) {
        self->dumps += source_number(recording, dump) - self->last.begin.number;
        self->last = *source_dump(recording, dump);
        if (strcmp(self->last.begin.trigger, "oom") == 0) note_out_of_memory(self, self->last.begin.time_ms);
        self->last.begin.label = self->last.begin.trigger = self->last.begin.engine = "";
        self->pause_ns += self->last.end.pause_ns;
        self->is_judged = false;
    }
    state->first_of_latest = count > LATEST_DUMPS ? source_number(recording, count - LATEST_DUMPS + 1) : 0;
    self->file_bytes = recording->parser->offset;
    self->expires_ms = expiry_of(self, recording);
    return true;
}

/* Each dump is asked about once, so the cache would only fill the disk. */
static json_t *ask_leaks(const invocation *call, const input *file, uint32_t first, hl_error *error) {
    query asked = {.question = &leaks_question, .skips_cache = true};
    char from[16];
    snprintf(from, sizeof from, "%" PRIu32, first);
    json_t *answer = give_arguments(&asked, call) && (first == 0 || query_give(&asked, "from", from))
                         ? query_dumps(&asked, file)
                         : NULL;
    *error = asked.error;
    return answer;
}

static bool has_severe_suspect(const json_t *answer) {
    EACH_ROW(each, answer, "suspects") {
        if (strcmp(text_at(each, "severity"), "high") == 0) return true;
    }
    return false;
}

/* Load that rises for a while looks like a leak in a few dumps, so only a severe one there overrules the
 * whole. */
static json_t *find_verdict(const invocation *call, const input *file, uint32_t first_of_latest,
                            hl_error *error) {
    json_t *whole = ask_leaks(call, file, 0, error);
    json_t *latest = whole && first_of_latest != 0 && !has_severe_suspect(whole)
                         ? ask_leaks(call, file, first_of_latest, error)
                         : NULL;
    bool overrules = has_severe_suspect(latest);
    json_decref(overrules ? whole : latest);
    return overrules ? latest : whole;
}

bool judge_file(judge *self, const invocation *call, const input *file, hl_error *error) {
    reading state = {.of = self};
    query asked = {.question = &leaks_question, .skips_cache = true};
    if (error->status == HL_OK && !query_open(&asked, file, read_summary, &state)) *error = asked.error;
    if (!self->is_judged || error->status != HL_OK) {
        json_decref(self->answer);
        self->answer = error->status == HL_OK ? find_verdict(call, file, state.first_of_latest, error) : NULL;
    }
    self->is_judged = error->status == HL_OK;
    malloc_trim(0);
    self->failures += error->status != HL_OK;
    return error->status == HL_OK;
}

bool judge_expire(judge *self) {
    bool rises = strcmp(judge_verdict(self), "leak") == 0 || strcmp(judge_verdict(self), "growing") == 0;
    if (!rises || self->expires_ms == 0 || unix_ms() < self->expires_ms) return false;
    json_decref(self->answer);
    self->answer = json_pack("{sssb}", "verdict", "unknown", "has_stopped_growing", true);
    return true;
}

const char *judge_verdict(const judge *self) {
    return self->answer ? text_at(self->answer, "verdict") : "unknown";
}
