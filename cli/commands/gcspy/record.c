#include "base/text/text.h"
#include "cli/commands/gcspy/following.h"
#include "cli/output/output.h"
#include "cli/output/output_file.h"
#include "gcspy/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef struct trace_file {
    const char *path;
    bool overwrite;
    gzFile out; /* made only once a server has answered */
    buffer pending;
    uint64_t events;
    bool has_failed;
} trace_file;

/* Flushed, so that a killed recorder leaves every event so far. */
static bool store(trace_file *trace) {
    require_memory(!trace->pending.failed);
    trace->has_failed = gzfwrite(trace->pending.bytes, trace->pending.size, 1, trace->out) != 1 ||
                        gzflush(trace->out, Z_SYNC_FLUSH) != Z_OK;
    trace->pending.size = 0;
    if (trace->has_failed) say("cannot write %s: %s", trace->path, strerror(errno));
    return !trace->has_failed;
}

static bool on_boot(void *context, gcspy_model *model) {
    trace_file *trace = context;
    int fd = open(trace->path, O_WRONLY | O_CREAT | O_CLOEXEC | (trace->overwrite ? O_TRUNC : O_EXCL), 0600);
    if (fd < 0) {
        say("cannot create %s: %s%s", trace->path, strerror(errno),
            errno == EEXIST ? "; give --overwrite to replace it" : "");
        trace->has_failed = true;
        return false;
    }
    trace->out = gzdopen(fd, text_ends_with(trace->path, ".gz") ? "w" : "wT");
    require_memory(trace->out);
    trace_put_start(&trace->pending, model);
    return store(trace);
}

static bool on_event(void *context, gcspy_model *model, const gcspy_event *event) {
    trace_file *trace = context;
    trace_put_event(&trace->pending, model, event);
    trace->events++;
    return store(trace);
}

static int run(const invocation *call) {
    trace_file trace = {.path = flag_value(call, "output"), .overwrite = flag_value(call, "overwrite")};
    if (!trace.path) return usage_error(call, "gcspy record needs -o FILE");
    if (text_ends_with(trace.path, ".zip"))
        return usage_error(call, "to compress a trace, end its name with .gz");
    int status =
        follow_server(call, &(update_reader){.context = &trace, .on_boot = on_boot, .on_event = on_event});
    buffer_free(&trace.pending);
    if (trace.out && gzclose(trace.out) != Z_OK && !trace.has_failed) {
        say("cannot write %s: %s", trace.path, strerror(errno));
        return EXIT_FAILED;
    }
    if (trace.has_failed) return EXIT_FAILED;
    if (trace.out)
        print_line("%s event%s in %s", grouped_text(trace.events).text, plural(trace.events), trace.path);
    return status;
}

const command gcspy_record_command = {
    .name = "gcspy record",
    .operands = "HOST:PORT -o FILE",
    .operand_count = 1,
    .summary = "Store what any GCspy server shows, in the original tools' trace format",
    .examples = "  heaplapse gcspy record localhost:3000 -o app.trace.gz\n",
    .flags = (const flag[]){{"output", "FILE", "The trace, compressed if its name ends with .gz; also -o"},
                            FLAG_OVERWRITE,
                            FLAG_EVENTS,
                            {0}},
    .run = run};
