#include "analysis/objects/object_list.h"
#include "analysis/values/portraits.h"
#include "query/answers/parts.h"
#include "query/query.h"

static const shape row_shape = SHAPE(ListedObject, OBJECT_MEMBERS, NUMBER(bytes), NUMBER(born),
                                     NUMBER(retained_bytes), TEXT(value, OPTIONAL, HEAP_VALUE));
static const shape objects_shape = SHAPE(ObjectList, FLAG(truncated), NUMBER(dump), NUMBER(row_count),
                                         NUMBER(bytes), NUMBER(skip), RECORD(objects, row_shape, LIST));

static bool put_page(query *asked, json_t *answer, snapshot *dump, const object_list *list, uint64_t skip) {
    const graph *heap = &dump->heap;
    bool with_values = query_text(asked, "values");
    bool ok = !with_values || snapshot_values(dump, &asked->error);
    portraits values = portraits_of(&dump->values);
    put_dump_number(answer, "dump", dump->recording, dump->dump);
    put_number(answer, "row_count", list->found);
    put_number(answer, "bytes", list->bytes);
    put_number(answer, "skip", skip);
    put_array(answer, "objects");
    for (size_t i = skip; ok && i < list->count; i++) {
        uint32_t node = list->items[i].node;
        json_t *row = json_object();
        put_named(row, dump->recording, graph_id(heap, node), graph_type(heap, node));
        put_number(row, "bytes", graph_size(heap, node));
        put_number(row, "born", list->items[i].born);
        put_number(row, "retained_bytes", dump->dominators.retained[node]);
        if (with_values) put_text(row, "value", portrait_of(&values, node, BRIEF_PORTRAIT));
        ok = query_put_row(asked, answer, "objects", row) &&
             source_goes_on(dump->recording, dump->dump, &asked->error);
    }
    portraits_free(&values);
    return ok;
}

static bool read_conditions(query *asked, snapshot *dump, object_query *wanted) {
    uint32_t born = query_dump_number(asked, "born", 0);
    *wanted = (object_query){.class_pattern = query_text(asked, "class"),
                             .born_from = query_dump_number(asked, "born-from", born),
                             .born_to = query_dump_number(asked, "born-to", born),
                             .alive_at = query_dump(asked, "alive-at", 0),
                             .dead_by = query_dump(asked, "dead-by", 0),
                             .holder_pattern = query_text(asked, "holder"),
                             .order = (object_order)query_number(asked, "sort", ORDER_BY_ID),
                             .skip = query_number(asked, "skip", 0),
                             .top = query_number(asked, "top", UINT64_MAX)};
    hl_error *error = &asked->error;
    if (born && (query_text(asked, "born-from") || query_text(asked, "born-to")))
        error_set(error, HL_WRONG_USAGE, "give either --born, or --born-from and --born-to");
    if (wanted->born_to && wanted->born_from > wanted->born_to)
        error_set(error, HL_INVALID, "dump %u comes after dump %u; swap them", wanted->born_from,
                  wanted->born_to);
    if ((wanted->dead_by && wanted->dead_by <= dump->dump) ||
        (wanted->alive_at && wanted->alive_at < dump->dump))
        error_set(error, HL_INVALID,
                  "the objects are those of dump %u, so ask what became of them in a later one, or choose an "
                  "earlier one with --dump",
                  source_number(dump->recording, dump->dump));
    if (query_text(asked, "values") && !source_has_values(asked->recording))
        error_set(error, HL_UNANSWERABLE, "it has no values; record with --values on");
    if (query_text(asked, "under")) wanted->under = query_node(asked, dump, query_number(asked, "under", 0));
    if (query_text(asked, "like")) wanted->like = query_node(asked, dump, query_number(asked, "like", 0));
    return error->status == HL_OK;
}

static bool list_objects(query *asked, json_t *answer, uint64_t top) {
    (void)top;
    snapshot dump = snapshot_of(asked->recording, query_chosen_dump(asked));
    object_query wanted;
    object_list list = {0};
    bool ok = read_conditions(asked, &dump, &wanted) && objects_list(&list, &dump, &wanted, &asked->error) &&
              put_page(asked, answer, &dump, &list, wanted.skip);
    object_list_free(&list);
    snapshot_close(&dump);
    return ok;
}

/* Rows that are streamed are not there to be remembered. */
static bool answer_objects(query *asked, json_t *answer) {
    uint64_t top = query_number(asked, "top", UINT64_MAX);
    bool ok = asked->take_row ? list_objects(asked, answer, top)
                              : query_remember(asked, answer, 0, top, list_objects);
    if (ok && number_at(answer, "row_count") == 0 &&
        (query_text(asked, "class") || query_text(asked, "holder")))
        query_remark(asked, "no object matches; a pattern is a whole name with its package, in which * "
                            "stands for any characters");
    return ok;
}

const question objects_question = {
    .name = "objects",
    .summary = "List a dump's objects by class, birth, survival and holder",
    .advice = "Use it to get the ids behind a count, such as the objects of a class that were born in some "
              "dumps and are still alive.",
    .operands = "FILE",
    .paged = "objects",
    .parameters = PARAMETERS(
        DUMP_PARAMETER, CLASS_PARAMETER("Only objects of these classes"),
        PARAMETER("born", TAKES_DUMP, "DUMP", "Only those that were new in this dump"),
        PARAMETER("born-from", TAKES_DUMP, "DUMP", "Only those that were new in this dump or a later one"),
        PARAMETER("born-to", TAKES_DUMP, "DUMP", "Only those that were new in this dump or an earlier one"),
        PARAMETER("alive-at", TAKES_DUMP, "DUMP", "Only those that this later dump still has"),
        PARAMETER("dead-by", TAKES_DUMP, "DUMP", "Only those that this later dump no longer has"),
        PARAMETER("holder", TAKES_TEXT, "PATTERN",
                  "Only those in such a field or its collection, such as '*.Cache.entries'"),
        PARAMETER("under", TAKES_ID, "ID", "Only this object and what it retains"),
        PARAMETER("like", TAKES_ID, "ID",
                  "Only those whose path from a root has the same form as this object's"),
        PARAMETER("sort", TAKES_CHOICE, "id|retained|bytes|born",
                  "The lowest id, the largest or the youngest first (default: id)"),
        PARAMETER("skip", TAKES_NUMBER, "N", "Leave out the first so many"), TOP_PARAMETER("List this many"),
        SWITCH("values", "Show the start of each one's value")),
    .answer_shape = &objects_shape,
    .answer = answer_objects};
