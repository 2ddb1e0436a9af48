#include "base/text/net_address.h"
#include "cli/output/output.h"
#include "cli/playable.h"
#include "cli/reading.h"
#include "gcspy/replay.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void on_message(void *context, const char *message) {
    (void)context;
    say("%s", message);
}

static int play_trace(replay *player, const char *path) {
    hl_error error = {0};
    FILE *file = open_trace(path, &error);
    bool ok = file && replay_trace(player, file, &error);
    if (file) fclose(file);
    if (ok) return EXIT_DONE;
    bool only_ended = error.status == HL_TRUNCATED;
    say("%s%s: %s", only_ended ? "warning: " : "", path, error.message);
    return only_ended ? EXIT_DONE : EXIT_FAILED;
}

static int play_recording(replay *player, const char *path) {
    hl_gcspy_driver *driver = hl_gcspy_driver_create(player->server);
    require_memory(driver);
    hl_listener listeners[3] = {[1] = *hl_gcspy_driver_listener(driver)};
    replay_listeners(player, &listeners[0], &listeners[2]);
    reading input = {.path = path, .flags = HL_READ_FOLLOW};
    reading_run_all(&input, listeners, COUNT_OF(listeners));
    if (input.status == HL_STOPPED) input.status = HL_OK; /* the client has left */
    hl_gcspy_driver_free(driver);
    return reading_finish(&input);
}

static int serve(const invocation *call, replay *player, bool plays_trace) {
    const char *path = call->operands[0];
    print_line("Serving %s on %s", path, hl_gcspy_address(player->server));
    fflush(stdout);
    int status = EXIT_DONE;
    do {
        replay_begin(player);
        status = plays_trace ? play_trace(player, path) : play_recording(player, path);
        replay_end(player, flag_value(call, "stay"));
    } while (status == EXIT_DONE && !flag_value(call, "once"));
    return status;
}

static int run(const invocation *call) {
    const char *path = call->operands[0];
    const char *port = flag_value(call, "port") ? flag_value(call, "port") : "3000";
    const char *pace = flag_value(call, "pace") ? flag_value(call, "pace") : "200ms";
    net_address address;
    replay player = {0};
    struct stat file;
    if (!net_address_parse(&address, port))
        return usage_error(call, "option '--port' takes [HOST:]PORT, not '%s'", port);
    if (!parse_duration(pace, &player.pace_ns))
        return usage_error(call, "option '--pace' takes a time such as 200ms, not '%s'", pace);
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))) {
        return usage_error(call, "each client gets the file from its start, so it cannot be a pipe");
    }
    bool plays_trace = is_trace(path);
    if (!(plays_trace ? check_trace(path) : check_recording(path))) return EXIT_FAILED;

    hl_error error;
    hl_gcspy_config config = {.struct_size = sizeof config,
                              .address = port,
                              .name = "heaplapse replay",
                              .info = path,
                              .remote_may_pause = true,
                              .max_hold_ms = HL_GCSPY_FOREVER,
                              .log = on_message};
    player.server = hl_gcspy_create(&config, &error);
    if (!player.server) return say_failure(&error);
    int status = serve(call, &player, plays_trace);
    hl_gcspy_free(player.server);
    return status;
}

const command gcspy_serve_command = {
    .name = "gcspy serve",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Replay a recording or a GCspy trace to each client that connects",
    .examples = "  heaplapse gcspy serve app.lapse --port 3000 --stay\n"
                "  heaplapse gcspy serve app.trace.gz --pace 0 --once\n",
    .flags = (const flag[]){{"port", "[HOST:]PORT",
                             "Where to listen; 0 takes a free port (default: 3000 on loopback)"},
                            {"pace", "TIME", "How long each picture is shown (default: 200ms)"},
                            {"stay", NULL, "Keep a client connected after the last event"},
                            {"once", NULL, "Exit after the first client"},
                            {0}},
    .run = run};
