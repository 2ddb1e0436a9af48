#include "cli/output/output_file.h"
#include "cli/view/report_file.h"

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    if (!path) return usage_error(call, "report needs -o FILE.html");
    subject file = {.mapping = call->mapping};
    bool ok = subject_open(&file, call->operands) &&
              subject_choose_range(&file, flag_value(call, "from"), flag_value(call, "to")) &&
              report_write(call, &file, path);
    subject_close(&file);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const command report_command = {
    .name = "report",
    .operands = "FILE... -o OUT.html",
    .operand_count = 1,
    .optional_operands = ANY_OPERANDS,
    .summary = "Write the viewer's overview, suspects, GC log and tiles as one offline page",
    .examples = "  heaplapse report app.lapse -o leak.html\n"
                "  heaplapse report app.lapse gc.log* -o leak.html\n",
    .flags =
        (const flag[]){
            {"output", "FILE", "The page; also -o"}, FLAGS_RANGE, FLAG_OVERWRITE, FLAG_MAPPING, {0}},
    .run = run};
