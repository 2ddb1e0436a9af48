/* Promises about the agent's folders. docs/reference/development.md says what each holds. */
#include "base/containers/array.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(agent_layout);

#define IN_AGENT "cd '" SOURCE_FOLDER "/agent' && "

/* Each part is a pattern for paths under agent/. */
#define ENTRY "[^/]+"
#define RECORDING "recording/((file|triggers)/)?[^/]+"
#define JVM "jvm/[^/]+"
#define SELECTION "engines/selection\\.[ch]"
#define ENGINE_INTERFACE "engines/(engine|full_scan|heap_slices)\\.[ch]"
#define WALK "engines/walk/[^/]+"
#define TAGS "engines/tags/[^/]+"
#define DIRECT "engines/direct/[^/]+"
#define DIRECT_PART(names) "engines/direct/(" names ")/[^/]+"
#define TRACER "calls/tracer\\.[ch]"
#define CALL_NAMES "calls/names\\.[ch]"
#define CALLS_PART(names) "calls/(" names ")/[^/]+"
#define SHARED JVM "|" ENGINE_INTERFACE

static const struct {
    const char *part;
    const char *may_include; /* besides itself */
} rules[] = {{JVM, JVM},
             {ENGINE_INTERFACE, JVM},
             {WALK, SHARED},
             {TAGS, SHARED "|" WALK},
             {DIRECT_PART("hotspot"), JVM},
             {DIRECT_PART("ids"), SHARED "|" DIRECT_PART("hotspot")},
             {DIRECT_PART("marking"), SHARED "|" DIRECT_PART("hotspot|ids")},
             {DIRECT_PART("stacks"), JVM "|" DIRECT_PART("hotspot")},
             {DIRECT_PART("snapshot"), SHARED "|" DIRECT_PART("hotspot|ids|marking|stacks")},
             {DIRECT_PART("zgc"), SHARED "|" WALK "|" DIRECT_PART("hotspot|ids")},
             {DIRECT, SHARED "|" WALK "|" DIRECT_PART("hotspot|ids|marking|snapshot|zgc")},
             {SELECTION, SHARED "|engines/tags/tag_engine\\.h|engines/direct/direct_engine\\.h"},
             {CALLS_PART("bytecode"), CALLS_PART("bytecode")},
             {CALL_NAMES, JVM},
             {CALLS_PART("weaving"), JVM "|" CALL_NAMES "|" CALLS_PART("bytecode")},
             {CALLS_PART("counting"), SHARED "|" CALL_NAMES "|calls/bytecode/hook\\.h"},
             {TRACER, SHARED "|" CALL_NAMES "|" CALLS_PART("bytecode|weaving|counting")},
             {RECORDING, SHARED "|" SELECTION "|" TRACER},
             {ENTRY, "recording/recorder\\.h"}};

static void expect_nothing(outcome found) {
    cr_expect(!*found.out && !*found.err, "%s%s", found.out, found.err);
}

Test(agent_layout, every_file_is_in_a_part_and_every_part_has_files) {
    const char *parts = "";
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        cr_expect(shell(IN_AGENT "find * -type f | grep -Ex '%s'", rules[i].part).status == 0,
                  "no file in %s", rules[i].part);
        parts = text_of("%s -e '%s'", parts, rules[i].part);
    }
    expect_nothing(shell(IN_AGENT "find * -type f | grep -Evx %s", parts));
}

Test(agent_layout, a_part_includes_only_what_its_rule_allows) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        expect_nothing(shell(IN_AGENT "grep -r '#include \"agent/' * | grep -E '^(%s):#include' | "
                                      "grep -Ev '\"agent/(%s|%s)\"'",
                             rules[i].part, rules[i].part, rules[i].may_include));
    }
}

Test(agent_layout, shared_code_does_not_name_an_engine) {
    expect_nothing(shell(
        IN_AGENT "grep -rniE '(\\b|_)direct(\\b|_)|tag_engine|ENGINE_TAGS' * ../control/protocol.[ch] | "
                 "grep -Ev '^(engines/(direct|tags)/|" SELECTION ")|direct_(bytes|max)|direct buffer'"));
}

Test(agent_layout, no_engine_names_the_call_tracer) {
    expect_nothing(shell(IN_AGENT "grep -rnE 'tracer|options->calls' engines"));
}
