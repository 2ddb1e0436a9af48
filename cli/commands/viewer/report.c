#include "cli/output/output.h"
#include "cli/output/output_file.h"
#include "cli/view/page.h"
#include "cli/view/report_data.h"

static bool store(const invocation *call, const char *path, const buffer *page) {
    output_file out;
    bool ok = output_open(&out, call, path) &&
              (write_whole(out.fd, page->bytes, page->size) || say_write_failure(&out));
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "report");
    return true;
}

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    if (!path) return usage_error(call, "report needs -o FILE.html");
    subject file = {0};
    bool is_ready = subject_open(&file, call->operands) && may_write(call, path);
    hl_error error = {0};
    json_t *data = is_ready ? report_data(&file, &error) : NULL;
    subject_close(&file);
    if (error.status != HL_OK) say_failure(&error);
    if (!data) return EXIT_FAILED;
    if (json_is_true(
            json_object_get(json_object_get(json_object_get(data, "analyses"), "info"), "truncated")))
        say("warning: %s ends early; the report has its whole dumps", file.name);
    buffer page = page_create(data);
    json_decref(data);
    bool ok = store(call, path, &page);
    buffer_free(&page);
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
    .flags = (const flag[]){{"output", "FILE", "The page; also -o"}, FLAG_OVERWRITE, {0}},
    .run = run};
