#include "base/os/clock.h"
#include "cli/asking.h"
#include "cli/attach/agent_client.h"
#include "cli/commands/leaks/ignored.h"
#include "cli/output/output_file.h"
#include "cli/watch/lookout.h"
#include "cli/watch/metrics.h"
#include "cli/watch/news.h"
#include "control/options.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define POLL_TIME (200 * MILLISECOND)

typedef struct watch {
    const invocation *call;
    lookout place;
    judge state;
    metrics_server metrics;
    news told;
    char judged_path[PATH_MAX];
    file_start judged_start;
    char complaint[sizeof((hl_error *)0)->message];
} watch;

/* The metrics come first too, since a report and a command take time. */
static void publish(watch *self, const input *judged) {
    metrics_update(&self->metrics, &self->state, self->place.is_being_written);
    news_tell(&self->told, &self->state, judged);
    metrics_update(&self->metrics, &self->state, self->place.is_being_written);
}

static bool is_judged_recording(const watch *self, const input *file) {
    return file->fd >= 0 && memcmp(&file->start, &self->judged_start, sizeof file->start) == 0;
}

/* A JVM can take its last dump, end and be started again between two looks. */
static void judge_last_dumps(watch *self, const char *ending) {
    char path[PATH_MAX];
    input file = {.fd = -1};
    hl_error error = {0};
    if (snprintf(path, sizeof path, "%s%s", self->judged_path, ending) < PATH_MAX &&
        input_open(&file, path, READ_OFTEN, &error) && is_judged_recording(self, &file) &&
        judge_file(&self->state, self->call, &file, &error))
        publish(self, &file);
    input_close(&file);
}

/* False for a file that is no recording at all, unless one was there before. */
static bool take_news(watch *self) {
    const lookout *place = &self->place;
    input file = {.fd = -1};
    hl_error error = {0};
    uint64_t recordings = self->state.recordings;
    if (place->seen.st_size > 0) input_open(&file, place->path, READ_OFTEN, &error);
    if (recordings > 0 && !is_judged_recording(self, &file)) {
        judge_last_dumps(self, "");
        judge_last_dumps(self, BACKUP_ENDING);
    }
    bool is_judged = place->seen.st_size > 0 && judge_file(&self->state, self->call, &file, &error);
    if (error.status != HL_OK && strcmp(error.message, self->complaint) != 0)
        say("%s: %s", place->path, error.message);
    memcpy(self->complaint, error.message, sizeof self->complaint);
    memcpy(self->place.program, self->state.program, sizeof self->place.program);
    if (self->state.recordings != recordings ||
        (recordings > 0 && is_judged && strcmp(place->path, self->judged_path) != 0)) {
        say("watching %s, of JVM %" PRIu64, place->path, self->state.pid);
        memcpy(self->judged_path, place->path, sizeof self->judged_path);
        self->judged_start = file.start;
    }
    publish(self, is_judged ? &file : NULL);
    input_close(&file);
    return error.status == HL_OK || self->state.recordings > 0;
}

static int follow(watch *self) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    const char *address = flag_value(self->call, "metrics");
    hl_error error = {0};
    if (address && !metrics_listen(&self->metrics, address, &error)) return say_failure(&error);
    if (address) say("serving %smetrics", self->metrics.http.url);
    struct timespec rest = timespec_of(POLL_TIME);
    bool is_waiting = false;
    do {
        if (lookout_has_news(&self->place) && !take_news(self)) return EXIT_FAILED;
        if (self->place.is_being_written && judge_expire(&self->state)) publish(self, NULL);
        if (!self->place.is_being_written && !is_waiting)
            say("no JVM is recording to %s; waiting for one",
                *self->place.path ? self->place.path : self->place.folder);
        is_waiting = !self->place.is_being_written;
    } while (sigtimedwait(&stops, NULL, &rest) < 0);
    return EXIT_DONE;
}

static int find_file(const invocation *call, lookout *place) {
    const char *operand = call->operands[0];
    if (!parse_count(operand, &(uint64_t){0}) || access(operand, F_OK) == 0) {
        lookout_open(place, operand);
        return EXIT_DONE;
    }
    target process;
    int status = open_process(call, operand, &process);
    if (status != EXIT_DONE) return status;
    buffer state = {0};
    buffer path = {0};
    status = agent_find_file(&process, &state, &path);
    lookout_open(place, buffer_string(&path));
    buffer_free(&state);
    buffer_free(&path);
    target_close(&process);
    return status;
}

static int run_watch(const invocation *call) {
    const char *address = flag_value(call, "metrics");
    const char *report = flag_value(call, "report");
    query trial = {.question = &leaks_question};
    if (address && !net_address_parse(&(net_address){0}, address))
        return usage_error(call, "option '--metrics' takes [HOST:]PORT, not '%s'", address);
    if (call->operands[1] && text_ends_with(call->operands[1], ".lapse"))
        return usage_error(call, "watch takes one recording; what follows it is a command to run");
    if (!give_arguments(&trial, call)) return say_outcome(call, NULL, &trial.error);
    if (report && !may_write(call, report)) return EXIT_FAILED;
    watch self = {.call = call, .told = news_of(call)};
    metrics_open(&self.metrics);
    int status = find_file(call, &self.place);
    if (status == EXIT_DONE) status = follow(&self);
    metrics_close(&self.metrics);
    news_free(&self.told);
    json_decref(self.state.answer);
    return status;
}

static int run(const invocation *call) {
    return run_with_ignored(call, NULL, run_watch);
}

const command watch_command = {
    .name = "watch",
    .operands = "FILE|FOLDER|PID [-- COMMAND...]",
    .operand_count = 1,
    .optional_operands = ANY_OPERANDS,
    .summary = "Judge each new dump, and say when the verdict changes",
    .examples = "  heaplapse watch 4242\n"
                "  heaplapse watch /var/lib/app/heap.lapse --metrics 9464\n"
                "  heaplapse watch app.lapse --report leak.html -- ./notify.sh\n",
    .flags =
        (const flag[]){
            {"metrics", "[HOST:]PORT", "Serve /metrics for Prometheus; loopback unless a host is named"},
            {"report", "FILE.html", "Write a report at each change"},
            FLAG_OVERWRITE,
            {"ignore", "PATTERN", "Accept the growth of such a field or class; may be repeated"},
            FLAG_IGNORE_FILE,
            {"min-bytes", "SIZE", "Leave out what grew by less"},
            FLAG_MEMORY,
            {"json", NULL, "Print each change as a line of JSON, as COMMAND gets it on its standard input"},
            {0}},
    .run = run};
