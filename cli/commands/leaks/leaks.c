#include "cli/asking.h"
#include "cli/commands/leaks/leaks_text.h"

#include <errno.h>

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
    if (flag_at(answer, "is_sampled") || rows_at(answer, "suspects") == 0) return;
    putchar('\n');
    print_line("Record with --alloc 512k to see where they are made, on JDK 11 or later.");
}

/* A check that could not look must not pass. */
static int conclude(const invocation *call, const json_t *answer) {
    bool checks = flag_value(call, "check");
    const char *least = flag_value(call, "fail-on");
    bool grows = least && strcmp(least, text_at(answer, "verdict")) == 0 && !flag_at(answer, "is_accepted");
    if (flag_at(answer, "enough_dumps"))
        return checks && (grows || number_at(answer, "row_count") > 0) ? EXIT_LEAK : EXIT_DONE;
    uint64_t count = number_at(answer, "to") ? number_at(answer, "to") - number_at(answer, "from") + 1 : 0;
    (flag_value(call, "json") ? say : print_line)(
        "unknown: Too few dumps to tell a leak from a warm-up: %" PRIu64 " of the %" PRIu64
        " needed. Record for longer, or with a shorter interval.",
        count, number_at(answer, "dumps_needed"));
    return checks ? EXIT_FAILED : EXIT_DONE;
}

/* A pattern a line. A # begins a comment. */
static bool put_patterns_of(buffer *patterns, const char *path) {
    enum { MOST_BYTES = 1 << 20 };
    FILE *file = fopen(path, "r");
    size_t start = patterns->size;
    bool is_comment = false;
    size_t count = 0;
    for (int byte; file && count <= MOST_BYTES && (byte = getc(file)) != EOF; count++) {
        is_comment = byte == '#' || (is_comment && byte != '\n' && byte != '\r');
        if (!is_comment)
            buffer_put_byte(patterns, byte == '\n' || byte == '\r' || byte == '\t' ? ',' : (uint8_t)byte);
    }
    const char *problem =
        !file || ferror(file) ? strerror(errno)
        : count > MOST_BYTES  ? "it is larger than 1 MiB"
        : patterns->size > start && !text_is_valid(patterns->bytes + start, patterns->size - start)
            ? "it is not UTF-8 text; save it as that"
            : NULL;
    if (problem) say("cannot read the patterns in %s: %s", path, problem);
    if (!problem && text_starts_with(buffer_string(patterns) + start, "\uFEFF"))
        memset(patterns->bytes + start, ',', strlen("\uFEFF"));
    if (file) fclose(file);
    return !problem;
}

/* The question takes one list of patterns, and a level to fail at implies the check. */
static int run(const invocation *call) {
    uint64_t level = 0;
    if (!flag_choice(call, "fail-on", &level)) return EXIT_USAGE;
    invocation whole = *call;
    whole.flags = (__typeof__(whole.flags)){0};
    buffer patterns = {0};
    bool ok = true;
    for (const given_flag *each = call->flags.items; ok && each < call->flags.items + call->flags.count;
         each++) {
        require_memory(array_push(&whole.flags, *each));
        if (strcmp(each->name, "ignore") == 0) buffer_put_string(&patterns, each->value);
        if (strcmp(each->name, "ignore-file") == 0) ok = put_patterns_of(&patterns, each->value);
        if (text_starts_with(each->name, "ignore")) buffer_put_byte(&patterns, ',');
    }
    require_memory(
        patterns.size == 0 ||
        (array_push(&whole.flags, (given_flag){"ignore", buffer_string(&patterns)}) && !patterns.failed));
    require_memory(!flag_value(call, "fail-on") || array_push(&whole.flags, (given_flag){"check", ""}));
    int status = ok ? ask_question(&whole) : EXIT_FAILED;
    array_free(&whole.flags);
    buffer_free(&patterns);
    return status;
}

command leaks_command = {
    .question = &leaks_question,
    .examples = "  heaplapse leaks app.lapse\n"
                "  heaplapse leaks app.lapse --from warmed-up --check --min-bytes 1m\n"
                "  heaplapse leaks app.lapse --fail-on growing --ignore com.shop.Audit.trail\n",
    .flags = (const flag[]){{"ignore-file", "FILE", "Accept the patterns in this file, one a line"},
                            {"fail-on", "leak|growing", "As --check, with status 3 from this verdict on"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run,
    .print = print,
    .rows_in_text = "10",
    .conclude = conclude};
