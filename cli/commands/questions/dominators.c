#include "base/containers/id_map.h"
#include "cli/output/answer_text.h"

enum { DEEPEST_INDENT = 20 };

static void add_retained(table *out, const json_t *answer, const json_t *row) {
    table_members(out, row, "$retained_bytes");
    table_cell(out, "%.1f%%",
               number_at(answer, "bytes") ? 100 * real_at(row, "retained_bytes") / real_at(answer, "bytes")
                                          : 0);
}

/* Soft and native bytes get a column only where they are a visible share. */
static bool shows(const json_t *answer, const char *key) {
    EACH_ROW(row, answer, "objects") {
        if (number_at(row, key) > number_at(answer, "bytes") / 100) return true;
    }
    return false;
}

static void add_tree_row(table *out, const json_t *answer, const json_t *row, const bool columns[2],
                         int depth) {
    add_retained(out, answer, row);
    if (columns[0]) table_members(out, row, "$soft_bytes");
    if (columns[1]) table_members(out, row, "$native_bytes");
    table_members(out, row, "#id");
    table_cell(out, "%*s%s%s%s%s%s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "", NAME_OF(row),
               has_member(row, "thread") ? " " : "", text_at(row, "thread"),
               flag_at(row, "strong") ? "" : " (no strong path)");
}

/* Each is a position + 1, or 0. */
typedef struct tree_links {
    size_t parent;
    size_t first_child;
    size_t next_sibling;
} tree_links;

/* The rows come largest first, so each list of children is in that order too. */
static void print_tree(const json_t *answer) {
    size_t count = rows_at(answer, "objects");
    tree_links *links = calloc(count + 1, sizeof *links);
    require_memory(links);
    id_map positions = {0};
    EACH_ROW(row, answer, "objects")
    require_memory(id_map_put(&positions, number_at(row, "id"), row_position + 1));
    for (size_t at = count; at > 0; at--) {
        links[at].parent =
            id_map_get(&positions, number_at(row_at(answer, "objects", at - 1), "listed_under_id"));
        links[at].next_sibling = links[links[at].parent].first_child;
        links[links[at].parent].first_child = at;
    }
    table out = {0};
    const bool columns[] = {shows(answer, "soft_bytes"), shows(answer, "native_bytes")};
    table_columns(&out, "Retained|Share");
    if (columns[0]) table_columns(&out, "Softly");
    if (columns[1]) table_columns(&out, "Native");
    table_columns(&out, "Id|<Object");
    int depth = 0;
    for (size_t at = links->first_child; at != 0;) {
        add_tree_row(&out, answer, row_at(answer, "objects", at - 1), columns, depth++);
        size_t next = links[at].first_child;
        for (; next == 0 && at != 0; at = links[at].parent, depth--) next = links[at].next_sibling;
        at = next;
    }
    table_print(&out);
    print_line("Smaller objects are left out; --under ID descends, and --by class adds them up.");
    id_map_free(&positions);
    free(links);
}

static void print_groups(const json_t *answer, bool by_loader) {
    table out = {0};
    table_columns(&out, by_loader ? "Retained|Share|Objects|Own size|<Loader"
                                  : "Retained|Share|Objects|Own size|<Class");
    EACH_ROW(row, answer, by_loader ? "loaders" : "classes") {
        add_retained(&out, answer, row);
        table_members(&out, row, "objects|$bytes");
        if (by_loader && number_at(row, "loader_id")) {
            table_cell(&out, "%s #%" PRIu64, text_at(row, "class"), number_at(row, "loader_id"));
        } else {
            table_members(&out, row, "<class");
        }
    }
    table_print(&out);
}

static void print(const invocation *call, const json_t *answer) {
    (void)call;
    print_line("Dump %" PRIu64 ": %s objects, %s", number_at(answer, "dump"),
               count_at(answer, "object_count").text, size_at(answer, "bytes").text);
    has_member(answer, "objects") ? print_tree(answer) : print_groups(answer, has_member(answer, "loaders"));
}

command dominators_command = {.question = &dominators_question,
                              .examples = "  heaplapse dominators app.lapse\n"
                                          "  heaplapse dominators app.lapse --under 4711 --by class\n",
                              .print = print,
                              .sort_in_text = "all",
                              .switch_in_text = "fold"};
