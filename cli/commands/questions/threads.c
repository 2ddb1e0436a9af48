#include "cli/output/answer_text.h"

/* Unless threads are asked for by name, text has so many frames, and then only those with a large local. */
enum { FRAMES_IN_TEXT = 8, LARGE_BYTES = 16 << 10 };

static bool is_large(const json_t *held) {
    return number_at(held, "retained_bytes") >= LARGE_BYTES && !flag_at(held, "is_shared");
}

static void print_held(const char *lead, const char *key, const json_t *held) {
    print_line("%s%s%s%s%s #%" PRIu64 ", %s%s%s%s", lead, key, *key ? ": " : "", NAME_OF(held),
               number_at(held, "id"), size_at(held, "retained_bytes").text,
               flag_at(held, "is_shared") ? ", shared" : "", has_member(held, "value") ? " = " : "",
               text_at(held, "value"));
}

static void print_frame(const json_t *frame, bool is_whole) {
    char line[24] = "";
    if (number_at(frame, "line") != 0) snprintf(line, sizeof line, ":%" PRIu64, number_at(frame, "line"));
    if (*text_at(frame, "method")) {
        print_line("  at %s.%s(%s%s)", text_at(frame, "class"), text_at(frame, "method"),
                   *text_at(frame, "file") ? text_at(frame, "file") : "Unknown Source", line);
    } else {
        print_line("  in a frame that is not known");
    }
    EACH_ROW(local, frame, "locals") {
        if (is_whole || is_large(local)) print_held("       local ", "", local);
    }
}

static bool is_same_place(const json_t *frame, const json_t *other) {
    return number_at(frame, "line") == number_at(other, "line") &&
           strcmp(text_at(frame, "method"), text_at(other, "method")) == 0 &&
           strcmp(text_at(frame, "class"), text_at(other, "class")) == 0;
}

/* A method that calls itself is shown once, with the sum of its frames' locals. Gives their number. */
static size_t print_recursion(const json_t *thread, size_t first) {
    size_t count = 0;
    uint64_t bytes = 0;
    while (first + count < rows_at(thread, "frames") &&
           is_same_place(row_at(thread, "frames", first), row_at(thread, "frames", first + count))) {
        EACH_ROW(local, row_at(thread, "frames", first + count), "locals")
        bytes += flag_at(local, "is_shared") ? 0 : number_at(local, "retained_bytes");
        count++;
    }
    if (count > FRAMES_IN_TEXT)
        print_line("  ... the same %s times in all, whose locals retain %s", grouped_text(count).text,
                   size_text(bytes).text);
    return count > FRAMES_IN_TEXT ? count : 1;
}

static void print_stack_of(const json_t *thread, bool is_whole) {
    size_t passed = 0;
    size_t next = 0;
    EACH_ROW(frame, thread, "frames") {
        if (frame_position < next) continue;
        bool is_shown = is_whole || frame_position < FRAMES_IN_TEXT || flag_at(thread, "ran_out_of_memory");
        EACH_ROW(local, frame, "locals") is_shown |= is_large(local);
        if (is_shown && passed > 0) print_line("  ... %zu more", passed);
        if (is_shown) print_frame(frame, is_whole);
        if (is_shown && !is_whole) next = frame_position + print_recursion(thread, frame_position);
        passed = is_shown ? 0 : passed + 1;
    }
    if (passed > 0) print_line("  ... %zu more", passed);
    if (flag_at(thread, "lacks_frames")) print_line("  (some frames that hold no object are missing)");
}

static void print_group(const json_t *group, const json_t *thread, bool is_whole) {
    uint64_t count = number_at(group, "threads");
    const char *kind = flag_at(thread, "is_virtual") ? "virtual thread" : "thread";
    putchar('\n');
    if (count > 1) {
        print_line("%s %ss \"%s\", %s, retain %s. The largest is #%" PRIu64 " \"%s\", with %s:",
                   grouped_text(count).text, kind, text_at(group, "name"), text_at(group, "state"),
                   size_at(group, "retained_bytes").text, number_at(thread, "id"), text_at(thread, "name"),
                   size_at(thread, "retained_bytes").text);
    } else {
        print_line("The %s \"%s\" #%" PRIu64 ", %s, retains %s%s", kind, text_at(thread, "name"),
                   number_at(thread, "id"), text_at(thread, "state"), size_at(thread, "retained_bytes").text,
                   flag_at(thread, "ran_out_of_memory") ? ", and ran out of memory" : "");
    }
    print_stack_of(thread, is_whole);
    EACH_ROW(held, thread, "thread_locals") {
        if (is_whole || is_large(held)) print_held("  thread-local ", text_at(held, "key"), held);
    }
}

static void print(const invocation *call, const json_t *answer) {
    uint64_t count = number_at(answer, "thread_count");
    bool is_whole = flag_value(call, "name");
    print_line("Dump %" PRIu64 ": %s thread%s, %s of them virtual, retaining %s", number_at(answer, "dump"),
               grouped_text(count).text, plural(count), count_at(answer, "virtual_count").text,
               size_at(answer, "retained_bytes").text);
    EACH_ROW(thread, answer, "threads")
    print_group(row_at(answer, "groups", thread_position), thread, is_whole);
    if (count > 0) putchar('\n');
    print_rows_left(number_at(answer, "row_count"), rows_at(answer, "threads"));
    if (!is_whole) print_line("Small locals are left out; --name PATTERN shows all of those threads.");
}

command threads_command = {.question = &threads_question,
                           .examples = "  heaplapse threads java_pid4242.hprof\n"
                                       "  heaplapse threads app.lapse --name 'http-*'\n",
                           .print = print,
                           .rows_in_text = "20",
                           .switch_in_text = "grouped"};
