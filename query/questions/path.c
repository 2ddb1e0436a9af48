#include "analysis/paths/class_paths.h"
#include "analysis/paths/object_paths.h"
#include "query/answers/parts.h"
#include "query/query.h"

static const shape step_shape =
    SHAPE(PathStep, TEXT(through), OBJECT_MEMBERS, NUMBER(repeats), NUMBER(period));

/* A path to an object has the first four, and a merged one the last four. */
static const shape path_shape =
    SHAPE(Path, TEXT(start, OPTIONAL, .words = "root|class"), NUMBER(length, OPTIONAL),
          TEXT(thread, OPTIONAL, NULLABLE), RECORD(steps, step_shape, LIST, OPTIONAL), TEXT(path, LIST),
          TEXT(folded_path, OPTIONAL), NUMBER(objects, OPTIONAL), NUMBER(bytes, OPTIONAL),
          NUMBER(example_id, OPTIONAL));
static const shape paths_shape = SHAPE(Paths, FLAG(truncated), NUMBER(dump), NUMBER(id, OPTIONAL),
                                       TEXT(reached, OPTIONAL, .words = "strongly|weakly|no"),
                                       RECORD(paths, path_shape, LIST), NUMBER(row_count));

static void put_object_path(json_t *entry, const source *recording, const object_path *path) {
    put_text(entry, "start", path->steps.items->step.start == FROM_ROOT ? "root" : "class");
    put_number(entry, "length", path->length);
    put_text(entry, "thread", *path->thread ? path->thread : NULL);
    json_t *names = put_array(entry, "path");
    json_t *steps = put_array(entry, "steps");
    for (const path_step *each = path->steps.items; each < path->steps.items + path->steps.count; each++) {
        json_t *row = append_object(steps);
        put_hop(names, NULL, &each->step, HOP_EXACT);
        put_hop(row, "through", &each->step, HOP_EXACT);
        put_named(row, recording, each->id, each->step.target);
        put_number(row, "repeats", each->repeats);
        put_number(row, "period", each->period);
    }
}

static bool trace_object(query *asked, json_t *answer, uint32_t number, hl_id id) {
    snapshot dump = snapshot_of(asked->recording, number);
    object_paths found = {0};
    uint32_t node = query_node(asked, &dump, id);
    bool ok = node != 0 &&
              object_paths_find(&found, &dump, node, query_number(asked, "top", UINT64_MAX), &asked->error);
    put_number(answer, "id", id);
    put_text(answer, "reached", (const char *[]){"strongly", "weakly", "no"}[found.reach]);
    json_t *paths = put_array(answer, "paths");
    for (size_t i = 0; ok && i < found.paths.count; i++)
        put_object_path(append_object(paths), asked->recording, &found.paths.items[i]);
    put_number(answer, "row_count", found.found);
    object_paths_free(&found);
    snapshot_close(&dump);
    return ok;
}

static const char *pattern_of(const query *asked) {
    return query_text(asked, query_text(asked, "class") ? "class" : "id");
}

static bool trace_classes(query *asked, json_t *answer, uint64_t top) {
    class_paths found;
    hop_list steps = {0};
    bool ok = class_paths_find(&found, asked->recording, query_chosen_dump(asked), pattern_of(asked),
                               &asked->error);
    json_t *paths = put_array(answer, "paths");
    for (size_t i = 0; ok && i < found.paths.count && i < top; i++) {
        const merged_path *path = &found.paths.items[i];
        json_t *entry = append_object(paths);
        ok = route_steps(&found.map, path->route, &steps);
        put_path(entry, &steps, found.facts);
        put_number(entry, "objects", path->objects);
        put_number(entry, "bytes", path->bytes);
        put_number(entry, "example_id", path->example);
    }
    put_number(answer, "row_count", found.paths.count);
    array_free(&steps);
    class_paths_free(&found);
    return ok;
}

/* A class may stand in the id's place. */
static bool answer_path(query *asked, json_t *answer) {
    const char *subject = query_text(asked, "id");
    if (!subject == !query_text(asked, "class"))
        return fail(&asked->error, HL_WRONG_USAGE, "path needs either an object's id or --class");
    hl_id id = subject && (*subject == '#' || (*subject >= '0' && *subject <= '9'))
                   ? parse_id(subject, &asked->error)
                   : 0;
    uint32_t dump = query_chosen_dump(asked);
    if (asked->error.status != HL_OK) return false;
    put_dump_number(answer, "dump", asked->recording, dump);
    if (id != 0) return trace_object(asked, answer, dump, id);
    if (!query_remember_dump(asked, answer, trace_classes)) return false;
    if (rows_at(answer, "paths") == 0)
        query_remark(asked, "dump %u has no object of a class called '%s'; * stands for any part of a name",
                     source_number(asked->recording, dump), pattern_of(asked));
    return true;
}

const question path_question = {
    .name = "path",
    .summary = "Show the shortest strong paths from the roots to an object, or merged for a class",
    .advice =
        "Use it to learn why an object is alive, and so which field must let go. Give an id or a class.",
    .operands = "FILE [ID]",
    .paged = "paths",
    .parameters =
        PARAMETERS(PARAMETER("id", TAKES_TEXT, "ID", NULL, .operand = 1, .may_be_absent = true),
                   DUMP_PARAMETER, CLASS_PARAMETER("Merge the paths to all objects of these classes"),
                   TOP_PARAMETER("List this many paths")),
    .answer_shape = &paths_shape,
    .answer = answer_path};
