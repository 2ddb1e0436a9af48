#include "analysis/summary/summary.h"
#include "cli/output/output.h"
#include "cli/output/table.h"
#include "cli/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t unexplained_bytes(const dump_summary *dump) {
    uint64_t explained = dump->end.counts.bytes + dump->end.unreached_bytes;
    return dump->begin.heap_used > explained ? dump->begin.heap_used - explained : 0;
}

static void put_dump(json_t *row, const dump_summary *dump) {
    const hl_counts *counts = &dump->end.counts;
    put_number(row, "dump", dump->end.number);
    put_number(row, "time_ms", dump->begin.time_ms);
    put_text(row, "label", dump->begin.label);
    put_text(row, "trigger", dump->begin.trigger);
    put_text(row, "engine", dump->begin.engine);
    put_number(row, "objects", counts->objects);
    put_number(row, "bytes", counts->bytes);
    put_number(row, "new", counts->born);
    put_number(row, "survived", counts->objects - counts->born);
    put_number(row, "returned", counts->returned);
    put_number(row, "died", counts->died);
    put_number(row, "pointers", dump->end.pointers);
    put_number(row, "roots", dump->end.roots);
    put_milliseconds(row, "pause_ms", dump->end.pause_ns);
    put_number(row, "pauses", dump->end.pauses);
    put_number(row, "heap_used_bytes", dump->begin.heap_used);
    put_number(row, "heap_committed_bytes", dump->begin.heap_committed);
    put_number(row, "file_bytes", dump->end.file_bytes);
    if (!dump->end.scanned) return;
    put_number(row, "unreached_objects", dump->end.unreached_objects);
    put_number(row, "unreached_bytes", dump->end.unreached_bytes);
    put_number(row, "unexplained_bytes", unexplained_bytes(dump));
}

static void print_as_json(const summary *recording, const reading *input) {
    json_t *document = json_object();
    put_text(document, "file", input->path);
    put_flag(document, "truncated", input->status == HL_TRUNCATED);
    put_flag(document, "damaged", !reading_is_sound(input));
    put_number(document, "pid", recording->pid);
    put_number(document, "start_ms", recording->start_ms);
    put_text(document, "end_reason", recording->end.reason);
    json_t *properties = put_object(document, "properties");
    for (size_t i = 0; i < recording->properties.count; i++) {
        put_text(properties, recording->properties.items[i].key, recording->properties.items[i].value);
    }
    json_t *dumps = put_array(document, "dumps");
    for (size_t i = 0; i < recording->dumps.count; i++)
        put_dump(append_object(dumps), &recording->dumps.items[i]);
    json_t *abandoned = put_array(document, "abandoned");
    for (size_t i = 0; i < recording->abandoned.count; i++) {
        const hl_dump_abandoned *attempt = &recording->abandoned.items[i];
        json_t *row = append_object(abandoned);
        put_number(row, "after_dump", attempt->number - 1);
        put_number(row, "time_ms", attempt->time_ms);
        put_milliseconds(row, "pause_ms", attempt->pause_ns);
        put_text(row, "reason", attempt->reason);
    }
    print_json(document);
}

static void print_dumps(const summary *recording) {
    table rows = {0};
    table_columns(&rows, "Dump|<Time|Objects|Size|New|Survived|Died|Pointers|Pause|<Label");
    for (size_t i = 0; i < recording->dumps.count; i++) {
        const dump_summary *dump = &recording->dumps.items[i];
        const hl_counts *counts = &dump->end.counts;
        table_count(&rows, dump->end.number);
        table_cell(&rows, "%s", time_text(dump->begin.time_ms).text);
        table_count(&rows, counts->objects);
        table_size(&rows, counts->bytes);
        table_count(&rows, counts->born);
        table_count(&rows, counts->objects - counts->born);
        table_count(&rows, counts->died);
        table_count(&rows, dump->end.pointers);
        table_cell(&rows, "%s", duration_text(dump->end.pause_ns).text);
        bool is_last_words =
            strcmp(dump->begin.trigger, "oom") == 0 || strcmp(dump->begin.trigger, "exit") == 0;
        table_cell(&rows, is_last_words ? "%s(on %s)" : "%s%.0s", dump->begin.label, dump->begin.trigger);
    }
    table_print(&rows);
}

