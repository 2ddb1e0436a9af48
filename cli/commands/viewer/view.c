#include "cli/attach/agent_client.h"
#include "cli/view/routes.h"

#include <signal.h>
#include <stdio.h>

/* Opens the JVM's file, and gives its GCspy endpoint if it has one. */
static int find_recording(const invocation *call, subject *file, char *endpoint, size_t room) {
    target process;
    int status = open_process(call, flag_value(call, "pid"), &process);
    if (status != EXIT_DONE) return status;
    buffer state = {0};
    buffer path = {0};
    if ((status = agent_find_file(&process, &state, &path)) == EXIT_DONE) {
        status = subject_open_dumps(file, buffer_string(&path)) ? EXIT_DONE : EXIT_FAILED;
        file->pid = process.pid;
        /* In another network namespace, the address would mean something else. */
        if (packet_get(&state, "gcspy") && target_shares_network(&process))
            snprintf(endpoint, room, "%s", packet_get(&state, "gcspy"));
    }
    buffer_free(&state);
    buffer_free(&path);
    target_close(&process);
    return status;
}

static int serve(const invocation *call, viewer *self, const char *port, const char *endpoint) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);

    hl_error error = {0};
    http_server server = {.context = self, .answer = viewer_answer};
    bool ok = http_start(&server, port, &error) &&
              (!*endpoint || feed_connect(&self->feed, endpoint, flag_value(call, "pause"), &error));
    if (ok) {
        print_line("%s", server.url);
        say("open that in a browser. Ctrl-C ends the viewer%s",
            self->file.pid ? ", and not the recording" : "");
        sigwait(&stops, &(int){0});
        /* A second Ctrl-C does not wait for work that is slow to stop. */
        sigprocmask(SIG_UNBLOCK, &stops, NULL);
    }
    http_stop(&server);
    return ok ? EXIT_DONE : say_failure(&error);
}

static int run(const invocation *call) {
    bool follows_jvm = flag_value(call, "pid");
    const char *port = flag_value(call, "port") ? flag_value(call, "port") : "0";
    const char *server = flag_value(call, "gcspy");
    if (follows_jvm ? server != NULL : !server && !call->operands[0])
        return usage_error(call, "view needs one of FILE, --pid and --gcspy");
    if (!net_address_parse(&(net_address){0}, port))
        return usage_error(call, "option '--port' takes [HOST:]PORT, not '%s'", port);
    if (server && !net_address_parse(&(net_address){0}, server))
        return usage_error(call, "option '--gcspy' takes an address such as localhost:3000, not '%s'",
                           server);

    viewer self = {.file.mapping = call->mapping};
    char endpoint[sizeof self.feed.address] = "";
    if (server) snprintf(endpoint, sizeof endpoint, "%s", server);
    int status = follows_jvm ? find_recording(call, &self.file, endpoint, sizeof endpoint) : EXIT_DONE;
    if (status == EXIT_DONE &&
        !(subject_open(&self.file, call->operands) &&
          subject_choose_range(&self.file, flag_value(call, "from"), flag_value(call, "to"))))
        status = EXIT_FAILED;
    if (status != EXIT_DONE) {
        subject_close(&self.file);
        return status;
    }
    if (flag_value(call, "pause") && !*endpoint)
        say("warning: only a GCspy endpoint can pause a program; attach with --gcspy 0");
    feed_open(&self.feed, &self.file, true);
    jobs_open(&self.board, &self.file);
    status = serve(call, &self, port, endpoint);
    feed_close(&self.feed);
    jobs_close(&self.board);
    subject_close(&self.file);
    return status;
}

const command view_command = {
    .name = "view",
    .operands = "[FILE...]",
    .optional_operands = ANY_OPERANDS,
    .summary = "Explore a recording, a GC log, a live JVM, a GCspy server or a trace in the browser",
    .examples = "  heaplapse view app.lapse\n"
                "  heaplapse view app.lapse gc.log*\n"
                "  heaplapse view monday.hprof tuesday.hprof\n"
                "  heaplapse view --pid 4242\n"
                "  heaplapse view --gcspy localhost:3000 --pause\n",
    .flags =
        (const flag[]){{"pid", "PID", "Follow the recording of this JVM"},
                       {"gcspy", "HOST:PORT", "Show this GCspy server"},
                       {"pause", NULL, "Pause the program on connecting to its GCspy endpoint"},
                       {"port", "[HOST:]PORT", "Where the viewer listens (default: a free port on loopback)"},
                       FLAGS_RANGE,
                       FLAG_MAPPING,
                       {0}},
    .run = run};
