#include "cli/commands/leaks/leaks_text.h"
#include "snapshot/classes/class_traits.h"

enum { FRAMES_IN_TEXT = 8 };

/* At least as far as the program's own code. */
static size_t frames_to_show(const json_t *leak) {
    EACH_ROW(frame, leak, "allocation_stack") {
        if (!is_jdk_name(json_string_value(frame)))
            return frame_position < FRAMES_IN_TEXT ? FRAMES_IN_TEXT : frame_position + 1;
    }
    return FRAMES_IN_TEXT;
}

static void print_growth(const json_t *leak) {
    const char *type = strcmp(text_at(leak, "kind"), "classes") == 0 ? "classes" : text_at(leak, "class");
    const json_t *first = row_at(leak, "history", 0);
    const json_t *last = row_at(leak, "history", rows_at(leak, "history") - 1);
    if (flag_at(leak, "repeats")) {
        print_line("   Repeats       the same %s, from %s to %s times", type,
                   count_at(first, "instances").text, count_at(last, "instances").text);
    } else if (flag_at(leak, "grows_in_size")) {
        print_line("   Grows         %s, from %s to %s", type, size_at(first, "bytes").text,
                   size_at(last, "bytes").text);
    } else if (number_at(leak, "generations") == 0) {
        print_line("   Accumulates   %s, from %s to %s", type, count_at(first, "instances").text,
                   count_at(last, "instances").text);
    } else {
        print_line("   Accumulates   %s, from %s to %s, born in %" PRIu64 " different dumps", type,
                   count_at(first, "instances").text, count_at(last, "instances").text,
                   number_at(leak, "generations"));
    }
}

void print_holders(const json_t *suspect) {
    print_line("   Held by       %s", text_at(suspect, "holder"));
    EACH_ROW(other, suspect, "other_holders") print_line("   Also through  %s", json_string_value(other));
}

void print_examples(const json_t *suspect) {
    if (number_at(suspect, "example_id") != 0)
        print_line("   Example       object %" PRIu64, number_at(suspect, "example_id"));
    EACH_ROW(example, suspect, "examples") {
        bool has_key = has_member(example, "key") && number_at(example, "key_id") != number_at(example, "id");
        bool has_grown = has_member(example, "grown_bytes");
        print_line("   %-13s %s%s%s%s%s", example_position == 0 ? "Such as" : "",
                   has_key ? text_at(example, "key") : "", has_key ? " => " : "", text_at(example, "value"),
                   has_grown ? ", " : "", has_grown ? change_text(real_at(example, "grown_bytes")).text : "");
    }
}

void print_suspect(size_t rank, const json_t *leak, bool is_sampled) {
    print_line("%zu. %s", rank, text_at(leak, "folded_path"));
    print_paragraph("   ", text_at(leak, "text"));
    print_line("   Severity      %s", text_at(leak, "severity"));
    print_growth(leak);
    const json_t *keys = json_object_get(leak, "keys");
    if (keys)
        print_line("   Keys          %s kept, %s added, %s removed", count_at(keys, "kept").text,
                   count_at(keys, "added").text, count_at(keys, "removed").text);
    print_holders(leak);
    print_line("   Growth        %s a dump, %s an hour", size_at(leak, "bytes_per_dump").text,
               size_at(leak, "bytes_per_hour").text);
    print_line("   Retains       %s", size_at(leak, "retained_bytes").text);
    if (number_at(leak, "native_bytes") > 0)
        print_line("   Native        %s outside the heap, %s over the range",
                   size_at(leak, "native_bytes").text, change_text(real_at(leak, "native_grown_bytes")).text);
    print_examples(leak);
    print_creator("   Created by    ", leak);
    uint64_t samples = number_at(leak, "samples");
    if (samples == 0 && is_sampled) print_line("   Allocated     in no sample; a smaller --alloc takes more");
    if (samples > 0)
        print_line("   Allocated     in %" PRIu64 " of %" PRIu64 " sample%s",
                   number_at(leak, "samples_at_stack"), samples, plural(samples));
    print_stack("     ", leak, frames_to_show(leak));
}
