#include "cli/commands/leaks/leaks_text.h"

#include <math.h>

/* A change of less than this share of all changes is folded into one line, as is any past so many. */
enum { LEAST_SHARE = 50, MOST_LINES = 8 };

static const char *word_for(const char *key, const char *const (*words)[2]) {
    while ((*words)[0] && strcmp((*words)[0], key) != 0) words++;
    return (*words)[0] ? (*words)[1] : key;
}

static const char *const judgements[][2] = {{"fluctuating", "goes up and down"},
                                            {"levelled_off", "has levelled off"},
                                            {"slowing", "is slowing down"},
                                            {"unclear", "too early to tell"},
                                            {"bounded", "fills room that is fixed"},
                                            {"moved", "takes in objects from elsewhere"},
                                            {"class_loading", "classes that load as they are needed"},
                                            {"awaits_collection", "goes when its references are cleared"},
                                            {"follows_keys", "a weak map that follows its keys"},
                                            {"ignored", "an accepted leak"},
                                            {0}};

static const char *const resource_names[][2] = {{"heap", "The heap"},
                                                {"direct_buffers", "Direct buffers"},
                                                {"mapped_buffers", "Mapped buffers"},
                                                {"metaspace", "Metaspace"},
                                                {"classes", "Classes"},
                                                {"threads", "Threads"},
                                                {"descriptors", "Descriptors"},
                                                {"resident", "Resident memory"},
                                                {"native", "Other native memory"},
                                                {0}};

static const char *const limit_names[][2] = {{"heap", "the heap"},
                                             {"direct_buffers", "direct memory"},
                                             {"descriptors", "file descriptors"},
                                             {"resident", "the container's memory"},
                                             {0}};

static short_text span_text(const json_t *object, const char *key) {
    return duration_text((uint64_t)fmin(real_at(object, key) * 1e6, 0x1p63));
}

static bool is_word(const json_t *object, const char *key, const char *word) {
    return strcmp(text_at(object, key), word) == 0;
}

void print_out_of_memory(const json_t *answer) {
    if (has_member(answer, "out_of_memory_dump"))
        print_line("The JVM ran out of memory at dump %" PRIu64
                   ". heaplapse suspects shows what fills that one.",
                   number_at(answer, "out_of_memory_dump"));
}

void print_headline(const json_t *answer) {
    char range[96];
    snprintf(range, sizeof range, "%s %" PRIu64 " to %" PRIu64 " (%s)",
             flag_at(answer, "is_inferred") ? "files" : "dumps", number_at(answer, "from"),
             number_at(answer, "to"), span_text(answer, "duration_ms").text);
    uint64_t found = number_at(answer, "row_count");
    if (found > 0) {
        print_line("leak: %" PRIu64 " suspect%s in %s", found, plural(found), range);
    } else if (is_word(answer, "verdict", "steady")) {
        print_line("steady: No leak in %s, and memory is not rising.", range);
    } else if (flag_at(answer, "is_accepted")) {
        print_line("growing: only what you accepted keeps growing in %s.", range);
    } else if (has_member(answer, "out_of_memory_dump")) {
        print_line("growing: memory is rising in %s, but no holder rose as a leak does.", range);
    } else {
        print_line("growing: memory is rising in %s, but nothing is a suspect yet. %s.", range,
                   flag_at(answer, "is_inferred") ? "Take more dumps" : "Record for longer");
    }
    print_out_of_memory(answer);
}

static void put_term(table *sum, double heap, double native, const char *what, const char *remark) {
    char outside[64] = "";
    if (native != 0) snprintf(outside, sizeof outside, ", %s outside the heap", change_text(native).text);
    table_cell(sum, "  %s", change_text(heap).text);
    table_cell(sum, "%s%s%s%s", what, *remark ? ": " : "", remark, outside);
}

typedef struct fold {
    uint64_t count;
    double heap;
    double native;
} fold;

static void put_fold(table *sum, fold folded, const char *noun, const char *remark) {
    char what[64];
    snprintf(what, sizeof what, "%" PRIu64 " %s%s", folded.count, noun, plural(folded.count));
    if (folded.count > 0) put_term(sum, folded.heap, folded.native, what, remark);
}

static double size_of_change(const json_t *holder) {
    return fabs(real_at(holder, "grown_bytes")) + fabs(real_at(holder, "native_grown_bytes"));
}

static bool is_worth_a_line(const json_t *answer, const json_t *holder) {
    double all = 0;
    size_t larger = 0;
    EACH_ROW(other, answer, "holders") {
        all += size_of_change(other);
        larger += size_of_change(other) > size_of_change(holder);
    }
    bool is_leak = is_word(holder, "judgement", "leak") || is_word(holder, "judgement", "ignored");
    return is_leak ? larger < 2 * MOST_LINES
                   : larger < MOST_LINES && size_of_change(holder) >= fmax(all / LEAST_SHARE, 1024);
}

