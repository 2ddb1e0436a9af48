#include "analysis/export/hprof_export.h"
#include "analysis/values/value_table.h"
#include "cli/export/table_files.h"
#include "cli/output/output_file.h"

#include <inttypes.h>
#include <stdio.h>

enum { FORMAT_HPROF, FORMAT_SQLITE, FORMAT_CSV };
enum { NAME_BYTES = 160 };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static bool export_hprof(analysis *session, uint32_t dump, const char *path) {
    output_file out;
    bool ok = output_open(&out, session->call, path) &&
              hprof_export(&session->recording, dump, write_to_fd, &out.fd, &session->error);
    end_progress();
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "heap dump");
    if (!source_has_values(&session->recording))
        say("it was recorded without --values on, so its strings and numbers are blank");
    return true;
}

/* One that differs between the recordings of a fleet. */
static void name_recording(char name[NAME_BYTES], const summary *recording) {
    const char *host = summary_property(recording, "host");
    snprintf(name, NAME_BYTES, "%.100s-%" PRIu64 "-%" PRIu64, *host ? host : "unknown", recording->pid,
             recording->start_ms);
    for (char *at = name; *(at += strspn(at, NAME_CHARACTERS));) *at = '_';
}

static int export(analysis *session) {
    const invocation *call = session->call;
    const char *path = flag_value(call, "output");
    const char *chosen = flag_value(call, "dump");
    uint64_t format = 0;
    flag_choice(call, "format", &format);
    uint32_t first = 1;
    uint32_t last = source_dump_count(&session->recording);
    if (format == FORMAT_HPROF || (chosen ? strcmp(chosen, "all") != 0 : last > 0))
        first = last = choose_dump(session, chosen, last);
    if (first == 0) return EXIT_FAILED;
    char usual_name[NAME_BYTES];
    name_recording(usual_name, &session->recording.summary);
    const char *name = flag_value(call, "name") ? flag_value(call, "name") : usual_name;
    bool ok = false;
    switch (format) {
    case FORMAT_HPROF: ok = export_hprof(session, last, path); break;
    case FORMAT_SQLITE: ok = export_sqlite(session, first, last, path); break;
    default: ok = export_csv(session, first, last, path, name);
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    const char *name = flag_value(call, "name");
    const char *dump = flag_value(call, "dump");
    uint64_t format = 0;
    if (!path || !flag_value(call, "format"))
        return usage_error(call, "export needs --format hprof, sqlite or csv, and -o OUT");
    if (!flag_choice(call, "format", &format)) return EXIT_USAGE;
    if (name && (format != FORMAT_CSV || !*name || name[strspn(name, NAME_CHARACTERS)]))
        return usage_error(
            call, "option '--name' is for csv, and takes letters, digits, dots, hyphens and underscores");
    if (format == FORMAT_HPROF && dump && strcmp(dump, "all") == 0)
        return usage_error(call, "an HPROF file holds one dump; export each with --dump N");
    if (format != FORMAT_HPROF && strcmp(path, "-") == 0)
        return usage_error(call, "only hprof can go to standard output; give -o a path");
    return format == FORMAT_CSV || may_write(call, path) ? run_analysis(call, export) : EXIT_FAILED;
}

const command export_command = {
    .name = "export",
    .operands = "FILE --format FORMAT -o OUT",
    .operand_count = 1,
    .needs = NEEDS_VALUES,
    .summary = "Write a dump as HPROF, or a recording as SQLite or CSV tables",
    .examples = "  heaplapse export app.lapse --format hprof --dump 3 -o app-3.hprof\n"
                "  heaplapse export app.lapse --format sqlite -o app.db\n"
                "  heaplapse export app.lapse --format csv -o fleet\n",
    .flags =
        (const flag[]){{"format", "hprof|sqlite|csv", "For MAT and VisualVM; for SQL; for DuckDB and Spark"},
                       {"output", "PATH", "The file, or for csv a folder that recordings may share; also -o"},
                       {"dump", "DUMP",
                        "Which dump's pointers, roots and values; for tables, also all (default: the last)"},
                       {"name", "NAME", "For csv, the recording's name (default: its host, pid and start)"},
                       FLAG_OVERWRITE,
                       FLAG_MEMORY,
                       {0}},
    .run = run};
