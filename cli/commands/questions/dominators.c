#include "analysis/dominators/rankings.h"
#include "cli/analysing.h"
#include "cli/output/table.h"

#include <inttypes.h>

enum { BY_OBJECT, BY_CLASS, BY_LOADER };
enum { DEFAULT_TOP = 50, DEEPEST_INDENT = 20 };

static double percent_of_heap(const dominator_tree *tree, uint64_t bytes) {
    return tree->retained[0] ? 100 * (double)bytes / (double)tree->retained[0] : 0;
}

static json_t *begin_document(const analysis *session, const dominator_tree *tree) {
    json_t *document = analysis_document(session);
    put_number(document, "dump", tree->heap->dump);
    put_number(document, "bytes", tree->retained[0]);
    return document;
}

static void print_objects_as_json(const analysis *session, const dominator_tree *tree,
                                  const object_ranking *rows) {
    const graph *heap = tree->heap;
    json_t *document = begin_document(session, tree);
    json_t *objects = put_array(document, "objects");
    for (const ranked_object *row = rows->items; row && row < rows->items + rows->count; row++) {
        json_t *entry = append_object(objects);
        put_number(entry, "id", graph_id(heap, row->node));
        put_text(entry, "class", graph_type(heap, row->node)->name);
        if (graph_mirrored(heap, row->node))
            put_text(entry, "stands_for", graph_mirrored(heap, row->node)->name);
        put_number(entry, "bytes", graph_size(heap, row->node));
        put_number(entry, "retained_bytes", row->retained);
        put_number(entry, "dominator_id", row->dominator ? graph_id(heap, row->dominator) : 0);
        put_flag(entry, "strong", row->is_strong);
    }
    print_json(document);
}

static void add_tree_row(table *out, const dominator_tree *tree, const ranked_object *row, int depth) {
    const graph *heap = tree->heap;
    const hl_class *mirrored = graph_mirrored(heap, row->node);
    const char *thread = graph_thread_name(heap, graph_id(heap, row->node));
    table_size(out, row->retained);
    table_cell(out, "%.1f%%", percent_of_heap(tree, row->retained));
    table_cell(out, "%" PRIu64, graph_id(heap, row->node));
    table_cell(out, "%*s%s%s%s%s%s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "",
               mirrored ? "class " : "", mirrored ? mirrored->name : graph_type(heap, row->node)->name,
               *thread ? " " : "", thread, row->is_strong ? "" : " (no strong path)");
}

/* The rows come largest first, so each list of children is in that order too. */
static void print_tree(const dominator_tree *tree, const object_ranking *rows) {
    size_t none = rows->count;
    size_t *first_child = calloc(2 * (none + 1), sizeof *first_child);
    require_memory(first_child);
    size_t *next_sibling = first_child + none + 1;
    for (size_t i = 0; i <= none; i++) first_child[i] = none;
    for (size_t i = none; i-- > 0;) {
        size_t parent = rows->items[i].parent < none ? rows->items[i].parent : none;
        next_sibling[i] = first_child[parent];
        first_child[parent] = i;
    }
    table out = {0};
    table_columns(&out, "Retained|Share|Id|<Object");
    int depth = 0;
    for (size_t at = first_child[none]; at < none;) {
        add_tree_row(&out, tree, &rows->items[at], depth++);
        size_t next = first_child[at];
        for (; next == none && at < none; at = rows->items[at].parent, depth--) next = next_sibling[at];
        at = next;
    }
    table_print(&out);
    print_line("Smaller objects are left out; --under ID descends, and --by class adds them up.");
    free(first_child);
}

