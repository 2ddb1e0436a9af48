#include "cli/output/answer_text.h"
#include "hprof/import.h"

#include <math.h>

static short_text pause_of(const json_t *row) {
    return duration_text((uint64_t)fmin(round(real_at(row, "pause_ms") * 1e6), 0x1p63));
}

static void print_dumps(const json_t *info) {
    table rows = {0};
    table_columns(&rows, "Dump|<Time|Objects|Size|New|Survived|Died|Pointers|Pause|<Label");
    EACH_ROW(dump, info, "dumps") {
        const char *trigger = text_at(dump, "trigger");
        table_members(&rows, dump, "dump");
        table_cell(&rows, "%s", time_text(number_at(dump, "time_ms")).text);
        table_members(&rows, dump, "objects|$bytes|new|survived|died|pointers");
        table_cell(&rows, "%s", pause_of(dump).text);
        bool is_last_words = strcmp(trigger, "oom") == 0 || strcmp(trigger, "exit") == 0;
        table_cell(&rows, is_last_words ? "%s(on %s)" : "%s%.0s", text_at(dump, "label"), trigger);
    }
    table_print(&rows);
}

static void print_gap(const json_t *dump) {
    print_line("In dump %" PRIu64 " the JVM counted %s of used heap, and the walk reached %s.",
               number_at(dump, "dump"), size_at(dump, "heap_used_bytes").text, size_at(dump, "bytes").text);
    if (!has_member(dump, "unreached_bytes")) {
        print_line("Record with --scan full to see what the rest is.");
        return;
    }
    print_line("Unreached: %s in %s objects (garbage, fillers, objects made since the walk, or with no "
               "visible path).",
               size_at(dump, "unreached_bytes").text, count_at(dump, "unreached_objects").text);
    print_line(
        "Not in any object: %s (space that the collector has set aside, or garbage that it does not list).",
        size_at(dump, "unexplained_bytes").text);
    print_line("heaplapse histogram --sort unreached lists the unreached by class.");
}

/* A figure that is unknown or nothing is left out. */
static void add_figure(buffer *line, const json_t *figures, const char *key, const char *limit_key,
                       const char *what) {
    if (number_at(figures, key) == 0) return;
    short_text (*text_at_key)(const json_t *, const char *) = strstr(key, "_bytes") ? size_at : count_at;
    if (line->size > 0) buffer_put_string(line, ", ");
    buffer_put_string(line, text_at_key(figures, key).text);
    buffer_put_string(line, what);
    if (!limit_key || number_at(figures, limit_key) == 0) return;
    buffer_put_string(line, " (limit ");
    buffer_put_string(line, text_at_key(figures, limit_key).text);
    buffer_put_byte(line, ')');
}

static void print_resources(const json_t *dump) {
    const json_t *figures = json_object_get(dump, "resources");
    if (!figures) return;
    buffer line = {0};
    add_figure(&line, figures, "resident_bytes", "memory_limit", " resident");
    add_figure(&line, figures, "direct_bytes", "direct_max", " of direct buffers");
    add_figure(&line, figures, "mapped_bytes", NULL, " mapped");
    add_figure(&line, figures, "metaspace_bytes", NULL, " of Metaspace");
    add_figure(&line, figures, "classes", NULL, " classes");
    add_figure(&line, figures, "threads", NULL, " threads");
    add_figure(&line, figures, "descriptors", "descriptor_limit", " descriptors");
    if (line.size > 0) print_line("The process had %s.", buffer_string(&line));
    buffer_free(&line);
}

static void print_import(const json_t *info, const json_t *properties, const json_t *dump) {
    const char *label = text_at(dump, "label");
    print_line("An HPROF dump of %s%s%s", time_text(number_at(info, "start_ms")).text, *label ? ", " : "",
               label);
    print_line("JVM      %s, with compressed pointers %s", text_at(properties, "jvm_version"),
               text_at(properties, "compressed_pointers"));
    print_line("Heap     %s objects, %s, %s pointers", count_at(dump, "objects").text,
               size_at(dump, "bytes").text, count_at(dump, "pointers").text);
    print_line("Its objects have no identity, so it cannot show what grows. heaplapse dominators shows what "
               "is large.");
}

/* Only engine=auto changes the engine, and only once. */
static void print_engines(const json_t *info, const json_t *properties) {
    const char *first = has_member(properties, "first_engine") ? text_at(properties, "first_engine")
                                                               : text_at(row_at(info, "dumps", 0), "engine");
    const char *reason = text_at(properties, "first_engine_reason");
    EACH_ROW(dump, info, "dumps") {
        if (strcmp(text_at(dump, "engine"), first) == 0) continue;
        print_line("Engine   %s at first, and %s from dump %" PRIu64
                   ", because tags would then have paused the program for long",
                   first, text_at(dump, "engine"), number_at(dump, "dump"));
        return;
    }
    if (*first) print_line("Engine   %s%s%s", first, *reason ? ", because " : "", reason);
}

static void print(const invocation *call, const json_t *info) {
    (void)call;
    const json_t *properties = json_object_get(info, "properties");
    if (number_at(info, "start_ms") == 0) return;
    if (strcmp(text_at(row_at(info, "dumps", 0), "engine"), HPROF_ENGINE) == 0) {
        print_import(info, properties, row_at(info, "dumps", 0));
        return;
    }
    print_line("Program  %s (pid %" PRIu64 " on %s)", text_at(properties, "main"), number_at(info, "pid"),
               text_at(properties, "host"));
    print_line("JVM      %s %s, collector %s", text_at(properties, "jvm_name"),
               text_at(properties, "jvm_version"), text_at(properties, "collector"));
    print_engines(info, properties);
    print_line("Started  %s", time_text(number_at(info, "start_ms")).text);
    if (has_member(info, "end_reason"))
        print_line("Ended    %s: %s", time_text(number_at(info, "end_ms")).text, text_at(info, "end_reason"));
    putchar('\n');
    if (rows_at(info, "dumps") == 0) {
        print_line(
            "No whole dump. One is taken after each interval (%s), by heaplapse dump, and with --on-exit on.",
            text_at(properties, "interval"));
    } else {
        print_dumps(info);
        putchar('\n');
        print_gap(row_at(info, "dumps", rows_at(info, "dumps") - 1));
        print_resources(row_at(info, "dumps", rows_at(info, "dumps") - 1));
    }
    EACH_ROW(attempt, info, "abandoned") {
        print_line("Abandoned at %s after a pause of %s: %s", time_text(number_at(attempt, "time_ms")).text,
                   pause_of(attempt).text, text_at(attempt, "reason"));
    }
}

command info_command = {.question = &info_question,
                        .examples = "  heaplapse info app.lapse\n"
                                    "  heaplapse info app.lapse --json | jq '.dumps[].bytes'\n",
                        .print = print};
