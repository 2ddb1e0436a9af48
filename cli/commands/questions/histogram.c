#include "analysis/histogram/histogram.h"
#include "base/text/pattern.h"
#include "cli/output/output.h"
#include "cli/output/table.h"
#include "cli/reading.h"

#include <inttypes.h>

static const char *name_of(const histogram_row *row) {
    return row->type ? row->type->name : "(classes loaded after the walk)";
}

static const char *loader_name(const hl_class *type) {
    return type->loader_class ? type->loader_class->name : "boot";
}

/* Returns how many rows match. */
static size_t keep_rows(histogram *result, const char *pattern, uint64_t top) {
    size_t matching = 0;
    for (size_t i = 0; i < result->rows.count; i++) {
        if (pattern && !pattern_matches(pattern, name_of(&result->rows.items[i]))) continue;
        result->rows.items[matching++] = result->rows.items[i];
    }
    result->rows.count = matching < top ? matching : top;
    return matching;
}

static void print_as_json(const histogram *result, const reading *input) {
    json_t *document = json_object();
    put_number(document, "dump", result->dump.number);
    put_flag(document, "truncated", input->status == HL_TRUNCATED);
    put_number(document, "objects", result->dump.counts.objects);
    put_number(document, "bytes", result->dump.counts.bytes);
    json_t *classes = put_array(document, "classes");
    for (size_t i = 0; i < result->rows.count; i++) {
        const histogram_row *row = &result->rows.items[i];
        json_t *entry = append_object(classes);
        put_text(entry, "class", name_of(row));
        put_number(entry, "objects", row->counts.objects);
        put_number(entry, "bytes", row->counts.bytes);
        put_number(entry, "new", row->counts.born);
        put_number(entry, "survived", row->counts.objects - row->counts.born);
        put_number(entry, "returned", row->counts.returned);
        put_number(entry, "died", row->counts.died);
        put_number(entry, "loader_id", row->type ? row->type->loader : 0);
        put_text(entry, "loader_class", row->type && row->type->loader_class ? loader_name(row->type) : NULL);
        if (!result->dump.scanned) continue;
        put_number(entry, "unreached_objects", row->unreached_objects);
        put_number(entry, "unreached_bytes", row->unreached_bytes);
    }
    print_json(document);
}

static void print_as_text(const histogram *result, size_t matching) {
    const hl_counts *total = &result->dump.counts;
    print_line("Dump %" PRIu32 ": %s objects, %s; %s new, %s died", result->dump.number,
               grouped_text(total->objects).text, size_text(total->bytes).text,
               grouped_text(total->born).text, grouped_text(total->died).text);
    table rows = {0};
    table_columns(&rows, result->dump.scanned
                             ? "Objects|Bytes|New|Survived|Died|Unreached|Unreached bytes|<Class"
                             : "Objects|Bytes|New|Survived|Died|<Class");
    for (size_t i = 0; i < result->rows.count; i++) {
        const histogram_row *row = &result->rows.items[i];
        table_count(&rows, row->counts.objects);
        table_count(&rows, row->counts.bytes);
        table_count(&rows, row->counts.born);
        table_count(&rows, row->counts.objects - row->counts.born);
        table_count(&rows, row->counts.died);
        if (result->dump.scanned) {
            table_count(&rows, row->unreached_objects);
            table_count(&rows, row->unreached_bytes);
        }
        if (row->name_is_shared) {
            table_cell(&rows, "%s (loader %s #%" PRIu64 ")", name_of(row), loader_name(row->type),
                       row->type->loader);
        } else {
            table_cell(&rows, "%s", name_of(row));
        }
    }
    table_print(&rows);
    if (matching > result->rows.count)
        print_line("... and %s more", grouped_text(matching - result->rows.count).text);
}

static int run(const invocation *call) {
    reading input;
    uint64_t top = UINT64_MAX;
    uint64_t order = BY_BYTES;
    if (!reading_from(&input, call, HL_LAST_DUMP) || !flag_number(call, "top", UINT64_MAX, &top) ||
        !flag_choice(call, "sort", &order)) {
        return EXIT_USAGE;
    }
    histogram result = {0};
    reading_run(&input, histogram_listener(&result));
    if (result.dump.number != 0) {
        histogram_sort(&result, (histogram_order)order);
        const char *pattern = flag_value(call, "class");
        size_t matching = keep_rows(&result, pattern, top);
        if (flag_value(call, "json")) {
            print_as_json(&result, &input);
        } else {
            print_as_text(&result, matching);
        }
        if (pattern && matching == 0)
            say("no class is called '%s'; * stands for any part of a name", pattern);
        if (order == BY_UNREACHED && !result.dump.scanned)
            say("this dump has no unreached objects: record with --scan full");
    }
    histogram_free(&result);
    return reading_finish(&input);
}

const command histogram_command = {
    .name = "histogram",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "List a dump's objects by class, with births and deaths since the dump before",
    .examples = "  heaplapse histogram app.lapse --top 20\n"
                "  heaplapse histogram app.lapse --dump 3 --sort growth --class 'com.shop.*'\n",
    .flags = (const flag[]){{"dump", "N", "Which dump (default: the last)"},
                            {"top", "N", "List only this many classes"},
                            {"sort", "bytes|objects|new|died|growth|unreached",
                             "What comes first (default: bytes)"},
                            {"class", "PATTERN", "List only these classes; * stands for any characters"},
                            FLAG_JSON,
                            {0}},
    .run = run};
