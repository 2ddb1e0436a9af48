#include "base/text/text.h"
#include "cli/attach/agent_client.h"

#include <inttypes.h>
#include <string.h>

static void print(const target *process, const buffer *reply, const char *file) {
    (void)process;
    print_line("Dump %" PRIu64 " is in %s; the program was paused for %s", packet_get_number(reply, "dumps"),
               file, duration_text(packet_get_number(reply, "pause_ns")).text);
}

static int run(const invocation *call) {
    const char *label = flag_value(call, "label");
    if (label &&
        (strlen(label) > CONTROL_MAX_LABEL || !text_is_valid((const uint8_t *)label, strlen(label)))) {
        return usage_error(call, "a label is UTF-8 text of at most %d bytes", CONTROL_MAX_LABEL);
    }
    return run_agent_command(call, print);
}

const command dump_command = {.name = "dump",
                              .operands = "PID",
                              .operand_count = 1,
                              .summary = "Take a dump now, and return once it is in the file",
                              .examples = "  heaplapse dump 4242\n"
                                          "  heaplapse dump 4242 --label 'after the load test'\n",
                              .flags =
                                  (const flag[]){{"label", "TEXT", "A name for the dump"}, FLAG_JSON, {0}},
                              .run = run};
