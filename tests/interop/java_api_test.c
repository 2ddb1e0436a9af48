/* heaplapse.jar on each JDK, against the command's reading of the same files. */
#include "base/containers/array.h"
#include "tests/support/jdks.h"

SCRATCH_SUITE(java_api);

static const char *with_jar(const jdk *java, const char *flags) {
    return text_of(
        "'%s/bin/java' -Xmx256m -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=\"$PWD\" %s -cp '" BUILD_FOLDER
        "/fixtures:" PRODUCT_FOLDER "/heaplapse.jar'",
        java->home, flags);
}

TEST_ON_EACH_JDK(java_api, listeners_hear_what_cat_prints) {
    static const char *const files[] = {"v1-jvm.lapse", "v1-values.lapse", "v1-calls.lapse", "v1.lapse",
                                        "cut.lapse"};
    succeeds(shell("cp '" SOURCE_FOLDER
                   "'/tests/golden/*.lapse . && head -c -10 v1.lapse >cut.lapse && echo text >other.lapse"));
    outcome run =
        shell("%s Reading v1-jvm.lapse v1-values.lapse v1-calls.lapse v1.lapse cut.lapse other.lapse",
              with_jar(java, java->version > 8 ? "-Xcheck:jni" : "" /* JDK 8's own libraries fail that */));
    cr_expect_str_eq(succeeds(run), "v1-jvm.lapse WHOLE\nv1-values.lapse WHOLE\nv1-calls.lapse "
                                    "WHOLE\nv1.lapse WHOLE\ncut.lapse TRUNCATED\n"
                                    "other.lapse: this is not a heaplapse recording but a text file\nSTOPPED "
                                    "in dump 2 after 3\nfrom the listener\n");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        outcome difference = shell("grep -av '^#' %1$s.txt >ours; " CLI
                                   " cat %1$s | grep -avE '^(value|frame|alloc) ' | diff - ours | head",
                                   files[i]);
        cr_expect_str_empty(difference.out, "%s: %s", files[i], difference.out);
    }
    static const char *const details[] = {"# yes Boolean true\n",
                                          "# tiny Byte -7\n",
                                          "# letter Character \u20ac\n",
                                          "# third Float 0.33333334\n",
                                          "# huge Double -1.5E300\n",
                                          "# inherited Long -9223372036854775808\n",
                                          "# shared Short -300\n",
                                          "# [1,-2,3]\n",
                                          "# java.lang.ref.WeakReference referent weak\n",
                                          "# Values$Row 300 300\n"};
    const char *lines = file_text("v1-values.lapse.txt");
    for (size_t i = 0; i < COUNT_OF(details); i++) expect_contains(lines, details[i]);
    cr_expect_str_empty(shell("ls -d heaplapse-*").out);
}

TEST_ON_EACH_JDK(java_api, the_assertion_names_the_holder_its_keys_and_its_stack) {
    const char *said = succeeds(shell("%s Checking", with_jar(java, "")));
    expect_contains(
        said,
        "java.io.IOException: from the block\njava.lang.AssertionError: The heap keeps growing: 1 suspect");
    expect_contains(said, " in 30 runs\n");
    static const char *const left_out[] = {"at heaplapse.", "--alloc", "an hour", "At this pace", "Severity"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++) cr_expect(!strstr(said, left_out[i]), "%s", said);
    expect_contains(said, " -> HashMap[*] -> ");
    expect_contains(said, "\"order-");
    if (java->version >= 11) expect_contains(said, "at Checking.lambda$main$");
    cr_expect_str_eq(succeeds(shell("ls leak-*.lapse | wc -l")), "1\n");
}

Test(java_api, the_assertion_finds_small_leaks_unless_they_are_allowed) {
    const char *said =
        succeeds(shell("HEAPLAPSE_CACHE=\"$PWD/cached\" %s Checking small", with_jar(newest_jdk(), "")));
    expect_contains(said, "The heap keeps growing: 2 suspects\n\n1. Checking.text");
    expect_contains(said, "\n2. Checking.few");
    expect_contains(said, ".lapse\npassed\npassed\n");
    cr_expect(!strstr(said, "Checking.known") && !strstr(said, "--alloc"), "%s", said);
    cr_expect_str_empty(shell("ls -d cached").out);
}

Test(java_api, the_assertion_says_why_it_cannot_record) {
    const char *said = succeeds(
        shell("%s Checking", with_jar(newest_jdk(), "-agentpath:" AGENT "=file=a.lapse,interval=off")));
    expect_contains(said, "UncheckedIOException: heaplapse attach ended with status 1: ");
    expect_contains(said, "is being recorded already");
}

TEST_ON_EACH_JDK(java_api, the_junit_example_passes) {
    if (java->version < 11) cr_skip_test("Debian builds JUnit's launcher for a later JDK");
    const char *report =
        succeeds(shell("%s:\"$(ls /usr/share/java/junit-jupiter-api.jar "
                       "/usr/share/java/junit-jupiter-engine.jar /usr/share/java/junit-platform-*[a-z].jar "
                       "/usr/share/java/opentest4j*[a-z].jar /usr/share/java/picocli.jar | grep -v "
                       "standalone | tr '\\n' :)\" "
                       "org.junit.platform.console.ConsoleLauncher -c EventBusTest",
                       with_jar(java, "")));
    expect_contains(report, " 2 tests successful");
}

Test(java_api, an_interrupt_ends_the_wait_for_more) {
    dump_of(start_recorded_jvm(newest_jdk(), "", "Values"));
    cr_expect_str_eq(succeeds(shell("%s Reading --follow a.lapse", with_jar(newest_jdk(), ""))),
                     "interrupted true\n");
}
