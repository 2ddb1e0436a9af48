#include "analysis/dominators/merged_tree.h"
#include "base/os/bulk.h"
#include "query/answers/parts.h"
#include "query/query.h"
#include "snapshot/columns/births.h"

/* The first band is of the first dump, and the others share the rest evenly. */
enum { MOST_BANDS = 9, DEFAULT_TOP = 50 };

static const shape band_shape = SHAPE(BirthBand, NUMBER(born_from), NUMBER(born_to));

/* Rows count from 1, and a parent of 0 stands for the roots. The branch over all that has no strong path has
 * no object. */
static const shape branch_shape =
    SHAPE(Branch, NUMBER(parent), TEXT(name), TEXT(field, OPTIONAL), NUMBER(id, OPTIONAL),
          TEXT(class, OPTIONAL), TEXT(stands_for, OPTIONAL), NUMBER(objects), NUMBER(bytes),
          NUMBER(retained_bytes), NUMBER(bytes_by_band, LIST));
static const shape branches_shape =
    SHAPE(Branches, FLAG(truncated), NUMBER(dump), NUMBER(bytes), RECORD(bands, band_shape, LIST),
          RECORD(branches, branch_shape, LIST), NUMBER(row_count));

typedef struct listed_branch {
    uint64_t retained;
    uint32_t number;
} listed_branch;

typedef struct lister {
    merged_tree merged;
    uint32_t dump;
    ARRAY(listed_branch) listed;
    uint32_t *rows;                /* by branch: its row, or 0 */
    uint64_t (*bytes)[MOST_BANDS]; /* by row */
} lister;

static uint32_t band_of(uint32_t born, uint32_t dump) {
    return born == 1 || dump <= MOST_BANDS
               ? born - 1
               : 1 + (uint32_t)((uint64_t)(born - 2) * (MOST_BANDS - 1) / (dump - 1));
}

/* A parent thus comes before its children. */
static int larger_first(const void *left, const void *right) {
    const listed_branch *a = left;
    const listed_branch *b = right;
    return a->retained != b->retained ? COMPARE(b->retained, a->retained) : COMPARE(a->number, b->number);
}

static bool choose_largest(lister *self, json_t *answer, uint64_t top, hl_error *error) {
    for (uint32_t number = 1; number < self->merged.branches.count; number++) {
        uint64_t retained = self->merged.branches.items[number].retained;
        if (retained > 0 && !array_push(&self->listed, (listed_branch){retained, number}))
            return fail_memory(error);
    }
    array_sort(&self->listed, larger_first);
    put_number(answer, "row_count", self->listed.count);
    if (self->listed.count > top) self->listed.count = top;
    if (!BULK(self->rows, self->merged.branches.count, error) ||
        !BULK(self->bytes, self->listed.count + 1, error))
        return false;
    for (uint32_t i = 0; i < self->listed.count; i++) self->rows[self->listed.items[i].number] = i + 1;
    return true;
}

static bool count_births(lister *self, hl_error *error) {
    const graph *heap = self->merged.tree->heap;
    births record = {0};
    bool ok = births_open(&record, heap->recording, 1, self->dump, error);
    for (id_iterator at = {.index = &heap->index}; ok && next_id(&at);)
        self->bytes[self->rows[self->merged.of_node[at.number]]]
                   [band_of(birth_of(&record, at.id), self->dump)] += graph_size(heap, at.number);
    births_close(&record);
    return ok;
}

static void put_bands(json_t *rows, const source *recording, uint32_t dump) {
    for (uint32_t born = 1; born <= dump; born++) {
        if (band_of(born, dump) == json_array_size(rows))
            put_number(append_object(rows), "born_from", source_number(recording, born - 1) + 1);
        put_dump_number(json_array_get(rows, json_array_size(rows) - 1), "born_to", recording, born);
    }
}

static void put_branch(json_t *row, const lister *self, uint32_t number) {
    const graph *heap = self->merged.tree->heap;
    const branch *each = &self->merged.branches.items[number];
    buffer name = {0};
    branch_put_name(&name, &self->merged, number);
    put_number(row, "parent", self->rows[each->parent]);
    put_buffer(row, "name", &name);
    if (each->field) put_text(row, "field", each->field->name);
    if (each->largest)
        put_named(row, heap->recording, graph_id(heap, each->largest), graph_type(heap, each->largest));
    put_number(row, "objects", each->objects);
    put_number(row, "bytes", each->bytes);
    put_number(row, "retained_bytes", each->retained);
    json_t *bands = put_array(row, "bytes_by_band");
    for (uint32_t band = 0; band <= band_of(self->dump, self->dump); band++)
        append_number(bands, self->bytes[self->rows[number]][band]);
}

static bool find_branches(query *asked, json_t *answer, uint64_t top) {
    hl_error *error = &asked->error;
    lister self = {.dump = query_chosen_dump(asked)};
    snapshot dump = snapshot_of(asked->recording, self.dump);
    const dominator_tree *tree = snapshot_dominators(&dump, error);
    bool ok = tree && merged_tree_build(&self.merged, tree, error) &&
              choose_largest(&self, answer, top, error) && count_births(&self, error);
    put_dump_number(answer, "dump", asked->recording, self.dump);
    put_number(answer, "bytes", ok ? tree->retained[0] : 0);
    put_bands(put_array(answer, "bands"), asked->recording, self.dump);
    json_t *rows = put_array(answer, "branches");
    for (size_t i = 0; ok && i < self.listed.count; i++)
        put_branch(append_object(rows), &self, self.listed.items[i].number);
    array_free(&self.listed);
    bulk_free(self.rows);
    bulk_free(self.bytes);
    merged_tree_free(&self.merged);
    snapshot_close(&dump);
    return ok;
}

/* Births depend on the dumps before, so it is remembered with the whole file. */
static bool answer_branches(query *asked, json_t *answer) {
    return query_chosen_dump(asked) != 0 &&
           query_remember(asked, answer, 0, query_number(asked, "top", DEFAULT_TOP), find_branches);
}

const question branches_question = {
    .name = "branches",
    .summary = "Show the dominator tree with like objects merged, and when each branch was born",
    .advice = "Use it to see the whole heap's structure at once. A leak is a branch of young objects under "
              "an old one.",
    .operands = "FILE",
    .paged = "branches",
    .parameters = PARAMETERS(DUMP_PARAMETER, TOP_PARAMETER("List this many of the largest (default: 50)")),
    .answer_shape = &branches_shape,
    .answer = answer_branches};
