/* The tables `entries` and `plain_values`. A collection is walked when its rows are first asked for, and a
 * row's item is then its position among all that have been. */
#include "analysis/tables/readers/reader.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"

enum { DUMP, ID, POSITION, KEY_ID, KEY, VALUE_ID, VALUE };
enum { PLAIN_TEXT = 2 };

/* In `firsts`. */
#define HAS_NO_ENTRIES UINT32_MAX

static const value_table *values_of(table_part *part) {
    return source_has_values(part->set->recording) ? snapshot_values(&part->columns, part->set->error) : NULL;
}

static bool open_entries(table_part *part, table_id table) {
    hl_error *error = part->set->error;
    walked_entries *walked = &part->entries;
    uint32_t classes = source_class_count(part->set->recording);
    const graph *heap = open_dump_nodes(part, table) ? snapshot_graph(&part->columns, error) : NULL;
    if (!heap || !BULK(walked->firsts, (size_t)heap->node_count + 1, error) ||
        !BULK(walked->kinds, (size_t)classes + 1, error))
        return false;
    for (uint32_t number = 1; number <= classes; number++)
        walked->kinds[number] = collection_kind_of(source_class(heap->recording, number));
    walked->count = 1;
    return true;
}

typedef struct entry_taker {
    table_part *part;
    uint32_t owner;
} entry_taker;

static bool take_entry(void *context, collection_item item) {
    const entry_taker *self = context;
    walked_entries *walked = &self->part->entries;
    hl_error *error = self->part->set->error;
    if (walked->count >= INT32_MAX)
        return fail(error, HL_OVER_LIMIT, "a query may read at most %d entries of a dump", INT32_MAX);
    if (!BULK_RESERVE(walked->items, (size_t)walked->count + 2, error)) return false;
    walked->items[walked->count++] = (walked_entry){self->owner, item};
    return true;
}

static bool step_entry(table_part *part, row_place *row) {
    walked_entries *walked = &part->entries;
    const graph *heap = &part->columns.heap;
    if (row->item != 0) return walked->items[++row->item].owner == row->node;
    if (walked->kinds[heap->types[row->node]] == NO_COLLECTION) return false;
    if (walked->firsts[row->node] == 0) {
        uint32_t first = walked->count;
        collection_walk(heap, values_of(part), row->node, take_entry, &(entry_taker){part, row->node});
        walked->firsts[row->node] = walked->count > first ? first : HAS_NO_ENTRIES;
    }
    return (row->item = walked->firsts[row->node]) != HAS_NO_ENTRIES;
}

static cell plain_cell(table_part *part, uint32_t node, buffer *text) {
    const value_table *values = values_of(part);
    if (!values) return NULL_CELL;
    portraits set = {values->heap, values, *text};
    cell found = text_cell(plain_value_of(&set, node));
    *text = set.text;
    if (text->failed) (void)fail_memory(part->set->error);
    return found;
}

static cell read_entry(table_part *part, table_id table, row_place row, unsigned position) {
    collection_item item = part->entries.items[row.item].item;
    uint32_t node = position == ID ? row.node : position < VALUE_ID ? item.key : item.value;
    switch (position) {
    case DUMP: return dump_cell(part->set, part->dump);
    case POSITION: return number_cell(row.item - part->entries.firsts[row.node]);
    case KEY: return plain_cell(part, node, &part->set->key_text);
    case VALUE: return plain_cell(part, node, &part->set->value_text);
    default: return id_cell(node ? view_id(&part->views[table], node) : 0);
    }
}

static bool open_plain_values(table_part *part, table_id table) {
    return !source_has_values(part->set->recording) || (open_dump_nodes(part, table) && values_of(part));
}

static bool step_plain_value(table_part *part, row_place *row) {
    bool has_row = row->item == 0 && plain_cell(part, row->node, &part->set->trial_text).type == CELL_TEXT;
    row->item = row->node;
    return has_row;
}

static cell read_plain_value(table_part *part, table_id table, row_place row, unsigned position) {
    if (position == PLAIN_TEXT) return plain_cell(part, row.node, &part->set->plain_text);
    return position == DUMP ? dump_cell(part->set, part->dump)
                            : number_cell(view_id(&part->views[table], row.node));
}

const table_reader entry_reader = {
    .open = open_entries, .step = step_entry, .read = read_entry, .id_column = COLUMN_BIT(ID)};
const table_reader plain_value_reader = {.open = open_plain_values,
                                         .step = step_plain_value,
                                         .read = read_plain_value,
                                         .id_column = COLUMN_BIT(ID)};
