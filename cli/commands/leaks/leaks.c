#include "cli/asking.h"
#include "cli/commands/leaks/ignored.h"
#include "cli/commands/leaks/leaks_text.h"

enum { EXIT_LEAK = 3 };

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    if (!flag_at(answer, "enough_dumps")) return;
    print_verdict(answer);
    EACH_ROW(leak, answer, "suspects") {
        putchar('\n');
        print_suspect(leak_position + 1, leak, flag_at(answer, "is_sampled"));
    }
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "suspects"));
    if (flag_at(answer, "is_sampled") || flag_at(answer, "is_inferred") || rows_at(answer, "suspects") == 0)
        return;
    putchar('\n');
    print_line("Record with --alloc 512k to see where they are made, on JDK 11 or later.");
}

/* A check that could not look must not pass. */
static int conclude(const invocation *call, const json_t *answer) {
    bool checks = flag_value(call, "check");
    const char *least = flag_value(call, "fail-on");
    bool grows = least && strcmp(least, text_at(answer, "verdict")) == 0 && !flag_at(answer, "is_accepted");
    if (flag_at(answer, "enough_dumps"))
        return checks && (grows || flag_at(answer, "fails_check")) ? EXIT_LEAK : EXIT_DONE;
    uint64_t count = number_at(answer, "dump_count");
    (flag_value(call, "json") ? say : print_line)(
        "unknown: Too few dumps to tell a leak from a warm-up: %" PRIu64 " of the %" PRIu64
        " needed. Wait for more, or record for longer or with a shorter interval.%s",
        count, number_at(answer, "dumps_needed"),
        count > 0 ? " heaplapse suspects shows what fills one dump." : "");
    return checks ? EXIT_FAILED : EXIT_DONE;
}

/* A level to fail at implies the check. */
static int run(const invocation *call) {
    uint64_t level = 0;
    if (!flag_choice(call, "fail-on", &level)) return EXIT_USAGE;
    return run_with_ignored(call, flag_value(call, "fail-on") ? "check" : NULL, ask_question);
}

command leaks_command = {
    .question = &leaks_question,
    .examples = "  heaplapse leaks app.lapse\n"
                "  heaplapse leaks app.lapse --from warmed-up --check --min-bytes 1m\n"
                "  heaplapse leaks app.lapse --fail-on growing --ignore com.shop.Audit.trail\n"
                "  heaplapse leaks monday.hprof tuesday.hprof wednesday.hprof\n",
    .flags = (const flag[]){FLAG_IGNORE_FILE,
                            {"fail-on", "leak|growing", "As --check, with status 3 from this verdict on"},
                            FLAG_MAPPING,
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run,
    .print = print,
    .rows_in_text = "10",
    .conclude = conclude};
