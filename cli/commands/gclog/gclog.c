#include "query/questions/gclog.h"
#include "cli/asking.h"
#include "cli/commands/gclog/gc_output.h"

#include <inttypes.h>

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

static void list_unknown_line(void *context, const gc_line *line) {
    const listing *self = context;
    if (!self->prints_events)
        print_line("%s:%" PRIu64 ": %s", self->files->current, line->number, line->text);
}

static int list(const invocation *call, bool prints_events) {
    query asked = terminal_query(&gclog_question);
    log_files files = {0};
    bool ok = give_arguments(&asked, call) && log_files_open(&files, call->operands, &asked.error);
    listing self = {&files, gclog_window(&asked), prints_events, 0};
    gc_listener listener = {.context = &self, .event = list_event, .unknown_line = list_unknown_line};
    if (ok && log_files_read(&files, listener, &asked.error) && self.event_count == 0)
        gclog_fail_empty(&asked, &files);
    log_files_close(&files);
    return say_outcome(call, NULL, &asked.error);
}

static int run(const invocation *call) {
    bool as_csv = flag_value(call, "csv");
    bool lists_unknown = flag_value(call, "unknown");
    if (as_csv + lists_unknown + (flag_value(call, "json") || flag_value(call, "chart")) > 1)
        return usage_error(call, "give only one of --json, --csv and --unknown");
    return as_csv || lists_unknown ? list(call, as_csv) : ask_question(call);
}

command gclog_command = {.question = &gclog_question,
                         .examples = "  heaplapse gclog gc.log*\n"
                                     "  heaplapse gclog gc.log.gz --from 10m --json\n"
                                     "  kubectl logs shop | heaplapse gclog - --csv >events.csv\n",
                         .flags = (const flag[]){{"csv", NULL, "Print every event as CSV"},
                                                 {"unknown", NULL, "List the lines that are not understood"},
                                                 FLAG_JSON,
                                                 {0}},
                         .print = gc_print_text,
                         .run = run};
