#include "query/query.h"
#include "query/resource_figures.h"

static const shape dump_shape = SHAPE(
    Dump, NUMBER(dump), NUMBER(time_ms), TEXT(label), TEXT(trigger), TEXT(engine), NUMBER(objects),
    NUMBER(bytes), NUMBER(new), NUMBER(survived), NUMBER(returned), NUMBER(died), NUMBER(pointers),
    NUMBER(roots), NUMBER(pause_ms), NUMBER(pauses), NUMBER(heap_used_bytes), NUMBER(heap_committed_bytes),
    NUMBER(file_bytes), NUMBER(unreached_objects, OPTIONAL), NUMBER(unreached_bytes, OPTIONAL),
    NUMBER(unexplained_bytes, OPTIONAL), RECORD(resources, resources_shape, OPTIONAL));
static const shape abandoned_shape =
    SHAPE(AbandonedDump, NUMBER(after_dump), NUMBER(time_ms), NUMBER(pause_ms), TEXT(reason));
static const shape info_shape =
    SHAPE(Info, FLAG(truncated), TEXT(file, OPTIONAL), FLAG(damaged), NUMBER(pid), NUMBER(start_ms),
          NUMBER(end_ms, OPTIONAL), TEXT(end_reason, NULLABLE), TEXT(properties, MAP),
          RECORD(dumps, dump_shape, LIST), RECORD(abandoned, abandoned_shape, LIST));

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
    put_resources(row, dump);
    if (!dump->end.scanned) return;
    uint64_t explained = counts->bytes + dump->end.unreached_bytes;
    put_number(row, "unreached_objects", dump->end.unreached_objects);
    put_number(row, "unreached_bytes", dump->end.unreached_bytes);
    put_number(row, "unexplained_bytes",
               dump->begin.heap_used > explained ? dump->begin.heap_used - explained : 0);
}

static void put_abandoned(json_t *row, const hl_dump_abandoned *attempt) {
    put_number(row, "after_dump", attempt->number - 1);
    put_number(row, "time_ms", attempt->time_ms);
    put_milliseconds(row, "pause_ms", attempt->pause_ns);
    put_text(row, "reason", attempt->reason);
}

/* The count of dumps that lie before any damage, which becomes the query's error. */
static uint32_t count_sound_dumps(query *asked) {
    const source *recording = asked->recording;
    hl_error damage = {0};
    uint32_t count = source_dump_count(recording);
    if (source_check(recording, 1, TO_THE_END, &damage)) return count;
    asked->error = damage;
    while (count > 0 && recording->sections.items[recording->dumps.items[count - 1].end_section - 1].offset >=
                            damage.offset)
        count--;
    return count;
}

static bool answer_info(query *asked, json_t *answer) {
    const summary *recording = &asked->recording->summary;
    uint32_t count = count_sound_dumps(asked);
    bool is_damaged = asked->error.status != HL_OK;
    const input *file = asked->recording->file;
    put_text(answer, "file", file->path);
    put_flag(answer, "damaged", is_damaged);
    put_number(answer, "pid", recording->pid);
    put_number(answer, "start_ms", recording->start_ms);
    if (recording->end.reason && !is_damaged) put_number(answer, "end_ms", recording->end.time_ms);
    put_text(answer, "end_reason", is_damaged ? NULL : recording->end.reason);
    json_t *properties = put_object(answer, "properties");
    for (size_t i = 0; i < recording->properties.count; i++)
        put_text(properties, recording->properties.items[i].key, recording->properties.items[i].value);
    json_t *dumps = put_array(answer, "dumps");
    for (size_t i = 0; i < count; i++) put_dump(append_object(dumps), &recording->dumps.items[i]);
    json_t *abandoned = put_array(answer, "abandoned");
    for (size_t i = 0; i < recording->abandoned.count; i++)
        put_abandoned(append_object(abandoned), &recording->abandoned.items[i]);
    return !is_damaged || count > 0;
}

const question info_question = {
    .name = "info",
    .summary = "Describe a recording and its dumps",
    .advice = "Use it first on a file that you do not know. It says which dumps there are, and of which JVM.",
    .operands = "FILE",
    .paged = "dumps",
    .parameters = (const parameter[]){{0}},
    .answer_shape = &info_shape,
    .needs_totals = true,
    .answers_damage = true,
    .is_light = is_always_light,
    .answer = answer_info};
