/* `suspects` on the dumps of real OutOfMemoryErrors: java-fixtures/Overflowing.java, H2 and Tomcat. */
#include "base/containers/array.h"
#include "tests/analysis/leak_checks.h"
#include "tests/support/tomcat.h"

SCRATCH_SUITE(suspects);

#define ON_ERROR \
    "-Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError -XX:HeapDumpPath=oom.hprof"

static const struct {
    const char *way;
    const char *kind;
    const char *holder;
    const char *type;
    const char *thread;
} ways[] = {{"sessions", "collection", "Overflowing.SESSIONS", "$Session", "main"},
            {"indexes", "collection", "Overflowing.", "$Session", "main"},
            {"local", "local", "local in Overflowing.local", "$Session", "main"},
            {"chain", "chain", "Overflowing.oldest", "$Event", "main"},
            {"histories", "collection", "$Account.history", "int[]", "main"},
            {"text", "array", "Overflowing.LOG", "[]", "main"},
            {"threadLocals", "thread_local", "Overflowing.BUFFER", "byte[]", ""},
            {"workers", "array", "$Worker.scratch", "byte[]", ""},
            {"queue", "collection", "Overflowing.MAILER", "$$Lambda", "main"},
            {"recursion", "local", "local in Overflowing.recursion", "byte[]", "main"},
            {"connections", "local", "local in Overflowing.serve", "byte[]", ""},
            {"download", "local", "local in Overflowing.download", "byte[]", "main"},
            {"finalizers", "finalizers", "java.lang.ref.", "$Handle", "main"},
            {"loaders", "loaders", "Overflowing.PLUGINS", "URLClassLoader", "main"},
            {"database", "collection", "org.h2.mvstore.", "org.h2.", "main"}};

static json_t *suspects_of(const jdk *java, const char *way) {
    succeeds(shell("rm -f oom.hprof; %s " ON_ERROR " -cp '" BUILD_FOLDER "/fixtures':" H2_JAR
                   " Overflowing %s >log 2>&1; test -s oom.hprof",
                   java_command(java), way));
    return json_of(heaplapse("suspects oom.hprof --json"));
}

TEST_ON_EACH_JDK(suspects, the_culprit_of_each_error_comes_first) {
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (!is_turn_of(java, i) || (java->version < 11 && strcmp(ways[i].way, "database") == 0)) continue;
        json_t *answer = suspects_of(java, ways[i].way);
        json_t *first = row_in(answer, "suspects", 0);
        bool is_right = first && strcmp(text_in(first, "kind"), ways[i].kind) == 0 &&
                        strstr(text_in(first, "holder"), ways[i].holder) &&
                        strstr(text_in(first, "class"), ways[i].type) &&
                        2 * number_in(first, "retained_bytes") > number_in(answer, "bytes") &&
                        strstr(member_text(answer, "out_of_memory"), ways[i].thread) &&
                        !strstr(member_text(answer, "suspects"), "DECOY");
        if (!is_right)
            cr_expect_fail("JDK %d, %s: %s", java->version, ways[i].way, heaplapse("suspects oom.hprof").out);
    }
}

Test(suspects, a_map_is_told_with_its_keys_its_parts_and_the_thread_that_ran_out) {
    json_t *first = row_in(suspects_of(newest_jdk(), "sessions"), "suspects", 0);
    json_t *point = json_object_get(first, "accumulation_point");
    json_t *map =
        row_in(json_of(heaplapse("dominators oom.hprof --json --under %lld --top 1", number_in(point, "id"))),
               "objects", 0);
    cr_expect_str_eq(text_in(point, "class"), "java.util.concurrent.ConcurrentHashMap");
    /* The session that is being put in is the thread's too. */
    cr_expect(llabs(number_in(first, "retained_bytes") - number_in(map, "retained_bytes")) <
              number_in(map, "retained_bytes") / 20);
    cr_expect_str_eq(text_in(row_in(first, "made_of", 0), "class"), "byte[]");
    expect_contains(text_in(row_in(first, "examples", 0), "key"), "\"key-");
    const char *text = succeeds(heaplapse("suspects oom.hprof"));
    expect_contains(text, "The thread \"main\" ran out of memory");
    expect_contains(text, "at Overflowing.main(Overflowing.java:");
    expect_failure(heaplapse("leaks oom.hprof"), 1, "heaplapse suspects");
    json_t *shared = row_in(suspects_of(newest_jdk(), "indexes"), "suspects", 0);
    const char *both = text_of("%s %s", text_in(shared, "holder"), member_text(shared, "other_holders"));
    cr_expect(strstr(both, ".SESSIONS") && strstr(both, ".BY_NUMBER"), "%s", both);
}

Test(suspects, what_it_counts_and_advises_fits_the_case) {
    json_t *first = row_in(suspects_of(newest_jdk(), "topics"), "suspects", 0);
    json_t *events =
        row_in(json_of(heaplapse("histogram oom.hprof --json --class 'Overflowing$Event'")), "classes", 0);
    cr_expect(number_in(events, "objects") - number_in(first, "instances") <= 2, "%s",
              text_in(first, "text"));
    expect_contains(text_in(row_in(suspects_of(newest_jdk(), "recursion"), "suspects", 0), "text"),
                    "calls itself");
    expect_contains(succeeds(heaplapse("threads oom.hprof")), "times in all, whose locals retain 2");
    expect_contains(text_in(row_in(suspects_of(newest_jdk(), "connections"), "suspects", 0), "text"),
                    "on several threads named connection-*");
    if (newest_jdk()->version < 21) return;
    first = row_in(suspects_of(newest_jdk(), "virtualThreads"), "suspects", 0);
    cr_expect_str_eq(text_in(first, "class"), "java.lang.VirtualThread");
    expect_contains(text_in(first, "text"), "they are in Overflowing.serve");
}

