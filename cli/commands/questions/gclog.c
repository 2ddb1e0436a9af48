#include "cli/arguments/command.h"
#include "cli/gclog/gc_output.h"
#include "cli/gclog/log_files.h"
#include "cli/output/output.h"

#include <inttypes.h>

/* Time that goes back this often is more than restarts. */
enum { MOST_UNEXPLAINED_RUNS = 3 };

typedef struct listing {
    const log_files *files;
    time_window window;
    bool prints_events;
    uint64_t event_count;
} listing;

static void list_event(void *context, const gc_event *event) {
    listing *self = context;
    if (!window_holds(self->window, event)) return;
    if (self->event_count++ == 0 && self->prints_events) gc_print_csv_titles();
    if (self->prints_events) gc_print_csv_row(event);
}

static void list_unknown_line(void *context, uint64_t number, const char *text) {
    const listing *self = context;
    if (!self->prints_events) print_line("%s:%" PRIu64 ": %s", self->files->current, number, text);
}

static int say_no_events(const log_files *files, time_window window) {
    const char *name = files->all.count == 1 ? files->current : "the log";
    if (!isnan(window.from) || !isnan(window.to)) {
        say("%s has no GC events between --from and --to", name);
    } else {
        say("%s has no GC events%s start the JVM with '-Xlog:gc*:file=gc.log:time,uptime,level,tags', or on "
            "JDK 8 with "
            "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps",
            name, files->has_seen_start ? ". The JVM may not have collected yet; if it has," : ";");
    }
    return EXIT_FAILED;
}

static int list(log_files *files, time_window window, bool prints_events) {
    listing self = {files, window, prints_events, 0};
    if (!log_files_read(
            files, (gc_listener){.context = &self, .event = list_event, .unknown_line = list_unknown_line}))
        return EXIT_FAILED;
    return self.event_count ? EXIT_DONE : say_no_events(files, window);
}

static int report(const invocation *call, log_files *files, gc_figures *figures) {
    if (!log_files_read(files, gc_figures_listener(figures))) return EXIT_FAILED;
    require_memory(!figures->lacks_memory);
    if (figures->event_count == 0) return say_no_events(files, figures->window);
    if (isnan(figures->from) && (flag_value(call, "from") || flag_value(call, "to"))) {
        say("the log has no times, which --from and --to need");
        return EXIT_FAILED;
    }
    if (figures->gaps)
        say("warning: collections are missing between the files, in %u place%s; the time there is not "
            "counted",
            figures->gaps, plural(figures->gaps));
    if (figures->runs_without_start > MOST_UNEXPLAINED_RUNS)
        say("warning: the log goes back in time %u times; if it mixes several JVMs, give each a file with "
            "-Xlog:gc*:file=gc-%%p.log",
            figures->runs_without_start);
    if (flag_value(call, "json") || figures->wants_chart) {
        print_json(gc_document(figures));
    } else {
        gc_print_text(figures);
    }
    return EXIT_DONE;
}

static bool flag_seconds(const invocation *call, const char *name, double *seconds) {
    const char *text = flag_value(call, name);
    uint64_t ns = 0;
    bool ok = !text || parse_duration(text, &ns);
    if (!ok) usage_error(call, "option '--%s' takes a time such as 90s or 1.5h, not '%s'", name, text);
    *seconds = text ? (double)ns / 1e9 : NAN;
    return ok;
}

static int run(const invocation *call) {
    time_window window;
    if (!flag_seconds(call, "from", &window.from) || !flag_seconds(call, "to", &window.to)) return EXIT_USAGE;
    bool as_csv = flag_value(call, "csv");
    bool lists_unknown = flag_value(call, "unknown");
    if (as_csv + lists_unknown + (flag_value(call, "json") || flag_value(call, "chart")) > 1)
        return usage_error(call, "give only one of --json, --csv and --unknown");
    log_files files = {0};
    gc_figures figures;
    gc_figures_open(&figures, window, flag_value(call, "chart"));
    int status = EXIT_FAILED;
    if (log_files_open(&files, call->operands))
        status = as_csv || lists_unknown ? list(&files, window, as_csv) : report(call, &files, &figures);
    gc_figures_free(&figures);
    log_files_close(&files);
    return status;
}

const command gclog_command = {
    .name = "gclog",
    .operands = "FILE...",
    .operand_count = 1,
    .optional_operands = ANY_OPERANDS,
    .summary = "Work out throughput, pauses and the heap's trend from a GC log",
    .examples = "  heaplapse gclog gc.log*\n"
                "  heaplapse gclog gc.log.gz --from 10m --json\n"
                "  kubectl logs shop | heaplapse gclog - --csv >events.csv\n",
    .flags = (const flag[]){{"from", "TIME",
                             "Leave out what is earlier: uptime, or else time since the log's start"},
                            {"to", "TIME", "Leave out what is later"},
                            {"csv", NULL, "Print every event as CSV"},
                            {"unknown", NULL, "List the lines that are not understood"},
                            FLAG_JSON,
                            {"chart", NULL, "Print JSON that also has the points of a chart"},
                            {0}},
    .run = run};
