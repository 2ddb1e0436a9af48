/* A web application on Debian's Tomcat, dumped while it is under load. */
#include "tests/support/jdks.h"

SCRATCH_SUITE(tomcat);

#define TOMCAT_JARS "$(ls /usr/share/java/tomcat10-*[a-z].jar | grep -v embed | tr '\\n' :)"

static json_t *suspects_after_load(const char *path, bool redeploys) {
    const jdk *java = newest_jdk();
    succeeds(shell("mkdir -p app/WEB-INF/classes && f='" SOURCE_FOLDER "/java-fixtures' && c=" TOMCAT_JARS
                   " && "
                   "'%s/bin/javac' -Xlint:all,-path,-deprecation -Werror -cp $c -d . \"$f\"/tomcat/*.java "
                   "\"$f/Commands.java\" && "
                   "mv ShopServlet* app/WEB-INF/classes",
                   java->home));
    program *server = start_recorded_jvm(java, "", "-cp .:" TOMCAT_JARS " Container");
    for (int round = 0; round < 6; round++) {
        const char *port = program_ask(server, redeploys ? "redeploy" : "port");
        const char *load = text_of(
            "curl -fs --noproxy '*' -Z --parallel-max 8 'http://127.0.0.1:%s%s?n=[1-300]'", port, path);
        succeeds(shell("%s >/dev/null && { %s >/dev/null & " CLI " dump %d && wait $!; }", load, load,
                       server->pid));
    }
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
