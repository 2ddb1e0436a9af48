#include "cli/commands/leaks/ignored.h"

#include "cli/output/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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

int run_with_ignored(const invocation *call, const char *further_switch, int (*run)(const invocation *call)) {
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
    require_memory(!further_switch || array_push(&whole.flags, (given_flag){further_switch, ""}));
    int status = ok ? run(&whole) : EXIT_FAILED;
    array_free(&whole.flags);
    buffer_free(&patterns);
    return status;
}
