#include "cli/commands/gcspy/following.h"

#include "base/text/net_address.h"
#include "cli/output/output.h"
#include "gcspy/client.h"
#include "gcspy/sockets.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

typedef struct countdown {
    const update_reader *inner;
    uint64_t events_left;
} countdown;

static bool on_boot(void *context, gcspy_model *model) {
    const update_reader *inner = ((countdown *)context)->inner;
    return inner->on_boot(inner->context, model);
}

static bool on_event(void *context, gcspy_model *model, const gcspy_event *event) {
    countdown *limit = context;
    return limit->inner->on_event(limit->inner->context, model, event) && --limit->events_left > 0;
}

int follow_server(const invocation *call, const update_reader *reader) {
    net_address address;
    countdown limit = {reader, UINT64_MAX};
    if (!flag_number(call, "events", UINT64_MAX, &limit.events_left)) return EXIT_USAGE;
    if (!net_address_parse(&address, call->operands[0])) {
        return usage_error(call, "'%s' is not an address such as localhost:3000", call->operands[0]);
    }
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    hl_error error = {0};
    int connection = socket_dial(call->operands[0], &error);
    if (connection < 0) return say_failure(&error);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    int stop_fd = signalfd(-1, &stops, SFD_CLOEXEC);
    update_reader counting = {.context = &limit, .on_boot = on_boot, .on_event = on_event};
    bool ok = gcspy_follow(connection, &counting, stop_fd, false, &error);
    bool had_booted = counting.stage >= BOOTED;
    model_free(&counting.model);
    close(stop_fd);
    if (ok) return EXIT_DONE;
    bool only_ended = error.status == HL_TRUNCATED && had_booted;
    say("%s%s: %s", only_ended ? "warning: " : "", call->operands[0], error.message);
    return only_ended ? EXIT_DONE : EXIT_FAILED;
}
