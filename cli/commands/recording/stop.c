#include "base/os/clock.h"
#include "cli/attach/agent_client.h"

#include <inttypes.h>

static void print(const target *process, const buffer *reply, const char *file) {
    uint64_t dumps = packet_get_number(reply, "dumps");
    print_line("Stopped recording JVM %d: %" PRIu64 " dump%s in %s (%s)", process->pid, dumps, plural(dumps),
               file, size_text(packet_get_number(reply, "file_bytes")).text);
    uint64_t release_ns = packet_get_number(reply, "release_ns");
    if (release_ns >= 100 * MILLISECOND) {
        print_line("Dropping the tags took %s, in which the program could not collect garbage.",
                   duration_text(release_ns).text);
    }
}

static int run(const invocation *call) {
    return run_agent_command(call, print);
}

const command stop_command = {.name = "stop",
                              .operands = "PID",
                              .operand_count = 1,
                              .summary = "End a recording, close its file and free what it held in the JVM",
                              .examples = "  heaplapse stop 4242\n",
                              .flags = (const flag[]){FLAG_JSON, {0}},
                              .run = run};
