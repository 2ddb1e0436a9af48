/* A web application on Debian's Tomcat, dumped while it is under load. */
#include "tests/support/tomcat.h"

SCRATCH_SUITE(tomcat);

static json_t *suspects_after_load(const char *path, bool redeploys) {
    program *server = start_tomcat("");
    for (int round = 0; round < 6; round++)
        dump_tomcat_under_load(server, program_ask(server, redeploys ? "redeploy" : "port"), path);
    stop_recording(server);
    return json_of(heaplapse("leaks a.lapse --json"));
}

static void expect_only_suspect(const json_t *report, const char *holder, const char *type) {
    cr_assert(json_array_size(json_object_get(report, "suspects")) == 1, "%s",
              heaplapse("leaks a.lapse").out);
    expect_contains(text_in(row_in(report, "suspects", 0), "holder"), holder);
    expect_contains(text_in(row_in(report, "suspects", 0), "class"), type);
}

Test(tomcat, sessions_that_never_end) {
    expect_only_suspect(suspects_after_load("/sessions", false), "ManagerBase.sessions", "StandardSession");
}

Test(tomcat, a_loader_left_by_each_redeploy) {
    expect_only_suspect(suspects_after_load("/loader", true), ".handlers", "WebappClassLoader");
}

Test(tomcat, a_healthy_application_reports_nothing) {
    cr_expect(json_array_size(json_object_get(suspects_after_load("/", false), "suspects")) == 0, "%s",
              heaplapse("leaks a.lapse").out);
}

Test(tomcat, nor_do_its_clean_redeploys) {
    cr_expect(json_array_size(json_object_get(suspects_after_load("/", true), "suspects")) == 0, "%s",
              heaplapse("leaks a.lapse").out);
}
