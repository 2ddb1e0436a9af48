#include "base/text/net_address.h"
#include "cli/asking.h"
#include "cli/commands/gcspy/playable.h"
#include "cli/output/output.h"
#include "gcspy/replay.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void on_message(void *context, const char *message) {
    (void)context;
    say("%s", message);
}

static void play_trace(replay *player, const input *file, hl_error *error) {
    FILE *trace = open_trace(file, error);
    if (trace && replay_trace(player, trace, error)) *error = (hl_error){0};
    if (trace) fclose(trace);
}

static void play_recording(replay *player, const input *file, hl_error *error) {
    hl_gcspy_driver *driver = hl_gcspy_driver_create(player->server);
    require_memory(driver);
    hl_listener listeners[3] = {[1] = *hl_gcspy_driver_listener(driver)};
    replay_listeners(player, &listeners[0], &listeners[2]);
    input_stream(file, (stream_choice){0, HL_READ_FOLLOW}, listeners, COUNT_OF(listeners), error);
    if (error->status == HL_STOPPED) *error = (hl_error){0}; /* the client has left */
    hl_gcspy_driver_free(driver);
}

static int serve(const invocation *call, replay *player, const input *file, bool plays_trace) {
    print_line("Serving %s on %s", file->path, hl_gcspy_address(player->server));
    fflush(stdout);
    int status = EXIT_DONE;
    do {
        replay_begin(player);
        hl_error error = {0};
        (plays_trace ? play_trace : play_recording)(player, file, &error);
        warn_of_early_end(file->name, &error);
        status = say_outcome(call, file->name, &error);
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
    hl_error error = {0};
    input played;
    bool plays_trace = input_open(&played, path, READ_OFTEN, &error) && is_trace(&played);
    if (say_outcome(call, path, &error) != EXIT_DONE || !check_playable(&played, plays_trace))
        return EXIT_FAILED;

    hl_gcspy_config config = {.struct_size = sizeof config,
                              .address = port,
                              .name = "heaplapse replay",
                              .info = path,
                              .remote_may_pause = true,
                              .max_hold_ms = HL_GCSPY_FOREVER,
                              .log = on_message};
    player.server = hl_gcspy_create(&config, &error);
    if (!player.server) return say_failure(&error);
    int status = serve(call, &player, &played, plays_trace);
    input_close(&played);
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
