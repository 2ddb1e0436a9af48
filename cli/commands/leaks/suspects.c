#include "cli/commands/leaks/leaks_text.h"

enum { FRAMES_IN_TEXT = 24 };

static void print_exhausted_thread(const json_t *thread) {
    putchar('\n');
    bool has_name = *text_at(thread, "name");
    print_line("%s%s%s ran out of memory. It need not be the one that filled the heap.",
               has_name ? "The thread \"" : "A thread with no name", text_at(thread, "name"),
               has_name ? "\"" : "");
    EACH_ROW(frame, thread, "stack") {
        if (frame_position < FRAMES_IN_TEXT) print_line("  at %s", json_string_value(frame));
    }
    if (rows_at(thread, "stack") > FRAMES_IN_TEXT)
        print_line("  ... and %zu more; heaplapse threads shows them",
                   rows_at(thread, "stack") - FRAMES_IN_TEXT);
}

static void print_heap_suspect(size_t rank, const json_t *suspect) {
    putchar('\n');
    print_line("%zu. %s", rank, text_at(suspect, "folded_path"));
    print_paragraph("   ", text_at(suspect, "text"));
    print_line("   Retains       %s, %.0f%% of the heap%s", size_at(suspect, "retained_bytes").text,
               real_at(suspect, "share_percent"),
               rows_at(suspect, "other_holders") > 0 ? ", once its other holders let go too" : "");
    if (number_at(suspect, "native_bytes") > 0)
        print_line("   Native        %s outside the heap", size_at(suspect, "native_bytes").text);
    print_holders(suspect);
    const json_t *point = json_object_get(suspect, "accumulation_point");
    if (point)
        print_line("   Gathers in    %s%s #%" PRIu64 "%s%s", NAME_OF(point), number_at(point, "id"),
                   number_at(suspect, "owners") > 1 ? ", one of " : "",
                   number_at(suspect, "owners") > 1 ? count_at(suspect, "owners").text : "");
    EACH_ROW(part, suspect, "made_of") {
        if (part_position == 0 || number_at(part, "bytes") >= number_at(suspect, "retained_bytes") / 100)
            print_line("   %-13s %s in %s %s", part_position == 0 ? "Made of" : "",
                       size_at(part, "bytes").text, count_at(part, "objects").text, text_at(part, "class"));
    }
    print_examples(suspect);
}

static void print_rest(const json_t *answer) {
    bool has_soft = number_at(answer, "soft_bytes") >= number_at(answer, "least_bytes");
    bool has_unreached = number_at(answer, "unreached_bytes") >= number_at(answer, "least_bytes");
    if (has_soft || has_unreached) putchar('\n');
    if (has_soft)
        print_line("Soft references keep %s more, mostly in %s. The JVM frees that before it runs out.",
                   size_at(answer, "soft_bytes").text, text_at(answer, "soft_holder"));
    if (!has_unreached) return;
    print_line("No strong path leads to %s more, mostly %s.", size_at(answer, "unreached_bytes").text,
               text_at(answer, "unreached_class"));
    print_line("That is garbage, unless the file lacks what holds it, as one that is cut short does.");
}

static void print_room_left(const json_t *answer) {
    uint64_t limit = number_at(answer, "heap_max_bytes");
    uint64_t used = number_at(answer, "bytes") + number_at(answer, "unreached_bytes");
    if (limit == 0) {
        print_line("If -Xmx allows far more, one allocation asked for too much or Metaspace ran out.");
    } else if (used < limit / 2) {
        print_line(
            "The heap was far from its limit of %s: one allocation asked for too much, or Metaspace ran out.",
            size_at(answer, "heap_max_bytes").text);
        print_line("So a suspect is the cause only if it made that allocation, or holds class loaders. The "
                   "stack is at the end.");
    }
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    uint64_t found = number_at(answer, "row_count");
    char heap[128];
    snprintf(heap, sizeof heap, "a heap of %s and %s strongly held objects", size_at(answer, "bytes").text,
             count_at(answer, "object_count").text);
    if (found > 0) {
        print_line("%" PRIu64 " suspect%s in %s", found, plural(found), heap);
    } else {
        bool has_much_unreached = number_at(answer, "unreached_bytes") >= number_at(answer, "least_bytes");
        bool lacks_much = flag_at(answer, "truncated") && has_much_unreached;
        bool is_clear =
            !has_member(answer, "out_of_memory") && !flag_at(answer, "truncated") && !has_much_unreached;
        print_line("%s in %s: no holder has %s.", is_clear ? "Nothing unusual" : "No suspect", heap,
                   size_at(answer, "least_bytes").text);
        if (has_member(answer, "largest_holder"))
            print_line("The largest is %s, with %s.", text_at(answer, "largest_holder"),
                       size_at(answer, "largest_holder_bytes").text);
        print_line(lacks_much ? "The file is cut short, so the holder may be among what it lacks."
                   : has_member(answer, "out_of_memory")
                       ? "The heap may be too small, or one allocation asked for too much."
                       : "One dump cannot show a slow leak; heaplapse leaks compares several.");
    }
    if (found > 0 && has_member(answer, "out_of_memory")) print_room_left(answer);
    EACH_ROW(suspect, answer, "suspects") print_heap_suspect(suspect_position + 1, suspect);
    print_rows_left(found, rows_at(answer, "suspects"));
    print_rest(answer);
    if (has_member(answer, "out_of_memory")) print_exhausted_thread(json_object_get(answer, "out_of_memory"));
}

command suspects_command = {.question = &suspects_question,
                            .examples = "  heaplapse suspects java_pid4242.hprof\n"
                                        "  heaplapse suspects app.lapse --dump 3 --json\n",
                            .print = print};
