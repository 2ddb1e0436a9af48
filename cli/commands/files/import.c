#include "cli/asking.h"
#include "cli/output/output_file.h"

#include <heaplapse/events.h>

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    uint64_t keeps_values = 1;
    uint64_t max_array = call->options.max_array;
    if (!path) return usage_error(call, "import needs -o FILE.lapse");
    if (!flag_choice(call, "values", &keeps_values) ||
        !flag_number(call, "max-array", HL_MAX_ARRAY_ELEMENTS, &max_array))
        return EXIT_USAGE;
    hl_error error = {0};
    input in = {.fd = -1};
    output_file out = {.fd = -1};
    bool ok = may_write(call, path) && input_open(&in, call->operands[0], READ_OFTEN, &error) &&
              (in.is_hprof || fail(&error, HL_WRONG_KIND,
                                   "this is not an HPROF heap dump, such as jcmd PID GC.heap_dump writes")) &&
              output_open(&out, call, path);
    if (ok) input_convert(&in, keeps_values ? (uint32_t)max_array : 0, write_to_fd, &out.fd, &error);
    input_close(&in);
    warn_of_early_end(in.name, &error);
    ok = say_outcome(call, in.name, &error) == EXIT_DONE && ok;
    if (!output_close(&out, ok)) return EXIT_FAILED;
    output_announce(&out, "recording");
    return EXIT_DONE;
}

const command import_command = {
    .name = "import",
    .operands = "FILE -o OUT.lapse",
    .operand_count = 1,
    .summary = "Convert an HPROF heap dump, plain or packed, to a recording",
    .examples = "  heaplapse import java_pid4242.hprof -o oom.lapse\n"
                "  heaplapse import heap.hprof.gz --values off -o safe-to-share.lapse\n",
    .flags =
        (const flag[]){{"output", "FILE", "The recording; also -o"},
                       {"values", "off|on", "Keep primitive fields, strings and array lengths (default: on)"},
                       {"max-array", "N", "Keep this many elements of each primitive array (default: 256)"},
                       FLAG_OVERWRITE,
                       {0}},
    .run = run};
