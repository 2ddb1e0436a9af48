/* Promises about the source tree and the built files. */
#include "base/containers/array.h"
#include "control/options.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(project);

#define IN_SOURCE "cd '" SOURCE_FOLDER "' && "
#define IN_PRODUCT "cd '" PRODUCT_FOLDER "' && "

Test(project, a_folder_includes_only_from_earlier_rows) {
    const char *const rules[][2] = {
        {"include", "heaplapse"},
        {"base", "base"},
        {"format", "base|format"},
        {"parser", "base|format|parser"},
        {"hprof", "base|format|hprof"},
        {"gcspy", "base|format|gcspy"},
        {"gclog", "base|gclog"},
        {"control", "base|control"},
        {"agent", "base|format|parser|gcspy|control|agent"},
        {"snapshot", "base|format|parser|hprof|gclog|snapshot"},
        {"analysis", "base|format|hprof|gclog|snapshot|analysis"},
        {"query", "base|format|hprof|gclog|snapshot|analysis|query"},
        {"java", "base|format|parser|java"},
        {"cli", "base|format|parser|hprof|gcspy|gclog|control|snapshot|analysis|query|cli"}};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        outcome strays = shell(IN_SOURCE "grep -r '#include \"' %s | grep -Ev '#include \"(%s)/'",
                               rules[i][0], rules[i][1]);
        cr_expect(!*strays.out && !*strays.err, "%s%s", strays.out, strays.err);
    }
    cr_expect_str_empty(shell(IN_SOURCE "grep -rlE '<(jvmti|jni).h>' include base format parser hprof gcspy "
                                        "gclog control snapshot analysis query cli")
                            .out);
}

Test(project, the_libraries_export_the_listed_symbols_only) {
    const char *listed = file_text(SOURCE_FOLDER "/tests/project/exports.txt");
    const char *names = "| awk 'NF == 3 {print $3}' | LC_ALL=C sort";
    cr_expect_str_eq(succeeds(shell(IN_PRODUCT "nm -D --defined-only libheaplapse.so %s", names)), listed);
    cr_expect_str_eq(succeeds(shell(IN_PRODUCT "nm -g --defined-only libheaplapse.a %s", names)), listed);
    cr_expect_str_eq(succeeds(shell("nm -D --defined-only " AGENT " %s", names)),
                     "Agent_OnAttach\nAgent_OnLoad\n");
}

Test(project, the_agent_needs_only_libc_and_cannot_end_the_process) {
    cr_expect_str_eq(succeeds(shell("objdump -p " AGENT " | awk '/NEEDED/ {print $2}'")), "libc.so.6\n");
    cr_expect_str_empty(
        shell("nm -D -u " AGENT " | grep -wE 'abort|exit|_exit|__assert_fail|raise|kill'").out);
}

Test(project, the_agent_loads_under_musl) {
    succeeds(shell("musl-gcc -o load '" SOURCE_FOLDER "/tests/programs/load_library.c'"));
    cr_expect_str_eq(succeeds(shell("./load " AGENT " Agent_OnLoad Agent_OnAttach")), "loaded\n");
}

Test(project, the_listener_in_the_manual_compiles_and_runs) {
    succeeds(shell("sed -n '/^```c$/,/^```$/{/^```/d;p}' '" SOURCE_FOLDER
                   "/docs/reference/library.md' >births.c"));
    cr_expect_str_eq(file_text("births.c"), file_text(SOURCE_FOLDER "/examples/births.c"));
    write_file("a.hprof", "JAVA PROFILE 1.0.2", sizeof "JAVA PROFILE 1.0.2");
    const char *const ways[] = {"'" PRODUCT_FOLDER "/libheaplapse.a'",
                                "-L'" PRODUCT_FOLDER "' -Wl,-rpath,'" PRODUCT_FOLDER "' -lheaplapse"};
    const char *file = "'" SOURCE_FOLDER "/tests/golden/v1-jvm.lapse'";
    json_t *second = row_in(json_of(heaplapse("info --json %s", file)), "dumps", 1);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        succeeds(shell("cc -std=c11 -Wall -Wextra -pedantic -Werror -I'" SOURCE_FOLDER
                       "/include' births.c %s -o births",
                       ways[i]));
        expect_contains(succeeds(shell("./births %s", file)),
                        text_of("dump 2: %lld born, %lld survived\n", number_in(second, "new"),
                                number_in(second, "survived")));
        expect_failure(shell("./births births.c"), 1, "not a heaplapse recording");
        expect_failure(shell("./births a.hprof"), 1, "an HPROF heap dump");
    }
}

Test(project, the_manual_lists_every_option) {
    const char *manual = file_text(SOURCE_FOLDER "/docs/reference/recording.md");
    for (size_t i = 0; i < option_spec_count; i++)
        expect_contains(manual, text_of("| `%s` |", option_specs[i].key));
}

Test(project, the_command_needs_only_libc) {
    cr_expect_str_eq(
        succeeds(shell(IN_PRODUCT "objdump -p heaplapse | awk '/NEEDED/ && !/lib[cm].so|ld-linux/'")), "");
}

Test(project, the_notices_name_every_bundled_library) {
    const char *unnamed = succeeds(shell(
        "sed -n 's/^==== \\(.*\\) ====$/\\1/p' '" PRODUCT_FOLDER "/THIRD-PARTY-LICENSES' | tee names | "
        "while read -r name; do grep -qF \"$name\" '" SOURCE_FOLDER "/NOTICE.md' || echo \"$name\"; done"));
    cr_expect_str_empty(unnamed);
    expect_contains(file_text("names"), "uplot\n");
}
