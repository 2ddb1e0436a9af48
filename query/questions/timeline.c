#include "analysis/timeline/timeline.h"
#include "query/query.h"
#include "query/resource_figures.h"

enum { BY_CLASS, BY_BIRTH };
enum { DEFAULT_LAYERS = 9 };

static const shape layer_shape = SHAPE(Layer, TEXT(class, OPTIONAL, NULLABLE), NUMBER(born_from, OPTIONAL),
                                       NUMBER(born_to, OPTIONAL), NUMBER(objects, LIST), NUMBER(bytes, LIST));
static const shape timeline_shape =
    SHAPE(Timeline, FLAG(truncated), NUMBER(dumps), NUMBER(dump_numbers, LIST),
          RECORD(layers, layer_shape, LIST), RECORD(resources, resource_series_shape, OPTIONAL));

static bool is_by_class(const query *asked) {
    return query_number(asked, "by", BY_CLASS) == BY_CLASS;
}

static void put_layer(json_t *row, const layer *each, const source *recording) {
    if (each->born_from == 0) put_text(row, "class", each->type ? each->type->name : NULL);
    if (each->born_from != 0) put_number(row, "born_from", source_number(recording, each->born_from - 1) + 1);
    if (each->born_from != 0) put_dump_number(row, "born_to", recording, each->born_to);
    json_t *objects = put_array(row, "objects");
    json_t *bytes = put_array(row, "bytes");
    for (uint32_t dump = 0; dump < source_dump_count(recording); dump++) {
        append_number(objects, each->sizes[dump].objects);
        append_number(bytes, each->sizes[dump].bytes);
    }
}

static bool stack_up(query *asked, json_t *answer, uint64_t top) {
    timeline layers = {0};
    bool ok = (is_by_class(asked) ? timeline_by_class : timeline_by_birth)(
        &layers, asked->recording, query_text(asked, "class"), top, &asked->error);
    put_number(answer, "dumps", source_dump_count(asked->recording));
    json_t *numbers = put_array(answer, "dump_numbers");
    for (uint32_t dump = 1; dump <= source_dump_count(asked->recording); dump++)
        append_number(numbers, source_number(asked->recording, dump));
    json_t *rows = put_array(answer, "layers");
    for (size_t i = 0; ok && i < layers.count; i++)
        put_layer(append_object(rows), &layers.items[i], asked->recording);
    timeline_free(&layers);
    return ok;
}

static bool answer_timeline(query *asked, json_t *answer) {
    uint64_t top = query_number(asked, "top", DEFAULT_LAYERS);
    if (query_chosen_dump(asked) == 0) return false;
    bool ok = is_by_class(asked)
                  ? stack_up(asked, answer, top)
                  : query_has_identity(asked) && query_remember(asked, answer, 0, top, stack_up);
    if (ok) put_resource_series(answer, &asked->recording->summary);
    return ok;
}

const question timeline_question = {
    .name = "timeline",
    .summary = "Follow the heap's size through the dumps, by class or by the dump of birth",
    .advice =
        "Use it to see when growth began, and which classes or which memory outside the heap took part.",
    .operands = "FILE",
    .parameters =
        PARAMETERS(PARAMETER("by", TAKES_CHOICE, "class|birth", "What a row is (default: class)"),
                   CLASS_PARAMETER("Only objects of these classes"),
                   TOP_PARAMETER("This many rows, and one for the rest or for the first dump (default: 9)",
                                 .most = MOST_LAYERS)),
    .answer_shape = &timeline_shape,
    .needs_totals = true,
    .is_light = is_by_class,
    .answer = answer_timeline};
