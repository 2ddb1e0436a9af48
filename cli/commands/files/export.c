#include "analysis/export/folded_stacks.h"
#include "analysis/export/hprof_export.h"
#include "cli/export/table_files.h"
#include "cli/output/output_file.h"
#include "snapshot/columns/value_table.h"

#include <inttypes.h>
#include <stdio.h>

enum { FORMAT_HPROF, FORMAT_SQLITE, FORMAT_CSV, FORMAT_FOLDED };
enum { NAME_BYTES = 160 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static bool export_hprof(const invocation *call, query *asked, uint32_t dump, const char *path) {
    output_file out;
    bool ok = output_open(&out, call, path) &&
              hprof_export(asked->recording, dump, write_to_fd, &out.fd, &asked->error);
    end_progress();
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "heap dump");
    if (!source_has_values(asked->recording))
        say("it was recorded without --values on, so its strings and numbers are blank");
    return true;
}

static bool export_folded(const invocation *call, query *asked, uint32_t dump, const char *path) {
    output_file out;
    bool ok = output_open(&out, call, path) &&
              folded_stacks_export(asked->recording, dump, write_to_fd, &out.fd, &asked->error);
    end_progress();
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "profile");
    return true;
}

static bool holds_one_dump(uint64_t format) {
    return format == FORMAT_HPROF || format == FORMAT_FOLDED;
}

/* One that differs between the recordings of a fleet. */
static void name_recording(char name[NAME_BYTES], const summary *recording) {
    const char *host = summary_property(recording, "host");
    snprintf(name, NAME_BYTES, "%.100s-%" PRIu64 "-%" PRIu64, *host ? host : "unknown", recording->pid,
             recording->start_ms);
    for (char *at = name; *(at += strspn(at, NAME_CHARACTERS));) *at = '_';
}

static bool export(query *asked, void *context) {
    const invocation *call = context;
    const char *path = flag_value(call, "output");
    const char *chosen = flag_value(call, "dump");
    uint64_t format = 0;
    flag_choice(call, "format", &format);
    uint32_t first = 1;
    uint32_t last = source_dump_count(asked->recording);
    if (holds_one_dump(format) || (chosen ? strcmp(chosen, "all") != 0 : last > 0))
        first = last = query_chosen_dump(asked);
    if (first == 0) return false;
    char usual_name[NAME_BYTES];
    name_recording(usual_name, &asked->recording->summary);
    const char *name = flag_value(call, "name") ? flag_value(call, "name") : usual_name;
    switch (format) {
    case FORMAT_HPROF: return export_hprof(call, asked, last, path);
    case FORMAT_FOLDED: return export_folded(call, asked, last, path);
    case FORMAT_SQLITE: return export_sqlite(call, asked, first, last, path);
    default: return export_csv(call, asked, first, last, path, name);
    }
}

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    const char *name = flag_value(call, "name");
    const char *dump = flag_value(call, "dump");
    uint64_t format = 0;
    if (!path || !flag_value(call, "format"))
        return usage_error(call, "export needs --format hprof, sqlite, csv or folded, and -o OUT");
    if (!flag_choice(call, "format", &format)) return EXIT_USAGE;
    if (name && (format != FORMAT_CSV || !*name || name[strspn(name, NAME_CHARACTERS)]))
        return usage_error(
            call, "option '--name' is for csv, and takes letters, digits, dots, hyphens and underscores");
    if (holds_one_dump(format) && dump && strcmp(dump, "all") == 0)
        return usage_error(call, "such a file holds one dump; export each with --dump N");
    if (!holds_one_dump(format) && strcmp(path, "-") == 0)
        return usage_error(call, "only hprof and folded can go to standard output; give -o a path");
    if (format != FORMAT_CSV && !may_write(call, path)) return EXIT_FAILED;
    query asked = terminal_query(&(question){.name = "export", .parameters = PARAMETERS(DUMP_PARAMETER)});
    input file = {.fd = -1};
    bool ok = give_arguments(&asked, call) &&
              input_open(&file, call->operands[0], READ_OFTEN, &asked.error) &&
              query_open(&asked, &file, export, (void *)call);
    input_close(&file);
    return ok || asked.error.status != HL_OK ? say_outcome(call, file.name, &asked.error) : EXIT_FAILED;
}

const command export_command = {
    .name = "export",
    .operands = "FILE --format FORMAT -o OUT",
    .operand_count = 1,
    .summary = "Write a dump as HPROF or for a flame graph, or a recording as SQLite or CSV tables",
    .examples = "  heaplapse export app.lapse --format hprof --dump 3 -o app-3.hprof\n"
                "  heaplapse export app.lapse --format sqlite -o app.db\n"
                "  heaplapse export app.lapse --format csv -o fleet\n"
                "  heaplapse export app.hprof --format folded -o - | flamegraph.pl >heap.svg\n",
    .flags =
        (const flag[]){{"format", "hprof|sqlite|csv|folded",
                        "For MAT and VisualVM; for SQL; for DuckDB and Spark; for flame graphs"},
                       {"output", "PATH", "The file, or for csv a folder that recordings may share; also -o"},
                       {"dump", "DUMP",
                        "Which dump's pointers, roots and values; for tables, also all (default: the last)"},
                       {"name", "NAME", "For csv, the recording's name (default: its host, pid and start)"},
                       FLAG_OVERWRITE,
                       FLAG_MAPPING,
                       FLAG_MEMORY,
                       {0}},
    .run = run};
