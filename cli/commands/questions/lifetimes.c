#include "analysis/lifetimes/lifetimes.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

#include <stdio.h>

enum { ROWS_IN_TEXT = 30 };

/* Those that an object born after the first dump can have reached. */
static size_t bands_in(uint32_t first, uint32_t last) {
    size_t count = 1;
    while (count < AGE_BANDS && band_first_age(count) < last - first) count++;
    return count;
}

static void print_as_json(const analysis *session, const lifetime_rows *rows, uint32_t first, uint32_t last) {
    json_t *document = analysis_document(session);
    put_number(document, "from", first);
    put_number(document, "to", last);
    json_t *classes = put_array(document, "classes");
    for (size_t i = 0; i < rows_to_show(session, rows->count, ROWS_IN_TEXT); i++) {
        const lifetime_row *row = &rows->items[i];
        json_t *entry = append_object(classes);
        put_text(entry, "class", row->type->name);
        put_number(entry, "born", row->born);
        put_number(entry, "died", row->born - lifetime_born_and_alive(row));
        put_number(entry, "from_start", row->from_start);
        json_t *ages = put_array(entry, "ages");
        for (size_t band = 0; band < bands_in(first, last); band++) {
            json_t *age = append_object(ages);
            put_number(age, "age", band_first_age(band));
            put_number(age, "alive", row->alive[band]);
            put_number(age, "eligible", row->eligible[band]);
            put_number(age, "reached", row->reached[band]);
        }
    }
    print_json(document);
}

static void add_titles(table *out, size_t bands) {
    table_columns(out, "Born");
    char title[32];
    for (size_t band = 1; band < bands; band++) {
        snprintf(title, sizeof title, "Lived %u", band_first_age(band));
        table_columns(out, title);
    }
    for (size_t band = 0; band < bands; band++) {
        uint32_t age = band_first_age(band);
        snprintf(title, sizeof title, band == bands - 1 && band > 1 ? "Age %u+" : "Age %u", age);
        if (band > 1 && band < bands - 1) snprintf(title, sizeof title, "Age %u-%u", age, 2 * age - 1);
        table_columns(out, title);
    }
    table_columns(out, "From start|<Class");
}

static void print_as_text(const analysis *session, const lifetime_rows *rows, uint32_t first, uint32_t last) {
    size_t bands = bands_in(first, last);
    size_t shown = rows_to_show(session, rows->count, ROWS_IN_TEXT);
    print_line("Objects born in dumps %u to %u: the share that lived so many dumps, and the ages of those in "
               "dump %u",
               first + 1, last, last);
    table out = {0};
    add_titles(&out, bands);
    for (size_t i = 0; i < shown; i++) {
        const lifetime_row *row = &rows->items[i];
        table_count(&out, row->born);
        for (size_t band = 1; band < bands; band++) {
            if (row->eligible[band] == 0) table_cell(&out, "-");
            if (row->eligible[band] != 0)
                table_cell(&out, "%.0f%%", 100 * (double)row->reached[band] / (double)row->eligible[band]);
        }
        for (size_t band = 0; band < bands; band++) table_count(&out, row->alive[band]);
        table_count(&out, row->from_start);
        table_cell(&out, "%s", row->type->name);
    }
    table_print(&out);
    print_rows_left(rows->count, shown);
}

static int measure(analysis *session) {
    uint32_t first = 0;
    uint32_t last = 0;
    lifetime_rows rows = {0};
    if (choose_range(session, &first, &last) &&
        (first < last ||
         fail(&session->error, HL_INVALID, "lifetimes needs two dumps or more; record for longer")) &&
        lifetimes_measure(&rows, &session->recording, first, last, session->class_pattern, &session->error)) {
        end_progress();
        (session->as_json ? print_as_json : print_as_text)(session, &rows, first, last);
    }
    array_free(&rows);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, measure);
}

const command lifetimes_command = {.name = "lifetimes",
                                   .operands = "FILE",
                                   .operand_count = 1,
                                   .needs = NEEDS_IDENTITY,
                                   .summary = "Show how long the objects of each class live",
                                   .examples = "  heaplapse lifetimes app.lapse --class 'com.shop.*'\n",
                                   .flags = (const flag[]){FLAG_FROM,
                                                           FLAG_TO,
                                                           {"class", "PATTERN", "Only these classes"},
                                                           {"top", "N", "List this many"},
                                                           FLAG_JSON,
                                                           {0}},
                                   .run = run};
