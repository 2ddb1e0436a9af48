#include "analysis/verify/verify.h"
#include "cli/asking.h"

static int run(const invocation *call) {
    input file;
    verifier checker = {0};
    hl_error ending = {0};
    hl_listener listener = verifier_listener(&checker);
    if (input_open(&file, call->operands[0], READ_ONCE, &ending))
        input_stream(&file, (stream_choice){0}, &listener, 1, &ending);
    input_close(&file);
    const hl_error *fault = ending.status == HL_STOPPED ? &checker.fault : &ending;
    bool is_whole = fault->status == HL_OK;
    if (flag_value(call, "json")) {
        json_t *document = json_object();
        put_flag(document, "ok", is_whole);
        put_flag(document, "truncated", fault->status == HL_TRUNCATED);
        put_text(document, "status", hl_status_name(fault->status));
        put_number(document, "dumps", checker.dumps);
        put_number(document, "events", checker.events);
        put_text(document, "error", is_whole ? NULL : fault->message);
        if (!is_whole) put_number(document, "offset", ending.offset);
        print_json(document);
    } else if (is_whole) {
        print_line("%s is sound: %s dump%s, %s events", file.path, grouped_text(checker.dumps).text,
                   plural(checker.dumps), grouped_text(checker.events).text);
    }
    if (!is_whole) say("%s: %s", file.path, fault->message);
    verifier_free(&checker);
    return is_whole ? EXIT_DONE : EXIT_FAILED;
}

const command verify_command = {.name = "verify",
                                .operands = "FILE",
                                .operand_count = 1,
                                .summary = "Decode every event, and check checksums, ids and totals",
                                .examples = "  heaplapse verify app.lapse\n"
                                            "  ssh prod cat app.lapse | heaplapse verify -\n",
                                .flags = (const flag[]){FLAG_JSON, {0}},
                                .run = run};
