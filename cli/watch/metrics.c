#include "cli/watch/metrics.h"

#include "cli/output/output.h"

#include <string.h>

/* Every new label is a new series, which Prometheus keeps for weeks. */
enum { MOST_HOLDERS_LABELLED = 10, MOST_LABEL_BYTES = 200 };

static void put_family(buffer *out, const char *name, const char *help) {
    char lines[400];
    snprintf(lines, sizeof lines, "# HELP heaplapse_%s %s\n# TYPE heaplapse_%s %s\n", name, help, name,
             text_ends_with(name, "_total") ? "counter" : "gauge");
    buffer_put_string(out, lines);
}

/* The label may be null. */
static void put_sample(buffer *out, const char *name, const char *label, const char *text, double value) {
    char part[128];
    snprintf(part, sizeof part, label ? "heaplapse_%s{%s=\"" : "heaplapse_%s", name, label);
    buffer_put_string(out, part);
    for (; label && *text; text++) {
        if (strchr("\\\"\n", *text)) buffer_put_byte(out, '\\');
        buffer_put_byte(out, *text == '\n' ? 'n' : (uint8_t)*text);
    }
    snprintf(part, sizeof part, "%s %.15g\n", label ? "\"}" : "", value);
    buffer_put_string(out, part);
}

static void put_figure(buffer *out, const char *name, const char *help, double value) {
    put_family(out, name, help);
    put_sample(out, name, NULL, NULL, value);
}

static void add_growth(json_t *sums, const char *holder, double bytes) {
    char cut[MOST_LABEL_BYTES];
    buffer label = {0};
    snprintf(cut, sizeof cut, "%s", holder);
    text_put_valid(&label, cut);
    const char *key =
        json_object_get(sums, buffer_string(&label)) || json_object_size(sums) < MOST_HOLDERS_LABELLED
            ? buffer_string(&label)
            : "(other)";
    put_real(sums, key, json_number_value(json_object_get(sums, key)) + bytes);
    buffer_free(&label);
}

/* The answer has the largest growth first. */
static void put_holders(buffer *out, const json_t *answer) {
    json_t *sums = json_object();
    EACH_ROW(each, answer, "holders")
    add_growth(sums, text_at(each, "holder"),
               real_at(each, "grown_bytes") + real_at(each, "native_grown_bytes"));
    put_family(out, "holder_growth_bytes",
               "Growth over the dumps that were judged, in the heap and in buffers, by what holds it.");
    for (void *at = json_object_iter(sums); at; at = json_object_iter_next(sums, at))
        put_sample(out, "holder_growth_bytes", "holder", json_object_iter_key(at),
                   json_number_value(json_object_iter_value(at)));
    json_decref(sums);
}

static void put_verdict(buffer *out, const judge *state) {
    static const char *const verdicts[] = {"leak", "growing", "steady", "unknown"};
    const json_t *answer = state->answer;
    put_family(out, "verdict", "1 for the verdict that holds.");
    for (size_t i = 0; i < COUNT_OF(verdicts); i++)
        put_sample(out, "verdict", "verdict", verdicts[i], strcmp(judge_verdict(state), verdicts[i]) == 0);
    put_figure(out, "leak_suspects", "Holders that are judged to leak.",
               (double)number_at(answer, "row_count"));
    if (!flag_at(answer, "enough_dumps")) return;
    put_figure(out, "growth_bytes", "Growth of the live heap over the dumps that were judged.",
               real_at(answer, "grown_bytes"));
    put_figure(out, "judged_seconds", "The time that those dumps span.",
               real_at(answer, "duration_ms") / 1e3);
    put_holders(out, answer);
    put_family(out, "exhaustion_seconds", "From the last dump until a rising resource runs out at its pace.");
    EACH_ROW(each, answer, "resources") {
        if (has_member(each, "exhausted_in_ms"))
            put_sample(out, "exhaustion_seconds", "resource", text_at(each, "resource"),
                       real_at(each, "exhausted_in_ms") / 1e3);
    }
}

static void put_last_dump(buffer *out, const dump_summary *dump) {
    put_figure(out, "live_bytes", "Reachable bytes in the last dump.", (double)dump->end.counts.bytes);
    put_figure(out, "live_objects", "Reachable objects in the last dump.", (double)dump->end.counts.objects);
    put_figure(out, "last_dump_timestamp_seconds", "When the last dump began.",
               (double)dump->begin.time_ms / 1e3);
    put_figure(out, "last_pause_seconds", "For how long the last dump paused the program.",
               (double)dump->end.pause_ns / 1e9);
    if (dump->resources.heap_max)
        put_figure(out, "heap_max_bytes", "The most that the heap can hold.",
                   (double)dump->resources.heap_max);
}

void metrics_update(metrics_server *server, const judge *state, bool is_recording) {
    buffer out = {0};
    put_verdict(&out, state);
    if (state->last.begin.number != 0) put_last_dump(&out, &state->last);
    put_figure(&out, "recording", "1 while an agent is writing the file, and has not reached a limit.",
               is_recording && !state->is_at_limit);
    put_figure(&out, "file_bytes", "The size of the recording.", (double)state->file_bytes);
    put_figure(&out, "recordings_total", "Recordings met, one for each start of the JVM.",
               (double)state->recordings);
    put_figure(&out, "dumps_total", "Dumps that were finished.", (double)state->dumps);
    if (state->out_of_memory_ms != 0)
        put_figure(&out, "last_out_of_memory_timestamp_seconds", "When memory last ran out.",
                   (double)state->out_of_memory_ms / 1e3);
    put_figure(&out, "abandoned_dumps_total", "Dumps that the agent gave up on.", (double)state->abandoned);
    put_figure(&out, "pause_seconds_total", "Time for which dumps have paused the program.",
               (double)state->pause_ns / 1e9);
    put_figure(&out, "watch_failures_total",
               "Times that the recording could not be read, or a report or command failed.",
               (double)state->failures);
    pthread_mutex_lock(&server->lock);
    buffer_free(&server->text);
    server->text = out;
    pthread_mutex_unlock(&server->lock);
}

static reply answer_scrape(void *context, const request *asked) {
    metrics_server *server = context;
    if (strcmp(asked->path, "metrics") != 0) return reply_not_found("the figures are at /metrics");
    buffer copy = {0};
    pthread_mutex_lock(&server->lock);
    buffer_put(&copy, server->text.bytes, server->text.size);
    pthread_mutex_unlock(&server->lock);
    return reply_with(MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", copy);
}

void metrics_open(metrics_server *server) {
    *server = (metrics_server){{.context = server, .answer = answer_scrape, .is_open = true},
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    metrics_update(server, &(judge){0}, false);
}

bool metrics_listen(metrics_server *server, const char *address, hl_error *error) {
    return http_start(&server->http, address, error);
}

void metrics_close(metrics_server *server) {
    http_stop(&server->http);
    buffer_free(&server->text);
}