static void print_sum(const json_t *answer) {
    table sum = {0};
    table_columns(&sum, "Live heap|<Held by");
    fold trifles = {0};
    fold others = {0};
    EACH_ROW(holder, answer, "holders") {
        double heap = real_at(holder, "grown_bytes");
        double native = real_at(holder, "native_grown_bytes");
        fold *folded = is_word(holder, "judgement", "trifle") ? &trifles
                       : is_worth_a_line(answer, holder)      ? NULL
                                                              : &others;
        if (folded) *folded = (fold){folded->count + 1, folded->heap + heap, folded->native + native};
        if (!folded)
            put_term(&sum, heap, native, text_at(holder, "holder"),
                     word_for(text_at(holder, "judgement"), judgements));
    }
    put_fold(&sum, trifles, "trifle", "rising, but by too little to matter");
    put_fold(&sum, others, "smaller change", "");
    put_term(&sum, real_at(answer, "unexplained_bytes"), 0, "unexplained", "");
    const json_t *heap = row_at(answer, "resources", 0);
    char whole[96];
    snprintf(whole, sizeof whole, "in all, from %s to %s", size_at(heap, "first").text,
             size_at(heap, "last").text);
    put_term(&sum, real_at(answer, "grown_bytes"), 0, whole, "");
    table_print(&sum);
}

static short_text amount_at(const json_t *row, const char *key) {
    bool is_count = is_word(row, "resource", "classes") || is_word(row, "resource", "threads") ||
                    is_word(row, "resource", "descriptors");
    return is_count ? count_at(row, key) : size_at(row, key);
}

static void print_outside(const json_t *answer) {
    table rows = {0};
    table_columns(&rows, "<Outside the heap|First|Last|Limit|<");
    EACH_ROW(row, answer, "resources") {
        if (row_position == 0) continue;
        table_cell(&rows, "%s", word_for(text_at(row, "resource"), resource_names));
        table_cell(&rows, "%s", amount_at(row, "first").text);
        table_cell(&rows, "%s", amount_at(row, "last").text);
        table_cell(&rows, "%s", has_member(row, "limit") ? amount_at(row, "limit").text : "");
        table_cell(&rows, "%s", flag_at(row, "is_rising") ? "rising" : "");
    }
    putchar('\n');
    table_print(&rows);
}

static void print_advice(const json_t *answer, const json_t *row) {
    if (is_word(row, "resource", "descriptors")) {
        putchar('\n');
        print_paragraph("", "Files or sockets are opened and not closed. ls -l /proc/PID/fd shows which.");
    }
    if (!is_word(row, "resource", "native")) return;
    putchar('\n');
    print_paragraph(
        "", "Resident memory is rising that the heap, buffers and Metaspace do not explain. It is native.");
    EACH_ROW(type, answer, "with_cleaners") {
        print_line("  %s new %s objects have a cleaner or a finalizer, and may own it: close them after use.",
                   count_at(type, "objects").text, text_at(type, "class"));
    }
    print_paragraph("", "Next, start the JVM with -XX:NativeMemoryTracking=summary and compare two runs of "
                        "jcmd PID VM.native_memory. If that does not grow, a native library or malloc holds "
                        "it: try jcmd PID System.trim_native_heap, and then a malloc profiler.");
}

void print_verdict(const json_t *answer) {
    print_headline(answer);
    bool rises_outside = false;
    const json_t *first_out = NULL;
    EACH_ROW(row, answer, "resources") {
        rises_outside |= row_position > 0 && flag_at(row, "is_rising");
        if (has_member(row, "exhausted_in_ms") &&
            !(real_at(first_out, "exhausted_in_ms") < real_at(row, "exhausted_in_ms")))
            first_out = row;
    }
    if (flag_at(answer, "is_inferred") && number_at(answer, "dump_count") < number_at(answer, "dumps_needed"))
        print_line("So few files cannot tell a leak from a cache that fills; %" PRIu64 " or more can.",
                   number_at(answer, "dumps_needed"));
    if (first_out)
        print_line("At this pace %s (%s) will run out in %s.",
                   word_for(text_at(first_out, "resource"), limit_names), amount_at(first_out, "limit").text,
                   span_text(first_out, "exhausted_in_ms").text);
    putchar('\n');
    print_files(answer);
    print_sum(answer);
    if (rises_outside || (rows_at(answer, "resources") > 1 && rows_at(answer, "suspects") == 0))
        print_outside(answer);
    EACH_ROW(row, answer, "resources") {
        if (flag_at(row, "is_rising")) print_advice(answer, row);
    }
}
