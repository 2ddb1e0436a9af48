#include "analysis/dominators/indirect.h"
#include "analysis/dominators/rankings.h"
#include "query/answers/parts.h"
#include "query/query.h"

enum { BY_OBJECT, BY_CLASS, BY_LOADER };
enum { DEFAULT_TOP = 50 };

static const shape retainer_shape =
    SHAPE(Retainer, OBJECT_MEMBERS, TEXT(field, OPTIONAL), TEXT(thread, OPTIONAL), NUMBER(bytes),
          NUMBER(retained_bytes), NUMBER(soft_bytes), NUMBER(native_bytes), NUMBER(dominator_id),
          NUMBER(listed_under_id), FLAG(strong));
static const shape group_shape = SHAPE(RetainingGroup, TEXT(class), NUMBER(loader_id), NUMBER(objects),
                                       NUMBER(bytes), NUMBER(retained_bytes));
static const shape dominators_shape =
    SHAPE(Dominators, FLAG(truncated), NUMBER(dump), NUMBER(object_count), NUMBER(bytes),
          NUMBER(row_count, OPTIONAL), RECORD(objects, retainer_shape, LIST, OPTIONAL),
          RECORD(classes, group_shape, LIST, OPTIONAL), RECORD(loaders, group_shape, LIST, OPTIONAL));

static void put_retainer(json_t *entry, const dominator_tree *tree, const indirect_table *indirect,
                         const ranked_object *row) {
    const graph *heap = tree->heap;
    hl_id id = graph_id(heap, row->node);
    put_named(entry, heap->recording, id, graph_type(heap, row->node));
    if (row->edge != 0) {
        hop step = hop_along(heap, graph_edge(heap, tree->dominators[row->node], row->edge));
        put_hop(entry, "field", &step, HOP_EXACT);
    }
    if (*graph_thread_name(heap, id)) put_text(entry, "thread", graph_thread_name(heap, id));
    put_number(entry, "bytes", graph_size(heap, row->node));
    put_number(entry, "retained_bytes", tree->retained[row->node]);
    put_number(entry, "soft_bytes", indirect_of(indirect, row->node).soft);
    put_number(entry, "native_bytes", indirect_of(indirect, row->node).native);
    put_number(entry, "dominator_id",
               tree->dominators[row->node] ? graph_id(heap, tree->dominators[row->node]) : 0);
    put_number(entry, "listed_under_id", row->parent ? graph_id(heap, row->parent) : 0);
    put_flag(entry, "strong", has_strong_path(tree, row->node));
}

static bool put_retainers(json_t *rows, const dominator_tree *tree, ranking_query wanted, hl_error *error) {
    object_ranking objects = {0};
    indirect_table indirect;
    wanted.indirect = &indirect;
    bool ok = indirect_open(&indirect, tree, error) && rank_objects(&objects, tree, &wanted, error);
    for (size_t i = 0; ok && i < objects.count; i++)
        put_retainer(append_object(rows), tree, &indirect, &objects.items[i]);
    indirect_close(&indirect);
    array_free(&objects);
    return ok;
}

static bool put_groups(json_t *rows, const dominator_tree *tree, bool by_loader, const ranking_query *wanted,
                       hl_error *error) {
    group_ranking groups = {0};
    bool ok = rank_groups(&groups, tree, by_loader, wanted, error);
    for (size_t i = 0; ok && i < groups.count; i++) {
        const ranked_group *row = &groups.items[i];
        const char *loader = row->type->loader_class ? row->type->loader_class->name : "boot";
        json_t *entry = append_object(rows);
        put_text(entry, "class", by_loader ? loader : row->type->name);
        put_number(entry, "loader_id", row->type->loader);
        put_number(entry, "objects", row->objects);
        put_number(entry, "bytes", row->bytes);
        put_number(entry, "retained_bytes", row->retained);
    }
    array_free(&groups);
    return ok;
}

static const char *list_key(const query *asked) {
    return (const char *[]){"objects", "classes", "loaders"}[query_number(asked, "by", BY_OBJECT)];
}

static bool rank(query *asked, json_t *answer, uint64_t top) {
    snapshot dump = snapshot_of(asked->recording, query_chosen_dump(asked));
    ranking_query wanted = {top,
                            0,
                            query_text(asked, "class"),
                            query_text(asked, "fold"),
                            .is_direct = query_text(asked, "direct"),
                            .measure = (ranking_measure)query_number(asked, "sort", BY_RETAINED)};
    if (query_text(asked, "under")) wanted.under = query_node(asked, &dump, query_number(asked, "under", 0));
    const dominator_tree *tree = snapshot_dominators(&dump, &asked->error);
    uint64_t by = query_number(asked, "by", BY_OBJECT);
    if (tree) {
        put_dump_number(answer, "dump", asked->recording, dump.dump);
        put_number(answer, "object_count", tree->heap->node_count);
        put_number(answer, "bytes", tree->retained[0]);
        if (wanted.is_direct) put_number(answer, "row_count", count_children(tree, wanted.under));
        json_t *rows = put_array(answer, list_key(asked));
        by == BY_OBJECT ? put_retainers(rows, tree, wanted, &asked->error)
                        : put_groups(rows, tree, by == BY_LOADER, &wanted, &asked->error);
    }
    snapshot_close(&dump);
    return asked->error.status == HL_OK;
}

static bool answer_dominators(query *asked, json_t *answer) {
    uint64_t top = query_number(asked, "top", DEFAULT_TOP);
    uint32_t dump = query_chosen_dump(asked);
    if (query_number(asked, "by", BY_OBJECT) == BY_OBJECT)
        return dump != 0 && query_remember(asked, answer, dump, top, rank);
    if (query_number(asked, "sort", BY_RETAINED) != BY_RETAINED || query_text(asked, "direct"))
        return fail(&asked->error, HL_WRONG_USAGE, "option '--%s' is for objects; leave out --by",
                    query_text(asked, "direct") ? "direct" : "sort");
    if (dump == 0 || !query_remember(asked, answer, dump, UINT64_MAX, rank)) return false;
    keep_rows(answer, list_key(asked), top);
    return true;
}

const question dominators_question = {
    .name = "dominators",
    .summary = "List what keeps the most memory alive, as a tree or by class or loader",
    .advice = "Use it to see which objects would free the most memory if they went. Descend with `under` and "
              "`direct`.",
    .operands = "FILE",
    .paged = "objects|classes|loaders",
    .parameters = PARAMETERS(
        DUMP_PARAMETER,
        PARAMETER("by", TAKES_CHOICE, "object|class|loader", "What a row is (default: object)"),
        PARAMETER("under", TAKES_ID, "ID", "Descend to what this object retains"),
        SWITCH("direct", "Only the next level of the tree"),
        CLASS_PARAMETER("Only objects of these classes; for one that has only statics, the class itself"),
        PARAMETER("sort", TAKES_CHOICE, "retained|soft|native|all",
                  "Rank objects by what they retain, keep only softly, keep outside the heap, or all three "
                  "(default: retained; in text, all)"),
        SWITCH("fold", "Leave out an object whose dominator has its class, as text always does"),
        TOP_PARAMETER("List this many (default: 50)")),
    .answer_shape = &dominators_shape,
    .answer = answer_dominators};
