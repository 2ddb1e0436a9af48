#include "cli/view/report_file.h"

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

bool report_write(const invocation *call, const subject *file, const char *path) {
    hl_error error = {0};
    json_t *data = may_write(call, path) ? report_data(file, &error) : NULL;
    bool is_growing = data && subject_is_growing(file);
    if (error.status != HL_OK) say_failure(&error);
    if (!data) return false;
    if (flag_at(json_object_get(json_object_get(data, "analyses"), "info"), "truncated") && !is_growing)
        say("warning: %s ends early; the report has its whole dumps", file->name);
    buffer page = page_create(data);
    json_decref(data);
    bool ok = store(call, path, &page);
    buffer_free(&page);
    return ok;
}
