#include "cli/asking.h"
#include "cli/output/output_file.h"
#include "parser/excerpt.h"

static bool may_hold(void *context, uint64_t bytes) {
    (void)context, (void)bytes;
    return true;
}

static bool copy_range(query *asked, uint32_t first, uint32_t last, output_file *out) {
    const source *recording = asked->recording;
    bool is_to_the_end = last == source_dump_count(recording) && recording->ending.status == HL_OK;
    excerpt range = {.fd = recording->file->fd,
                     .last_dump = is_to_the_end ? UINT32_MAX : source_number(recording, last)};
    hl_writer *writer =
        writer_create_sorted((output_store){write_to_fd, &out->fd, -1, NULL, may_hold, UINT64_MAX});
    require_memory(writer);
    bool ok = excerpt_survey(&range, &asked->error);
    for (size_t i = first - 1; i < range.dumps.count; i++) range.dumps.items[i].is_copied = true;
    ok = ok && excerpt_copy(&range, writer, true, &asked->error);
    const hl_listener *to = hl_writer_listener(writer);
    hl_recording_end end = {source_dump(recording, last)->begin.time_ms,
                            "it is an extract of a longer recording"};
    if (ok &&
        !(ok = to->recording_end(to->context, is_to_the_end ? &recording->summary.end : &end) == HL_CONTINUE))
        asked->error = *hl_writer_error(writer);
    hl_writer_free(writer);
    excerpt_free(&range);
    return ok;
}

static bool extract(query *asked, void *context) {
    const invocation *call = context;
    uint32_t first = 0;
    uint32_t last = 0;
    output_file out = {.fd = -1};
    bool ok = query_range(asked, &first, &last) && output_open(&out, call, flag_value(call, "output")) &&
              copy_range(asked, first, last, &out);
    if (!output_close(&out, ok)) return false;
    output_announce(&out, "extract");
    return true;
}

static int run(const invocation *call) {
    const char *path = flag_value(call, "output");
    if (!path) return usage_error(call, "extract needs -o FILE.lapse");
    if (!may_write(call, path)) return EXIT_FAILED;
    query asked = terminal_query(
        &(question){.name = "extract", .parameters = PARAMETERS(FROM_PARAMETER(), TO_PARAMETER())});
    asked.remark = NULL;
    input file = {.fd = -1};
    bool ok =
        give_arguments(&asked, call) && input_open(&file, call->operands[0], READ_OFTEN, &asked.error) &&
        (!file.is_hprof || fail(&asked.error, HL_WRONG_KIND,
                                "an HPROF file has one dump; heaplapse import makes a recording of it")) &&
        query_open(&asked, &file, extract, (void *)call);
    input_close(&file);
    return ok || asked.error.status != HL_OK ? say_outcome(call, file.name, &asked.error) : EXIT_FAILED;
}

const command extract_command = {
    .name = "extract",
    .operands = "FILE -o OUT.lapse",
    .operand_count = 1,
    .summary = "Copy a range of dumps to a closed file of its own, even while recording",
    .examples = "  heaplapse extract app.lapse -o ticket.lapse\n"
                "  heaplapse extract app.lapse --from 120 --to 'after the deploy' -o ticket.lapse\n",
    .flags = (const flag[]){{"from", "DUMP", "Start at this dump, by number or label (default: the first)"},
                            {"to", "DUMP", "End at this dump (default: the last)"},
                            {"output", "FILE", "The new recording; also -o"},
                            FLAG_OVERWRITE,
                            {0}},
    .run = run};
