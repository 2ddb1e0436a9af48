#include "analysis/loaders/loaders.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"
#include "query/answers/parts.h"
#include "query/query.h"

enum { MOST_LISTED_COPIES = 20 };

static const shape pin_shape = SHAPE(Pin, TEXT(holder), OBJECT_MEMBERS, TEXT(thread, OPTIONAL), PATH_MEMBERS);
static const shape loader_shape =
    SHAPE(Loader, NUMBER(id), TEXT(class), TEXT(name, NULLABLE), NUMBER(parent_id), NUMBER(classes),
          NUMBER(objects), NUMBER(retained_bytes), FLAG(is_stopped), FLAG(strong),
          RECORD(pinned_by, pin_shape, OPTIONAL));
static const shape duplicate_shape =
    SHAPE(DuplicateClass, TEXT(class), NUMBER(copies), NUMBER(loader_ids, LIST));
static const shape loaders_shape =
    SHAPE(Loaders, FLAG(truncated), NUMBER(dump), RECORD(loaders, loader_shape, LIST), NUMBER(row_count),
          NUMBER(stopped_count), RECORD(duplicate_classes, duplicate_shape, LIST), NUMBER(duplicate_count));

typedef struct lister {
    route_map map;
    routed_dump dump;
    loader_census census;
    value_table values;
} lister;

static bool put_pin(json_t *row, const lister *self, uint32_t loader) {
    const graph *heap = self->dump.heap;
    uint32_t pinned = loader_pinned_node(heap, self->dump.tree, loader);
    if (pinned == 0) return true;
    json_t *pin = put_object(row, "pinned_by");
    hop step = hop_holding(heap, self->dump.tree, self->map.facts, pinned);
    put_hop(pin, "holder", &step, HOP_FULL);
    put_named(pin, heap->recording, graph_id(heap, pinned), graph_type(heap, pinned));
    uint32_t start = pinned;
    while (self->dump.tree->parents[start] != AT_START) start = self->dump.tree->parents[start];
    hl_id owner = self->dump.tree->edges[start] == AT_CLASS
                      ? 0
                      : heap->roots.items[self->dump.tree->edges[start]].thread;
    const char *thread = graph_thread_name(heap, owner ? owner : graph_id(heap, start));
    if (*thread) put_text(pin, "thread", thread);
    hop_list steps = {0};
    bool ok = route_steps(&self->map, self->dump.routes[pinned], &steps);
    put_path(pin, &steps, self->map.facts);
    array_free(&steps);
    return ok;
}

static bool put_loader(json_t *row, lister *self, const loader_record *loader) {
    const graph *heap = self->dump.heap;
    uint32_t node = loader->node;
    uint32_t parent = graph_field_target(heap, node, "parent");
    portraits texts = portraits_of(&self->values);
    put_number(row, "id", node ? graph_id(heap, node) : 0);
    put_text(row, "class", node ? graph_type(heap, node)->name : "boot");
    put_text(row, "name", texts.heap ? plain_value_of(&texts, loader_name_node(heap, node)) : NULL);
    portraits_free(&texts);
    put_number(row, "parent_id", parent ? graph_id(heap, parent) : 0);
    put_number(row, "classes", loader->classes);
    put_number(row, "objects", loader->objects);
    put_number(row, "retained_bytes", loader->retained_bytes);
    put_flag(row, "is_stopped", loader_is_stopped(heap, node));
    put_flag(row, "strong", node == 0 || has_strong_path(&self->dump.columns.dominators, node));
    return node == 0 || is_jdk_loader(graph_type(heap, node)) || put_pin(row, self, node);
}

static void put_duplicates(json_t *answer, const loader_census *census, uint64_t top) {
    json_t *rows = put_array(answer, "duplicate_classes");
    uint64_t count = 0;
    for (size_t at = 0; at < census->duplicates.count; at += census->duplicates.items[at].copies) {
        const defined_class *first = &census->duplicates.items[at];
        if (count++ >= top) continue;
        json_t *row = append_object(rows);
        put_text(row, "class", first->type->name);
        put_number(row, "copies", first->copies);
        json_t *ids = put_array(row, "loader_ids");
        for (size_t i = 0; i < first->copies && i < MOST_LISTED_COPIES; i++)
            append_number(ids, first[i].type->loader);
    }
    put_number(answer, "duplicate_count", count);
}

static bool read_names(lister *self, hl_error *error) {
    const graph *heap = self->dump.heap;
    uint64_t *chosen = NULL;
    bool ok = BULK(chosen, heap->node_count / 64 + 1, error);
    for (size_t i = 0; ok && i < self->census.loaders.count; i++)
        portrait_choose(chosen, heap, loader_name_node(heap, self->census.loaders.items[i].node));
    ok = ok && value_table_open_chosen(&self->values, heap, chosen, error);
    bulk_free(chosen);
    return ok;
}

static bool find_loaders(query *asked, json_t *answer, uint64_t top) {
    hl_error *error = &asked->error;
    class_fact *facts = class_facts_learn(asked->recording, 0, error);
    lister self = {.map.facts = facts};
    bool ok = facts &&
              routed_dump_load(&self.dump, asked->recording, query_chosen_dump(asked), &self.map, error) &&
              snapshot_dominators(&self.dump.columns, error) &&
              loader_census_take(&self.census, &self.dump.columns.dominators, error) &&
              (!source_has_values(asked->recording) || read_names(&self, error));
    put_dump_number(answer, "dump", asked->recording, query_chosen_dump(asked));
    json_t *rows = put_array(answer, "loaders");
    uint64_t offset = query_number(asked, "offset", 0);
    uint64_t stopped = 0;
    for (size_t i = 0; ok && i < self.census.loaders.count; i++) {
        stopped += self.census.loaders.items[i].is_leaked;
        if (i >= offset && i - offset < top)
            ok = put_loader(append_object(rows), &self, &self.census.loaders.items[i]);
    }
    put_number(answer, "row_count", self.census.loaders.count);
    put_number(answer, "stopped_count", stopped);
    put_duplicates(answer, &self.census, top);
    value_table_close(&self.values);
    loader_census_free(&self.census);
    routed_dump_free(&self.dump);
    routes_free(&self.map);
    free(facts);
    return ok || fail_memory(error);
}

static bool answer_loaders(query *asked, json_t *answer) {
    return query_remember_dump(asked, answer, find_loaders);
}

const question loaders_question = {
    .name = "loaders",
    .summary = "List the class loaders of one dump, what pins each, and classes defined twice",
    .advice =
        "Use it when Metaspace or the number of classes grows, or after a web application was redeployed.",
    .operands = "FILE",
    .paged = "loaders",
    .parameters = PARAMETERS(DUMP_PARAMETER, TOP_PARAMETER("List this many of each"),
                             OFFSET_PARAMETER("Pass over this many loaders")),
    .answer_shape = &loaders_shape,
    .answer = answer_loaders};
