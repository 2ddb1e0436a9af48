#include "analysis/verify/verify.h"
#include "cli/output/output.h"
#include "cli/reading.h"

static int run(const invocation *call) {
    reading input;
    if (!reading_from(&input, call, ALL_DUMPS)) return EXIT_USAGE;
    verifier checker = {0};
    reading_run(&input, verifier_listener(&checker));
    const hl_error *fault = input.status == HL_STOPPED ? &checker.fault : reading_error(&input);
    bool is_whole = fault->status == HL_OK;
    if (flag_value(call, "json")) {
        json_t *document = json_object();
        put_flag(document, "ok", is_whole);
        put_flag(document, "truncated", fault->status == HL_TRUNCATED);
        put_text(document, "status", hl_status_name(fault->status));
        put_number(document, "dumps", checker.dumps);
        put_number(document, "events", checker.events);
        put_text(document, "error", is_whole ? NULL : fault->message);
        if (!is_whole) put_number(document, "offset", hl_parser_error(input.parser)->offset);
        print_json(document);
    } else if (is_whole) {
        print_line("%s is sound: %s dump%s, %s events", input.path, grouped_text(checker.dumps).text,
                   plural(checker.dumps), grouped_text(checker.events).text);
    }
    if (!is_whole) say("%s: %s", input.path, fault->message);
    hl_parser_free(input.parser);
    verifier_free(&checker);
    return is_whole ? EXIT_DONE : EXIT_FAILED;
}

const command verify_command = {.name = "verify",
                                .operands = "FILE",
                                .operand_count = 1,
                                .needs = NEEDS_VALUES,
                                .summary = "Decode every event, and check checksums, ids and totals",
                                .examples = "  heaplapse verify app.lapse\n"
                                            "  ssh prod cat app.lapse | heaplapse verify -\n",
                                .flags = (const flag[]){FLAG_JSON, {0}},
                                .run = run};
