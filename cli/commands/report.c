#include "cli/command.h"
#include "cli/output.h"
#include "cli/view/page.h"
#include "cli/view/report_data.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool may_write(const char *path, const subject *file, bool overwrites) {
    struct stat existing;
    if (stat(path, &existing) != 0 || !S_ISREG(existing.st_mode)) return true;
    bool is_input = subject_has_file(file, &existing);
    if (is_input) say("%s is the file to report on; choose another name", path);
    if (!is_input && !overwrites) say("%s exists; give --overwrite to replace it", path);
    return overwrites && !is_input;
}

static bool store(const char *path, const buffer *page) {
    bool is_standard = strcmp(path, "-") == 0;
    int fd = is_standard ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    FILE *out = fd >= 0 ? fdopen(fd, "w") : NULL;
    bool ok = out && fwrite(page->bytes, page->size, 1, out) == 1;
    if (out && fclose(out) != 0) ok = false;
    if (!ok) say("cannot write %s: %s", path, strerror(errno));
    if (ok && !is_standard) print_line("The report is in %s (%s)", path, size_text(page->size).text);
    return ok;
}

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    if (!path) return usage_error(call, "report needs -o FILE.html");
    subject file = {0};
    bool is_ready =
        subject_open(&file, call->operands) && may_write(path, &file, flag_value(call, "overwrite"));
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
    bool ok = store(path, &page);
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
    .flags = (const flag[]){{"output", "FILE", "The page; also -o"},
                            {"overwrite", NULL, "Replace the file if it exists"},
                            {0}},
    .run = run};
