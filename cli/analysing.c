#include "cli/analysing.h"

#include "base/os/bulk.h"
#include "cli/dump_file.h"
#include "cli/hprof_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void write_progress(uint32_t dump, uint32_t dump_count) {
    fprintf(stderr, PROGRESS_WORD "%u %u\n", dump, dump_count);
}

void show_progress(uint32_t dump, uint32_t dump_count) {
    fprintf(stderr, "\rReading dump %u of %u...\033[K", dump, dump_count);
}

static bool read_common_flags(analysis *session) {
    const char *memory = flag_value(session->call, "memory");
    uint64_t bytes = 0;
    if (memory && (!parse_size(memory, &bytes) || bytes == 0)) {
        usage_error(session->call, "option '--memory' takes a size such as 512m or 2g, not '%s'", memory);
        return false;
    }
    bulk_set_memory_limit(bytes);
    session->as_json = flag_value(session->call, "json");
    session->class_pattern = flag_value(session->call, "class");
    return flag_number(session->call, "top", UINT64_MAX, &session->top);
}

static bool lacks_identity(analysis *session) {
    return fail(&session->error, HL_INVALID,
                "an HPROF dump is one moment, and its objects have no identity to follow; heaplapse "
                "dominators shows what is "
                "large in it, and heaplapse attach PID records what grows");
}

bool require_identity(analysis *session) {
    return summary_has_identity(&session->recording.summary) || lacks_identity(session);
}

int run_analysis(const invocation *call, int (*body)(analysis *session)) {
    const char *path = dump_file_name(call->operands[0]);
    analysis session = {.call = call, .top = UINT64_MAX};
    if (!read_common_flags(&session)) return EXIT_USAGE;
    command_needs needs = call->command->needs;
    dump_file file;
    unsigned ways = OPEN_REREADABLE | (needs == NEEDS_VALUES ? OPEN_WITH_VALUES : 0) |
                    (needs == NEEDS_IDENTITY ? OPEN_UNCONVERTED : 0);
    if (!dump_file_open(&file, call->operands[0], ways, &session.error)) {
        say("%s: %s", path, session.error.message);
        return EXIT_FAILED;
    }
    int status = EXIT_FAILED;
    if (needs == NEEDS_IDENTITY && is_hprof(file.fd)) {
        session.recording.fd = file.fd;
        lacks_identity(&session);
    } else if (source_open(&session.recording, file.fd, &session.error)) {
        const hl_error *ending = hl_parser_error(session.recording.catalog);
        if (ending->status == HL_TRUNCATED && !file.is_converted)
            say("warning: %s: %s", path, ending->message);
        if (isatty(STDERR_FILENO)) session.recording.progress = show_progress;
        if (getenv(PROGRESS_VARIABLE)) session.recording.progress = write_progress;
        if (needs != NEEDS_IDENTITY || require_identity(&session)) status = body(&session);
    }
    if (session.error.status != HL_OK) {
        end_progress();
        say("%s: %s", path, session.error.message);
        status = EXIT_FAILED;
    }
    source_close(&session.recording);
    return status;
}

uint32_t choose_dump(analysis *session, const char *text, uint32_t otherwise) {
    uint32_t count = source_dump_count(&session->recording);
    if (count == 0)
        return fail(&session->error, HL_INVALID,
                    "it has no whole dump; heaplapse info says whether any was abandoned");
    uint64_t number = 0;
    if (!text) return otherwise;
    if (parse_count(text, &number) && number >= 1 && number <= count) return (uint32_t)number;
    for (uint32_t dump = count; dump > 0; dump--) {
        if (strcmp(source_dump(&session->recording, dump)->begin.label, text) == 0) return dump;
    }
    if (strcmp(text, "last") == 0) return count;
    return fail(&session->error, HL_INVALID,
                "it has no dump '%.100s'; its last is %u, and heaplapse info lists the labels", text, count);
}

bool choose_range(analysis *session, uint32_t *first, uint32_t *last) {
    *first = choose_dump(session, flag_value(session->call, "from"), 1);
    *last = choose_dump(session, flag_value(session->call, "to"), source_dump_count(&session->recording));
    return *first != 0 && *last != 0 &&
           (*first <= *last ||
            fail(&session->error, HL_INVALID, "dump %u comes after dump %u; swap them", *first, *last));
}

hl_id parse_id(const analysis *session, const char *text) {
    hl_id id = 0;
    if (parse_count(text + (*text == '#'), &id) && id != 0) return id;
    usage_error(session->call, "'%s' is not an object's id; leaks, dominators and cat print ids", text);
    return 0;
}

uint32_t find_node(analysis *session, const graph *heap, hl_id id) {
    uint32_t node = id_index_find(&heap->index, id);
    if (node != 0) return node;
    return fail(&session->error, HL_INVALID,
                "dump %u has no object %" PRIu64 "; heaplapse object says which dumps have it", heap->dump,
                id);
}

size_t rows_to_show(const analysis *session, size_t count, size_t in_text) {
    uint64_t most = session->top != UINT64_MAX || session->as_json ? session->top : in_text;
    return count < most ? count : most;
}

void print_rows_left(size_t count, size_t shown) {
    if (count > shown) print_line("... and %s more; --top N shows N", grouped_text(count - shown).text);
}

json_t *analysis_document(const analysis *session) {
    json_t *document = json_object();
    put_flag(document, "truncated", hl_parser_error(session->recording.catalog)->status == HL_TRUNCATED);
    return document;
}

static buffer *emptied(buffer *text) {
    text->size = 0;
    return text;
}

const char *hop_text(const hop *step, hop_style style) {
    static buffer text;
    hop_put(emptied(&text), step, style);
    return buffer_string(&text);
}

const char *target_text(const hop *step) {
    static buffer text;
    hop_put_target(emptied(&text), step, HOP_FULL);
    return buffer_string(&text);
}

const char *folded_text(const hop_list *steps, const class_fact *facts) {
    static buffer text;
    hops_put_folded(emptied(&text), steps->items, steps->count, facts);
    return buffer_string(&text);
}

const char *frame_text(const hl_frame *frame) {
    static char text[2048];
    char line[16] = "";
    if (frame->line != 0) snprintf(line, sizeof line, ":%u", frame->line);
    snprintf(text, sizeof text, "%.900s.%.500s(%.500s%s)", frame->class_name, frame->method,
             *frame->file ? frame->file : "Unknown Source", line);
    return text;
}

void put_path(json_t *object, const hop_list *steps, const class_fact *facts) {
    json_t *path = put_array(object, "path");
    for (size_t i = 0; i < steps->count; i++) {
        if (steps->items[i].start != FROM_SETTLED_CLASS)
            append_text(path, hop_text(&steps->items[i], HOP_FULL));
    }
    if (steps->count > 0) append_text(path, target_text(&steps->items[steps->count - 1]));
    put_text(object, "folded_path", folded_text(steps, facts));
}

void put_stack(json_t *object, const hl_frame *site) {
    json_t *stack = put_array(object, "allocation_stack");
    for (const hl_frame *frame = site; frame; frame = frame->caller) append_text(stack, frame_text(frame));
}

void print_stack(const char *indent, const hl_frame *site, size_t most_frames) {
    for (const hl_frame *frame = site; frame && most_frames-- > 0; frame = frame->caller)
        print_line("%sat %s", indent, frame_text(frame));
}