TEST_ON_EACH_JDK(suspects, it_knows_whether_the_heap_was_full) {
    json_int_t limit = number_in(suspects_of(java, "oversized"), "heap_max_bytes");
    cr_expect(limit > 28 << 20 && limit <= 32 << 20, "%lld", limit);
    expect_contains(succeeds(heaplapse("suspects oom.hprof")), "far from its limit");
    json_t *first = row_in(suspects_of(java, "tables"), "suspects", 0);
    cr_expect_str_eq(text_in(first, "class"), "java.util.HashMap");
    cr_expect(!strstr(succeeds(heaplapse("suspects oom.hprof")), "one allocation"));
    program_ask(start_jvm(java, "-XX:MaxDirectMemorySize=8m LongRunning"), "hprof own.hprof");
    cr_expect_null(json_object_get(json_of(heaplapse("suspects own.hprof --json")), "heap_max_bytes"));
}

Test(suspects, in_a_cut_file_a_share_counts_what_has_lost_its_path) {
    suspects_of(newest_jdk(), "local");
    succeeds(shell("head -c 20M oom.hprof >cut.hprof"));
    const char *text = succeeds(heaplapse("suspects cut.hprof"));
    cr_expect(!strstr(text, "1. Overflowing.DECOY") && !strstr(text, "may be too small"), "%s", text);
}

TEST_ON_JDKS(sampled_engines, suspects, a_recording_names_the_thread_too) {
    shell("%s -Xmx32m -agentpath:" AGENT "=file=a.lapse,interval=off,on-oom=on,engine=%s Overflowing local",
          java_command(java), java->is_direct ? "direct" : "tags");
    json_t *answer = json_of(heaplapse("suspects a.lapse --json"));
    cr_expect_str_eq(text_in(row_in(answer, "suspects", 0), "holder"), "local in Overflowing.local");
    expect_contains(member_text(answer, "out_of_memory"), "Overflowing.local(Overflowing.java:");
    expect_contains(succeeds(heaplapse("leaks a.lapse")), "heaplapse suspects");
}

Test(suspects, a_check_fails_when_memory_ran_out_all_at_once) {
    program *jvm = start_recorded_jvm(newest_jdk(), "on-oom=on", "-Xmx32m LongRunning");
    for (int dump = 1; dump <= 4; dump++) succeeds(heaplapse("dump %d", jvm->pid));
    program_ask(jvm, "exhaust heap");
    expect_number(program_finish(jvm), 0);
    expect_number(number_in(leak_report_of(""), "out_of_memory_dump"), 5);
    expect_number(heaplapse("leaks a.lapse --check").status, 3);
    expect_contains(succeeds(heaplapse("leaks a.lapse")), "ran out of memory at dump 5. heaplapse suspects");
    cr_expect_null(json_object_get(leak_report_of("--to 4 --check"), "out_of_memory_dump"));
}

TEST_ON_EACH_JDK(suspects, an_idle_heap_has_nothing_unusual) {
    program_ask(start_jvm(java, "Chain 1"), "hprof a.hprof");
    expect_contains(succeeds(heaplapse("suspects a.hprof")), "Nothing unusual");
}

Test(suspects, tomcat_is_healthy_and_then_runs_out_with_sessions) {
    program *server = start_tomcat_with(
        "-Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError -XX:HeapDumpPath=oom.hprof");
    const char *port = program_ask(server, "port");
    succeeds(shell("curl -fs --noproxy '*' 'http://127.0.0.1:%s/?n=[1-50]'", port));
    program_ask(server, "hprof idle.hprof");
    expect_contains(succeeds(heaplapse("suspects idle.hprof")), "Nothing unusual");
    shell("curl -fs --fail-early --noproxy '*' 'http://127.0.0.1:%s/uploads?n=[1-20000]' >/dev/null", port);
    program_finish(server);
    json_t *first = row_in(json_of(heaplapse("suspects oom.hprof --json")), "suspects", 0);
    cr_expect_str_eq(text_in(first, "holder"), "org.apache.catalina.session.ManagerBase.sessions");
}

Test(suspects, a_stopped_application_has_its_pin_and_its_classes_twice) {
    program *server = start_tomcat_with("");
    for (int i = 0; i < 2; i++)
        succeeds(shell("curl -fs --noproxy '*' http://127.0.0.1:%s/loader",
                       program_ask(server, i ? "redeploy" : "port")));
    program_ask(server, "hprof a.hprof");
    json_t *answer = json_of(heaplapse("loaders a.hprof --json"));
    json_t *stopped = row_in(answer, "loaders", 0);
    expect_number(number_in(answer, "stopped_count"), 1);
    expect_contains(text_in(stopped, "class"), "WebappClassLoader");
    cr_expect(number_in(stopped, "classes") >= 3);
    expect_contains(text_in(json_object_get(stopped, "pinned_by"), "holder"), ".handlers");
    expect_contains(member_text(answer, "duplicate_classes"), "{\"class\": \"ShopServlet\", \"copies\": 2");
    expect_contains(member_text(answer, "loaders"),
                    text_of("{\"id\": %lld, \"class\": \"jdk.internal.loader.ClassLoaders$AppClassLoader\", "
                            "\"name\": \"app\"",
                            number_in(stopped, "parent_id")));
    const char *text = succeeds(heaplapse("loaders a.hprof"));
    expect_contains(text, "Which holds   ShopServlet$Audit #");
    succeeds(heaplapse("loaders a.hprof | grep '(stopped) .*[.]handlers$'"));
}