static void print_groups(const analysis *session, const dominator_tree *tree, const group_ranking *rows,
                         bool by_loader) {
    json_t *document = session->as_json ? begin_document(session, tree) : NULL;
    json_t *groups = document ? put_array(document, by_loader ? "loaders" : "classes") : NULL;
    table out = {0};
    if (!document)
        table_columns(&out, by_loader ? "Retained|Share|Objects|Own size|<Loader"
                                      : "Retained|Share|Objects|Own size|<Class");
    for (const ranked_group *row = rows->items; row && row < rows->items + rows->count; row++) {
        const char *loader = row->type->loader_class ? row->type->loader_class->name : "boot";
        if (document) {
            json_t *entry = append_object(groups);
            put_text(entry, "class", by_loader ? loader : row->type->name);
            put_number(entry, "loader_id", row->type->loader);
            put_number(entry, "objects", row->objects);
            put_number(entry, "bytes", row->bytes);
            put_number(entry, "retained_bytes", row->retained);
            continue;
        }
        table_size(&out, row->retained);
        table_cell(&out, "%.1f%%", percent_of_heap(tree, row->retained));
        table_count(&out, row->objects);
        table_size(&out, row->bytes);
        if (by_loader && row->type->loader) {
            table_cell(&out, "%s #%" PRIu64, loader, row->type->loader);
        } else {
            table_cell(&out, "%s", by_loader ? loader : row->type->name);
        }
    }
    if (document) print_json(document);
    if (!document) table_print(&out);
}

static void report(analysis *session, const dominator_tree *tree, uint64_t by, const ranking_query *query) {
    object_ranking objects = {0};
    group_ranking groups = {0};
    if (by == BY_OBJECT ? rank_objects(&objects, tree, query, &session->error)
                        : rank_groups(&groups, tree, by == BY_LOADER, query, &session->error)) {
        end_progress();
        if (!session->as_json) {
            print_line("Dump %u: %s objects, %s", tree->heap->dump, grouped_text(tree->heap->node_count).text,
                       size_text(tree->retained[0]).text);
        }
        if (by != BY_OBJECT) print_groups(session, tree, &groups, by == BY_LOADER);
        if (by == BY_OBJECT && session->as_json) print_objects_as_json(session, tree, &objects);
        if (by == BY_OBJECT && !session->as_json) print_tree(tree, &objects);
    }
    array_free(&objects);
    array_free(&groups);
}

static int find_dominators(analysis *session) {
    const char *under = flag_value(session->call, "under");
    hl_id under_id = under ? parse_id(session, under) : 0;
    uint64_t by = BY_OBJECT;
    if ((under && under_id == 0) || !flag_choice(session->call, "by", &by)) return EXIT_USAGE;
    uint32_t dump =
        choose_dump(session, flag_value(session->call, "dump"), source_dump_count(&session->recording));
    ranking_query query = {.top = flag_value(session->call, "top") ? session->top : DEFAULT_TOP,
                           .class_pattern = session->class_pattern,
                           .folds_chains = !session->as_json};
    graph heap = {0};
    dominator_tree tree = {0};
    bool ok = dump != 0 && graph_load(&heap, &session->recording, dump, false, NULL, &session->error);
    if (ok && under) query.under = find_node(session, &heap, under_id);
    if (ok && (!under || query.under) && dominators_build(&tree, &heap, true, &session->error))
        report(session, &tree, by, &query);
    dominators_free(&tree);
    graph_free(&heap);
    return EXIT_DONE;
}

static int run(const invocation *call) {
    return run_analysis(call, find_dominators);
}

const command dominators_command = {
    .name = "dominators",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "List what keeps the most memory alive, as a tree or by class or loader",
    .examples = "  heaplapse dominators app.lapse\n"
                "  heaplapse dominators app.lapse --under 4711 --by class\n",
    .flags = (const flag[]){FLAG_DUMP,
                            {"by", "object|class|loader", "What a row is (default: object)"},
                            {"under", "ID", "Descend to what this object retains"},
                            {"class", "PATTERN", "Only objects of these classes"},
                            {"top", "N", "List this many (default: 50)"},
                            FLAG_MEMORY,
                            FLAG_JSON,
                            {0}},
    .run = run};
