#include "cli/watch/judge.h"

#include "cli/asking.h"

#include <inttypes.h>
#include <malloc.h>

/* A leak that began an hour ago is lost among the dumps of a week, so the latest are also judged by
 * themselves. */
enum { LATEST_DUMPS = 16 };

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
    self->recordings++;
    snprintf(self->program, sizeof self->program, "%s", summary_property(facts, "main"));
}

static void note_abandoned(judge *self, const summary *facts) {
    const char *reason = NULL;
    for (size_t i = 0; i < facts->abandoned.count; i++) {
        const hl_dump_abandoned *each = &facts->abandoned.items[i];
        if (each->time_ms <= self->last_abandoned_ms) continue;
        self->last_abandoned_ms = each->time_ms;
        self->abandoned++;
        self->pause_ns += each->pause_ns;
        reason = each->reason;
    }
    if (reason) say("warning: the agent took no dump: %s", reason);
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
        self->last.begin.label = self->last.begin.trigger = self->last.begin.engine = "";
        self->pause_ns += self->last.end.pause_ns;
        self->is_judged = false;
    }
    state->first_of_latest = count > LATEST_DUMPS ? source_number(recording, count - LATEST_DUMPS + 1) : 0;
    self->file_bytes = recording->parser->offset;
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

bool judge_file(judge *self, const invocation *call, const char *path, hl_error *error) {
    reading state = {.of = self};
    query asked = {.question = &leaks_question, .skips_cache = true};
    input file;
    if (input_open(&file, path, READ_OFTEN, &asked.error)) query_open(&asked, &file, read_summary, &state);
    *error = asked.error;
    if (!self->is_judged || error->status != HL_OK) {
        json_decref(self->answer);
        self->answer =
            error->status == HL_OK ? find_verdict(call, &file, state.first_of_latest, error) : NULL;
    }
    self->is_judged = error->status == HL_OK;
    input_close(&file);
    malloc_trim(0);
    self->failures += error->status != HL_OK;
    return error->status == HL_OK;
}

const char *judge_verdict(const judge *self) {
    return self->answer ? text_at(self->answer, "verdict") : "unknown";
}