static void print_gap(const dump_summary *dump) {
    print_line("In dump %" PRIu32 " the JVM counted %s of used heap, and the walk reached %s.",
               dump->end.number, size_text(dump->begin.heap_used).text,
               size_text(dump->end.counts.bytes).text);
    if (!dump->end.scanned) {
        print_line("Record with --scan full to see what the rest is.");
        return;
    }
    print_line("Unreached: %s in %s objects (garbage, fillers, objects made since the walk, or with no "
               "visible path).",
               size_text(dump->end.unreached_bytes).text, grouped_text(dump->end.unreached_objects).text);
    print_line(
        "Not in any object: %s (space that the collector has set aside, or garbage that it does not list).",
        size_text(unexplained_bytes(dump)).text);
    print_line("heaplapse histogram --sort unreached lists the unreached by class.");
}

static void print_import(const summary *recording, const dump_summary *dump) {
    print_line("An HPROF dump of %s%s%s", time_text(recording->start_ms).text, *dump->begin.label ? ", " : "",
               dump->begin.label);
    print_line("JVM      %s, with compressed pointers %s", summary_property(recording, "jvm_version"),
               summary_property(recording, "compressed_pointers"));
    print_line("Heap     %s objects, %s, %s pointers", grouped_text(dump->end.counts.objects).text,
               size_text(dump->end.counts.bytes).text, grouped_text(dump->end.pointers).text);
    print_line("Its objects have no identity, so it cannot show what grows. heaplapse dominators shows what "
               "is large.");
}

static void print_as_text(const summary *recording) {
    if (!summary_has_identity(recording)) {
        print_import(recording, recording->dumps.items);
        return;
    }
    print_line("Program  %s (pid %" PRIu64 " on %s)", summary_property(recording, "main"), recording->pid,
               summary_property(recording, "host"));
    print_line("JVM      %s %s, collector %s", summary_property(recording, "jvm_name"),
               summary_property(recording, "jvm_version"), summary_property(recording, "collector"));
    print_line("Started  %s", time_text(recording->start_ms).text);
    if (recording->end.reason)
        print_line("Ended    %s: %s", time_text(recording->end.time_ms).text, recording->end.reason);
    putchar('\n');
    if (recording->dumps.count == 0) {
        print_line(
            "No whole dump. One is taken after each interval (%s), by heaplapse dump, and with --on-exit on.",
            summary_property(recording, "interval"));
    } else {
        print_dumps(recording);
        putchar('\n');
        print_gap(&recording->dumps.items[recording->dumps.count - 1]);
    }
    for (size_t i = 0; i < recording->abandoned.count; i++) {
        const hl_dump_abandoned *attempt = &recording->abandoned.items[i];
        print_line("Abandoned at %s after a pause of %s: %s", time_text(attempt->time_ms).text,
                   duration_text(attempt->pause_ns).text, attempt->reason);
    }
}

static int run(const invocation *call) {
    reading input;
    if (!reading_from(&input, call, ALL_DUMPS)) return EXIT_USAGE;
    summary recording = {0};
    reading_run(&input, summary_listener(&recording));
    if (flag_value(call, "json")) {
        if (reading_is_sound(&input) || recording.dumps.count > 0) print_as_json(&recording, &input);
    } else if (recording.start_ms != 0 && (reading_is_sound(&input) || recording.dumps.count > 0)) {
        print_as_text(&recording);
    }
    summary_free(&recording);
    return reading_finish(&input);
}

const command info_command = {.name = "info",
                              .operands = "FILE",
                              .operand_count = 1,
                              .summary = "Describe a recording and its dumps",
                              .examples = "  heaplapse info app.lapse\n"
                                          "  heaplapse info app.lapse --json | jq '.dumps[].bytes'\n",
                              .flags = (const flag[]){FLAG_JSON, {0}},
                              .run = run};
