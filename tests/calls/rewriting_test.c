/* Rewritten classes against the JVM's verifier. */
#include "tests/support/jdks.h"

#include <stdlib.h>

SCRATCH_SUITE(rewriting);

TEST_ON_JDKS(sampled_jdks, rewriting, all_of_java_base_and_of_a_real_program_verifies) {
    /* Debian's H2 needs JDK 11, so 8 has its own compiler instead. */
    const char *jar = java->version == 8 ? text_of("%s/lib/tools.jar", java->home) : H2_JAR;
    outcome run =
        shell("%s -Xverify:all -agentpath:" AGENT
              "='file=a.lapse,calls=*,max-call-detail=1000' -cp '" BUILD_FOLDER "/fixtures:%s' LinkAll '%s'",
              java_command(java), jar, jar);
    cr_expect(strtol(succeeds(run), NULL, 10) > 6000, "%.3000s", run.out);
    json_t *calls = json_of(heaplapse("calls a.lapse --json --by class"));
    cr_expect(number_in(calls, "total") > 100000);
    /* A few methods are too long, and JDK 8's flight recorder makes odd constructors. */
    for (size_t i = 0; i < json_array_size(json_object_get(calls, "skipped")); i++) {
        const json_t *row = row_in(calls, "skipped", i);
        if (!strstr(text_in(row, "method_class"), "jdk.jfr.")) expect_contains(text_in(row, "reason"), "KiB");
    }
}

Test(rewriting, a_method_that_is_too_long_is_skipped_and_the_rest_are_traced) {
    const jdk *java = newest_jdk();
    succeeds(shell("{ echo 'public class Long1 { static int huge(int n) {'; seq 6000 | sed 's/.*/if (n == 1) "
                   "return 1;/'; "
                   "echo 'return small(); } static int small() { return 7; } public static void "
                   "main(String[] a) { System.out.println(huge(0)); } }'; } >Long1.java"));
    outcome run = heaplapse("run --file a.lapse --calls Long1 -- %s Long1.java", java_command(java));
    cr_expect_str_eq(succeeds(run), "7\n");
    expect_contains(run.err, "not tracing Long1.huge: its code would pass");
    const char *text = succeeds(heaplapse("calls a.lapse --method small"));
    expect_contains(text, "Long1.main  Long1.small");
    expect_contains(text, "Not traced: Long1.huge");
}

Test(rewriting, a_named_module_can_call_the_hooks) {
    const jdk *java = newest_jdk();
    succeeds(shell("mkdir p; echo 'module m {}' >module-info.java; echo 'package p; public class M { public "
                   "static void main(String[] a) { new M(); } }' >p/M.java; "
                   "'%s/bin/javac' -d out module-info.java p/M.java",
                   java->home));
    succeeds(heaplapse("run --file a.lapse --calls 'p.*' -- '%s/bin/java' -p out -m m/p.M", java->home));
    expect_contains(succeeds(heaplapse("calls a.lapse --constructions")), "p.M.main  p.M.<init>");
}
