#include "cli/output/answer_text.h"

static void print_ties(const char *lead, const json_t *changes, const char *key, const char *count_key) {
    EACH_ROW(tie, changes, key) {
        bool is_strong = strcmp(text_at(tie, "strength"), "strong") == 0;
        print_line("  %s %s%s #%" PRIu64 " by %s%s%s%s%s", lead, NAME_OF(tie), number_at(tie, "id"),
                   text_at(tie, "through"), is_strong ? "" : ", ", is_strong ? "" : text_at(tie, "strength"),
                   has_member(tie, "value") ? ": " : "", text_at(tie, "value"));
    }
    uint64_t left = number_at(changes, count_key) - rows_at(changes, key);
    if (left > 0) print_line("  %s %s more", lead, grouped_text(left).text);
}

/* Those that differ from the stage before, which may be null. */
static void print_values(const json_t *stage, const json_t *before) {
    const char *whole = text_at(stage, "value");
    bool repeats_fields = text_ends_with(whole, "}");
    if (*whole && !repeats_fields && strcmp(whole, text_at(before, "value")) != 0)
        print_line("  = %s", whole);
    EACH_ROW(field, stage, "fields") {
        if (!json_equal(field, row_at(before, "fields", field_position)))
            print_line("  = %s %s", text_at(field, "name"), text_at(field, "value"));
    }
}

static void print_stage(const json_t *stage, const json_t *before) {
    const json_t *in = json_object_get(stage, "in");
    const json_t *out = json_object_get(stage, "out");
    print_line("Dump %" PRIu64 ": retains %s; %" PRIu64 " pointer%s in, %" PRIu64 " out%s%s",
               number_at(stage, "dump"), size_at(stage, "retained_bytes").text, number_at(in, "count"),
               plural(number_at(in, "count")), number_at(out, "count"),
               number_at(stage, "roots") ? "; a root" : "",
               flag_at(stage, "strong") ? "" : "; no strong path");
    print_values(stage, before);
    print_ties("- from", in, "lost", "lost_count");
    print_ties("+ from", in, "gained", "gained_count");
    print_ties("- to  ", out, "lost", "lost_count");
    print_ties("+ to  ", out, "gained", "gained_count");
}

static void put_part(buffer *out, const json_t *part) {
    const char *value = text_at(part, "value");
    if (json_is_null(part)) buffer_put_string(out, "null");
    buffer_put_string(out, *value ? value : text_at(part, "class"));
    if (!has_member(part, "id")) return;
    buffer_put_string(out, " #");
    text_put_number(out, number_at(part, "id"));
}

static void print_contents(const json_t *contents) {
    bool is_map = strcmp(text_at(contents, "kind"), "entries") == 0;
    uint64_t size = number_at(contents, "size");
    uint64_t end = number_at(contents, "offset") + rows_at(contents, "items");
    putchar('\n');
    print_line("Contents in dump %" PRIu64 ": %s %s", number_at(contents, "dump"), grouped_text(size).text,
               is_map      ? size == 1 ? "entry" : "entries"
               : size == 1 ? "element"
                           : "elements");
    EACH_ROW(item, contents, "items") {
        buffer text = {0};
        if (is_map) put_part(&text, json_object_get(item, "key"));
        if (is_map) buffer_put_string(&text, " => ");
        put_part(&text, json_object_get(item, "value"));
        print_line("  [%" PRIu64 "] %s", number_at(item, "position"), buffer_string(&text));
        buffer_free(&text);
    }
    if (end < number_at(contents, "recorded")) {
        print_line("  ... and %s more; --offset %" PRIu64 " goes on, and --top N shows N",
                   grouped_text(size - end).text, end);
    } else if (number_at(contents, "recorded") < size) {
        print_line("  ... only the first %s are read", count_at(contents, "recorded").text);
    }
}

static void print(const invocation *call, const json_t *life) {
    (void)call;
    if (!has_member(life, "born")) {
        print_line("%s #%" PRIu64 ", which no dump has", text_at(life, "class"), number_at(life, "id"));
        print_creator("Created by ", life);
        return;
    }
    print_line("%s%s #%" PRIu64 ", %s", NAME_OF(life), number_at(life, "id"), size_at(life, "bytes").text);
    if (has_member(life, "thread")) print_line("The thread %s", text_at(life, "thread"));
    if (has_member(life, "address")) print_line("At address 0x%" PRIx64, number_at(life, "address"));
    bool has_died = has_member(life, "died");
    if (flag_at(life, "has_identity"))
        print_line("Born by dump %" PRIu64 "; %s dump %" PRIu64, number_at(life, "born"),
                   has_died ? "dead by" : "alive in", number_at(life, has_died ? "died" : "last_seen"));
    print_creator("Created by ", life);
    if (rows_at(life, "allocation_stack") > 0) print_line("Allocated");
    print_stack("  ", life, SIZE_MAX);
    putchar('\n');
    EACH_ROW(stage, life, "dumps") print_stage(stage, row_at(life, "dumps", stage_position - 1));
    if (has_member(life, "contents")) print_contents(json_object_get(life, "contents"));
}

command object_command = {.question = &object_question,
                          .examples = "  heaplapse object app.lapse 4711\n"
                                      "  heaplapse object app.lapse 4711 --from 10 --to 12 --json\n",
                          .print = print,
                          .rows_in_text = "8"};
