#include "cli/commands/gcspy/following.h"
#include "cli/output/output.h"

#include <stdio.h>
#include <string.h>

typedef struct printer {
    bool as_json;
    bool with_tiles;
} printer;

static void print_lines(const char *indent, const char *text) {
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        if (length > 0) print_line("%s%.*s", indent, (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static bool flushed(void) {
    return fflush(stdout) == 0;
}

static bool print_json_line(json_t *line) {
    json_dumpf(line, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(line);
    return putchar('\n') != EOF && flushed();
}

static bool on_boot(void *context, gcspy_model *model) {
    if (((const printer *)context)->as_json) return true;
    print_line("Server: %s", model->name);
    print_lines("  ", model->info);
    return flushed();
}

static void put_numbers(json_t *object, const char *key, const int32_t *numbers, size_t count) {
    json_t *array = put_array(object, key);
    for (size_t i = 0; i < count; i++)
        require_memory(json_array_append_new(array, json_integer(numbers[i])) == 0);
}

static void put_space(json_t *entry, const gcspy_space *space, bool with_tiles) {
    put_text(entry, "name", space->name);
    put_number(entry, "tiles", space->tile_count);
    put_text(entry, "info", space->info);
    json_t *streams = put_array(entry, "streams");
    for (size_t i = 0; i < space->streams.count; i++) {
        const gcspy_stream *stream = &space->streams.items[i];
        json_t *row = append_object(streams);
        put_text(row, "name", stream->name);
        put_numbers(row, "summary", stream->summary, stream->summary_count);
        if (with_tiles) put_numbers(row, "values", stream->values, space->tile_count);
    }
    json_t *tiles = with_tiles ? put_array(entry, "tile_list") : NULL;
    const char *name = (const char *)space->tile_names.bytes;
    for (uint32_t i = 0; tiles && i < space->tile_count; i++, name += strlen(name) + 1) {
        json_t *tile = append_object(tiles);
        put_text(tile, "name", name);
        put_number(tile, "control", space->controls[i]);
    }
}

static void put_summary(buffer *line, const gcspy_stream *stream) {
    bool is_enum = stream->presentation == HL_GCSPY_ENUM;
    const char *joint = is_enum ? ", " : " of ";
    for (size_t i = 0; i < stream->summary_count; i++) {
        buffer_put_string(line, i == 0 ? "" : joint);
        if (is_enum && i < stream->enum_names.count) {
            buffer_put_string(line, stream->enum_names.items[i]);
            buffer_put_byte(line, ' ');
        }
        buffer_put_string(line, stream->summary[i] < 0 ? "-" : "");
        buffer_put_string(line, grouped_text((uint64_t)llabs(stream->summary[i])).text);
    }
}

/* A separator is |, and a tile that is not in use is -. */
static void print_values(const gcspy_space *space, const gcspy_stream *stream) {
    fputs("     ", stdout);
    for (uint32_t i = 0; i < space->tile_count; i++) {
        if (space->controls[i] & HL_GCSPY_SEPARATOR) fputs(" |", stdout);
        printf(space->controls[i] & HL_GCSPY_USED ? " %d" : " -", stream->values[i]);
    }
    putchar('\n');
}

static void print_space(const gcspy_space *space, bool with_tiles) {
    print_line("  %s: %s tile%s", space->name, grouped_text(space->tile_count).text,
               plural(space->tile_count));
    print_lines("    ", space->info);
    for (size_t i = 0; i < space->streams.count; i++) {
        const gcspy_stream *stream = &space->streams.items[i];
        buffer summary = {0};
        put_summary(&summary, stream);
        print_line("    %-18s %s", stream->name, buffer_string(&summary));
        buffer_free(&summary);
        if (with_tiles) print_values(space, stream);
    }
}

static bool on_event(void *context, gcspy_model *model, const gcspy_event *event) {
    const printer *out = context;
    const char *name = model->event_names.items[event->id];
    if (out->as_json) {
        json_t *line =
            json_pack("{sIsIsI}", "count", (json_int_t)model->event_counts[event->id], "elapsed_ms",
                      (json_int_t)event->elapsed_ms, "compensation_ms", (json_int_t)event->compensation_ms);
        put_text(line, "event", name);
        json_t *spaces = put_array(line, "spaces");
        for (size_t i = 0; i < model->spaces.count; i++)
            put_space(append_object(spaces), &model->spaces.items[i], out->with_tiles);
        return print_json_line(line);
    }
    print_line("%s %d, after %d ms (%d ms of it gathering)", name, model->event_counts[event->id],
               event->elapsed_ms, event->compensation_ms);
    for (size_t i = 0; i < model->spaces.count; i++) {
        gcspy_space *space = &model->spaces.items[i];
        if (space->has_changed) print_space(space, out->with_tiles);
        space->has_changed = false;
    }
    return flushed();
}

static int run(const invocation *call) {
    printer out = {flag_value(call, "json"), flag_value(call, "tiles")};
    return follow_server(call, &(update_reader){.context = &out, .on_boot = on_boot, .on_event = on_event});
}

const command gcspy_print_command = {
    .name = "gcspy print",
    .operands = "HOST:PORT",
    .operand_count = 1,
    .summary = "Follow any GCspy server in the terminal",
    .examples = "  heaplapse gcspy print localhost:3000\n"
                "  heaplapse gcspy print localhost:3000 --events 10 --tiles --json\n",
    .flags = (const flag[]){FLAG_EVENTS,
                            {"tiles", NULL, "Print every tile's values as well as the summaries"},
                            {"json", NULL, "Print a JSON object for each event"},
                            {0}},
    .run = run};
