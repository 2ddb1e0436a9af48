#include "cli/watch/news.h"

#include "base/os/clock.h"
#include "cli/asking.h"
#include "cli/commands/leaks/leaks_text.h"
#include "cli/view/report_file.h"
#include "cli/watch/hook.h"

/* Past so many, a further suspect is no news, and memory stays bounded. */
enum { MOST_HOLDERS_TOLD = 200 };

news news_of(const invocation *call) {
    return (news){call, "unknown", .holders = json_object()};
}

void news_free(news *self) {
    json_decref(self->holders);
}

static json_t *event_of(const news *self, const judge *state) {
    json_t *event = state->answer ? json_copy(state->answer) : json_object();
    put_text(event, "verdict", judge_verdict(state));
    put_text(event, "previous_verdict", self->verdict);
    put_number(event, "time_ms", unix_ms());
    put_text(event, "file", self->file);
    put_flag(event, "ran_out_of_memory", state->out_of_memory_ms != self->out_of_memory_ms);
    put_number(event, "pid", state->pid);
    return event;
}

static void print_event(const news *self, const json_t *event) {
    if (flag_value(self->call, "json")) {
        char *line = json_text(event, true);
        puts(line);
        free(line);
    } else {
        printf("%s  ", time_text(unix_ms()).text);
        if (flag_at(event, "enough_dumps")) {
            print_headline(event);
        } else {
            print_line(flag_at(event, "has_stopped_growing")
                           ? "unknown: the growth has stopped or slowed, so on-growth takes no dumps"
                           : "unknown: too few dumps so far");
            print_out_of_memory(event);
        }
        if (flag_at(event, "ran_out_of_memory") && !has_member(event, "out_of_memory_dump"))
            print_line("The JVM ran out of memory, and no dump shows that moment.");
        EACH_ROW(each, event, "suspects")
        print_line("  %s: %s", text_at(each, "severity"), text_at(each, "text"));
    }
    fflush(stdout);
}

/* The report may exist from the last change. */
static bool write_report(const news *self, const input *recording, const char *path) {
    invocation replacing = {.command = self->call->command, .operands = (char *[]){(char *)self->file, NULL}};
    require_memory(array_push(&replacing.flags, (given_flag){"overwrite", ""}));
    subject file = {0};
    bool ok = subject_open_recording(&file, recording) && report_write(&replacing, &file, path);
    subject_close(&file);
    array_free(&replacing.flags);
    return ok;
}

/* The calm that follows a restart must not replace the report on what led to it. */
static bool report_on(news *self, const judge *state, const input *file, json_t *event) {
    const char *path = flag_value(self->call, "report");
    bool is_alarming = number_at(event, "row_count") > 0 || has_member(event, "out_of_memory_dump") ||
                       (flag_at(event, "ran_out_of_memory") && flag_at(event, "enough_dumps"));
    bool would_hide_alarm = self->alarming_recording != 0 && self->alarming_recording != state->recordings;
    if (!path || !(is_alarming || (flag_at(event, "enough_dumps") && !would_hide_alarm))) return true;
    if (!write_report(self, file, path)) return false;
    put_text(event, "report", path);
    self->alarming_recording = is_alarming ? state->recordings : 0;
    return true;
}

static bool note_changes(news *self, const judge *state) {
    bool has_new_verdict = strcmp(judge_verdict(state), self->verdict) != 0;
    if (has_new_verdict) json_object_clear(self->holders);
    size_t told = json_object_size(self->holders);
    EACH_ROW(each, state->answer, "suspects") {
        if (json_object_size(self->holders) < MOST_HOLDERS_TOLD)
            put_flag(self->holders, text_at(each, "holder"), true);
    }
    return has_new_verdict || state->out_of_memory_ms != self->out_of_memory_ms ||
           json_object_size(self->holders) > told;
}

void news_tell(news *self, judge *state, const input *file) {
    if (file) path_of_open_file(self->file, file->fd);
    if (!note_changes(self, state)) return;
    json_t *event = event_of(self, state);
    print_event(self, event);
    if (file) state->failures += !report_on(self, state, file, event);
    if (self->call->operands[1]) state->failures += !hook_run(self->call->operands + 1, event);
    snprintf(self->verdict, sizeof self->verdict, "%s", judge_verdict(state));
    self->out_of_memory_ms = state->out_of_memory_ms;
    json_decref(event);
}
