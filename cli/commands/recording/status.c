#include "cli/attach/agent_client.h"

#include <inttypes.h>

static void print(const target *process, const buffer *reply, const char *file) {
    uint64_t dumps = packet_get_number(reply, "dumps");
    uint64_t abandoned = packet_get_number(reply, "abandoned");
    print_line("JVM %d is being recorded, since %s%s", process->pid,
               time_text(packet_get_number(reply, "start_ms")).text,
               packet_get_number(reply, "ending") ? "; the recording is now ending" : "");
    print_line("File        %s (%s)", file, size_text(packet_get_number(reply, "file_bytes")).text);
    print_line("Dumps       %" PRIu64 " finished, %" PRIu64 " abandoned%s", dumps, abandoned,
               packet_get_number(reply, "dumping") ? ", one under way" : "");
    print_line("Interval    %s", packet_get(reply, "interval_ns")
                                     ? duration_text(packet_get_number(reply, "interval_ns")).text
                                     : "off");
    if (packet_get(reply, "stretched_ns"))
        print_line("            stretched to %s by pause-budget or by abandoned dumps",
                   duration_text(packet_get_number(reply, "stretched_ns")).text);
    if (packet_get(reply, "on_growth")) print_line("On growth   a dump");
    if (packet_get(reply, "oom_is_armed"))
        print_line("On OOM      %s",
                   packet_get_number(reply, "oom_is_armed") ? "armed" : "that dump has been taken");
    if (packet_get(reply, "keep_bytes"))
        print_line("Keep        %s", size_text(packet_get_number(reply, "keep_bytes")).text);
    if (packet_get(reply, "limit"))
        print_line("Limit       %s, so it takes no other dump", packet_get(reply, "limit"));
    print_engine("Engine      ", reply);
    if (packet_get(reply, "tagged") && dumps > 0) {
        print_line("Exceptions  %s objects have tags, and %s are in the side table",
                   grouped_text(packet_get_number(reply, "tagged")).text,
                   grouped_text(packet_get_number(reply, "in_side_table")).text);
    }
    if (packet_get(reply, "gcspy")) print_line("GCspy       %s", packet_get(reply, "gcspy"));
    if (packet_get(reply, "gcspy_client"))
        print_line("            held by the client at %s; another waits until that leaves",
                   packet_get(reply, "gcspy_client"));
    if (packet_get_number(reply, "pause_ns") > 0)
        print_line("Last pause  %s", duration_text(packet_get_number(reply, "pause_ns")).text);
}

static int run(const invocation *call) {
    return run_agent_command(call, print);
}

const command status_command = {.name = "status",
                                .operands = "PID",
                                .operand_count = 1,
                                .summary = "Report on a JVM's recording; the status is 1 if it has none",
                                .examples = "  heaplapse status 4242\n"
                                            "  heaplapse status 4242 --json | jq -r .file\n",
                                .flags = (const flag[]){FLAG_JSON, {0}},
                                .run = run};
