#include "base/containers/array.h"
#include "tests/support/shell.h"

#include <heaplapse/status.h>

SCRATCH_SUITE(usage);

Test(usage, every_command_has_help_with_examples) {
    const char *const names[] = {"run",    "ps",          "attach",      "dump",        "status",
                                 "stop",   "cat",         "info",        "verify",      "histogram",
                                 "leaks",  "diff",        "lifetimes",   "dominators",  "path",
                                 "object", "gcspy serve", "gcspy print", "gcspy record"};
    const char *overview = succeeds(heaplapse("--help"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_contains(overview, text_of("\n  %s ", names[i]));
        expect_contains(succeeds(heaplapse("%s --help", names[i])),
                        text_of("Examples:\n  heaplapse %s", names[i]));
    }
    cr_expect_str_eq(succeeds(heaplapse("--version")), "heaplapse " HL_VERSION "\n");
}

Test(usage, mistakes_get_status_2_and_the_nearest_right_word) {
    const char *const cases[][2] = {{"", "Usage:"},
                                    {"histgram a", "did you mean 'histogram'"},
                                    {"attach 1 --intervall 5s", "'--intervall'; did you mean '--interval'"},
                                    {"run --interval 5 -- java", "such as 300ms"},
                                    {"run --file", "needs a value"},
                                    {"run --gc -- java", "--gc off|on"},
                                    {"info", "needs FILE"},
                                    {"info a b", "unexpected argument 'b'"},
                                    {"info a -json", "did you mean '--json'"},
                                    {"info a --json=yes", "takes no value"},
                                    {"info a --js", "did you mean '--json'"},
                                    {"info a -o b", "unknown option '-o'"},
                                    {"dominators a --top --json", "needs a value"},
                                    {"object a", "needs FILE ID"},
                                    {"object a x", "not an object's id"},
                                    {"histogram a --dump 0", "from 1"},
                                    {"histogram a --sort size", "bytes|objects"},
                                    {"dump java", "not a pid"},
                                    {"dump 1 --label \"$(printf '\\377')\"", "UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) expect_failure(heaplapse("%s", cases[i][0]), 2, cases[i][1]);
}

Test(usage, run_refuses_before_it_starts_a_program_that_would_go_unrecorded) {
    write_file("taken.lapse", "precious", 8);
    expect_failure(heaplapse("run --file taken.lapse -- touch started"), 1, "set overwrite to on");
    expect_failure(heaplapse("run --file missing/a.lapse -- touch started"), 1, "create its folder");
    expect_failure(heaplapse("run -- /nowhere/java"), 1, "cannot run /nowhere/java");
    expect_number(shell("test -e started").status, 1);
    cr_expect_str_eq(file_text("taken.lapse"), "precious");
}
