/* The H2 database server, against the JVM's own histogram. */
#include "tests/support/jdks.h"

#include <stdlib.h>

SCRATCH_SUITE(real_program);

#define H2_JAR "/usr/share/java/h2.jar"

TEST_ON_EACH_JDK(real_program, counts_and_bytes_equal_the_class_histogram) {
    if (java->version < 11) cr_skip_test("Debian builds H2 for a later JDK");
    program *server = program_start("'%s/bin/java' -Xmx256m -Dh2.bindAddress=127.0.0.1 -cp " H2_JAR
                                    " org.h2.tools.Server -tcp -tcpPort 0 -ifNotExists -baseDir .",
                                    java->home);
    const char *greeting = program_read_line(server);
    long port = strtol(strrchr(greeting, ':') + 1, NULL, 10);
    succeeds(shell(
        "'%s/bin/java' -cp " H2_JAR " org.h2.tools.Shell -user sa -password '' "
        "-url 'jdbc:h2:tcp://127.0.0.1:%ld/mem:shop;DB_CLOSE_DELAY=-1' -sql \"create table orders(id int "
        "primary key, name varchar) as select x, 'order ' || x from system_range(1, 20000); "
        "create index by_name on orders(name)\"",
        java->home, port));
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
