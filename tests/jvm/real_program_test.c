/* The H2 database server, against the JVM's own histogram. */
#include "tests/support/jdks.h"

SCRATCH_SUITE(real_program);

TEST_ON_JDKS(sampled_engines, real_program, counts_and_bytes_equal_the_class_histogram) {
    if (java->version < 11) cr_skip_test("Debian builds H2 for a later JDK");
    program *server = start_database(java);
    attach_to(server, "--gc on");

    const char *histogram =
        text_of("'%s/bin/jcmd' %d GC.class_histogram | awk '$4 ~ /^\\[*L?org\\.h2\\./ && $4 !~ /\\// "
                "{ n = gsub(/\\[/, \"\", $4); if (n) $4 = substr($4, 2, length($4) - 2); "
                "while (n--) $4 = $4 \"[]\"; print $2, $3, $4 }' | sort",
                java->home, server->pid);
    const char *expected = "";
    /* The server is idle once its client's thread has gone. */
    for (bool is_idle = false; !is_idle;) {
        expected = succeeds(shell("%s", histogram));
        dump_of(server);
        is_idle = strcmp(expected, succeeds(shell("%s", histogram))) == 0;
    }
    write_file("expected", expected, strlen(expected));
    cr_assert(strstr(expected, " org.h2.value.ValueVarchar\n") && strlen(expected) > 3000, "%s", expected);
    outcome difference = heaplapse(
        "histogram a.lapse --class 'org.h2.*' | tr -d , | "
        "awk 'NR > 2 && $1 > 0 && $6 !~ /\\$\\$Lambda/ {print $1, $2, $6}' | sort | diff expected -");
    cr_expect(difference.status == 0, "%s", difference.out);
}
