#include "analysis/paths/class_paths.h"
#include "analysis/paths/object_paths.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { PATHS_IN_TEXT = 3, MERGED_PATHS_IN_TEXT = 20 };

static void put_object_path(json_t *entry, const object_path *path) {
    put_number(entry, "length", path->length);
    put_text(entry, "thread", *path->thread ? path->thread : NULL);
    json_t *names = put_array(entry, "path");
    json_t *steps = put_array(entry, "steps");
    for (const path_step *each = path->steps.items; each < path->steps.items + path->steps.count; each++) {
        json_t *row = append_object(steps);
        append_text(names, hop_text(&each->step, HOP_EXACT));
        put_text(row, "through", hop_text(&each->step, HOP_EXACT));
        put_number(row, "id", each->id);
        put_text(row, "class", each->step.target->name);
        if (each->step.mirrored) put_text(row, "stands_for", each->step.mirrored->name);
        put_number(row, "repeats", each->repeats);
        put_number(row, "period", each->period);
    }
}

static void print_object_path(const object_path *path) {
    for (const path_step *each = path->steps.items; each < path->steps.items + path->steps.count; each++) {
        if (each->step.start == FROM_SETTLED_CLASS) {
            print_line("%s #%" PRIu64 ", which is never unloaded", target_text(&each->step), each->id);
            continue;
        }
        bool names_thread = each->step.start == FROM_ROOT && *path->thread;
        print_line("%s%s%s%s -> %s #%" PRIu64, each->step.start == FROM_ROOT ? "" : "  ",
                   hop_text(&each->step, HOP_EXACT), names_thread ? ", in thread " : "",
                   names_thread ? path->thread : "", target_text(&each->step), each->id);
        if (each->repeats > 1 && each->period == 1)
            print_line("    (that step comes %s times)", grouped_text(each->repeats).text);
        if (each->period > 1)
            print_line("    (those %u steps come %s times)", each->period, grouped_text(each->repeats).text);
    }
}

static void print_object_paths(const analysis *session, uint32_t dump, hl_id id, const object_paths *found) {
    if (session->as_json) {
        json_t *document = analysis_document(session);
        put_number(document, "dump", dump);
        put_number(document, "id", id);
        json_t *paths = put_array(document, "paths");
        for (size_t i = 0; i < found->paths.count; i++)
            put_object_path(append_object(paths), &found->paths.items[i]);
        print_json(document);
        return;
    }
    if (found->found == 0)
        print_line("In dump %u, only weak, soft or phantom references lead to object %" PRIu64 ".", dump, id);
    for (size_t i = 0; i < found->paths.count; i++) {
        if (i > 0) putchar('\n');
        print_object_path(&found->paths.items[i]);
    }
    print_rows_left(found->found, found->paths.count);
}

static void trace_object(analysis *session, uint32_t dump, hl_id id) {
    graph heap;
    object_paths found = {0};
    uint32_t node = graph_load(&heap, &session->recording, dump, true, NULL, &session->error)
                        ? find_node(session, &heap, id)
                        : 0;
    if (node != 0 && object_paths_find(&found, &heap, node, rows_to_show(session, SIZE_MAX, PATHS_IN_TEXT),
                                       &session->error)) {
        end_progress();
        print_object_paths(session, dump, id, &found);
    }
    object_paths_free(&found);
    graph_free(&heap);
}

static void print_class_paths(const analysis *session, uint32_t dump, const class_paths *found) {
    json_t *document = session->as_json ? analysis_document(session) : NULL;
    if (document) put_number(document, "dump", dump);
    json_t *paths = document ? put_array(document, "paths") : NULL;
    table out = {0};
    if (!document) table_columns(&out, "Objects|Size|Example|<Path");
    hop_list steps = {0};
    size_t shown = rows_to_show(session, found->paths.count, MERGED_PATHS_IN_TEXT);
    for (size_t i = 0; i < shown; i++) {
        const merged_path *path = &found->paths.items[i];
        require_memory(route_steps(&found->map, path->route, &steps));
        if (document) {
            json_t *entry = append_object(paths);
            put_path(entry, &steps, found->facts);
            put_number(entry, "objects", path->objects);
            put_number(entry, "bytes", path->bytes);
            put_number(entry, "example_id", path->example);
        } else {
            table_count(&out, path->objects);
            table_size(&out, path->bytes);
            table_cell(&out, "%" PRIu64, path->example);
            table_cell(&out, "%s", path->route ? folded_text(&steps, found->facts) : "(no strong path)");
        }
    }
    array_free(&steps);
    if (document) print_json(document);
    if (!document) table_print(&out);
    if (!document) print_rows_left(found->paths.count, shown);
}

static void trace_class(analysis *session, uint32_t dump, const char *pattern) {
    class_paths found;
    if (class_paths_find(&found, &session->recording, dump, pattern, &session->error)) {
        end_progress();
        print_class_paths(session, dump, &found);
        if (found.paths.count == 0)
            say("dump %u has no object of a class called '%s'; * stands for any part of a name", dump,
                pattern);
    }
    class_paths_free(&found);
}

static int trace(analysis *session) {
    const char *subject = session->call->operands[1];
    if (!subject == !session->class_pattern)
        return usage_error(session->call, "path needs either an object's id or --class");
    bool is_id = subject && (*subject == '#' || (*subject >= '0' && *subject <= '9'));
    hl_id id = is_id ? parse_id(session, subject) : 0;
    if (is_id && id == 0) return EXIT_USAGE;
    uint32_t dump =
        choose_dump(session, flag_value(session->call, "dump"), source_dump_count(&session->recording));
    if (dump != 0 && is_id) trace_object(session, dump, id);
    if (dump != 0 && !is_id) trace_class(session, dump, subject ? subject : session->class_pattern);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, trace);
}

const command path_command = {
    .name = "path",
    .operands = "FILE [ID]",
    .operand_count = 1,
    .optional_operands = 1,
    .summary = "Show the shortest strong paths from the roots to an object, or merged for a class",
    .examples = "  heaplapse path app.lapse 4711\n"
                "  heaplapse path app.lapse --class com.shop.Session\n",
    .flags = (const flag[]){FLAG_DUMP,
                            {"class", "PATTERN", "Merge the paths to all objects of these classes"},
                            {"top", "N", "List this many paths"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run};
