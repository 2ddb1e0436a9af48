/* A row's item is an edge as a referrer has it: the weak pointers come after the graph's edges. */
#include "analysis/tables/readers/reader.h"

enum { DUMP, FROM_ID, TO_ID, KIND, STRENGTH, FIELD, SLOT };
_Static_assert((int)TO_ID == POINTERS_TO_ID, "a cursor looks this column up among the referrers");

static bool open_pointers(table_part *part, table_id table) {
    return open_dump_nodes(part, table) && snapshot_graph(&part->columns, part->set->error);
}

static bool step_pointer(table_part *part, row_place *row) {
    const graph *heap = &part->columns.heap;
    bool is_weak = row->item > heap->edge_count;
    if (!is_weak) {
        row->item = row->item ? graph_next_edge(heap, row->item) : heap->first_edges[row->node];
        if (row->item != 0) return true;
    }
    size_t weak = is_weak ? row->item - heap->edge_count : graph_first_weak(heap, row->node);
    row->item = heap->edge_count + 1 + (uint32_t)weak;
    return weak < heap->weak_pointers.count && heap->weak_pointers.items[weak].from == row->node;
}

bool next_pointer_to(table_part *part, uint32_t node, uint32_t *passed, row_place *row) {
    const referrer_table *referrers = snapshot_referrers(&part->columns, part->set->error);
    if (!referrers || *passed == referrers->starts[node + 1] - referrers->starts[node]) return false;
    const referrer *each = &referrers->items[referrers->starts[node] + (*passed)++];
    *row = (row_place){each->from, each->edge};
    return true;
}

static cell read_pointer(table_part *part, table_id table, row_place row, unsigned position) {
    const graph *heap = &part->columns.heap;
    if (position == DUMP) return dump_cell(part->set, part->dump);
    if (position == FROM_ID) return number_cell(view_id(&part->views[table], row.node));
    graph_pointer pointer = referrer_pointer(heap, &(referrer){row.node, row.item});
    hl_pointer_kind kind = pointer.kind;
    bool is_field = kind == HL_POINTER_FIELD || kind == HL_POINTER_STATIC;
    bool has_slot = kind == HL_POINTER_ELEMENT || kind == HL_POINTER_CONSTANT || kind == HL_POINTER_LOCAL;
    switch (position) {
    case TO_ID: return number_cell(view_id(&part->views[table], pointer.to));
    case KIND: return text_cell(hl_pointer_kind_name(kind));
    case STRENGTH: return text_cell(hl_strength_name(pointer.strength));
    case FIELD:
        return is_field ? field_name_cell(heap, row.node, pointer.index, kind == HL_POINTER_STATIC)
                        : NULL_CELL;
    default: return has_slot ? number_cell(pointer.index) : NULL_CELL;
    }
}

const table_reader pointer_reader = {
    .open = open_pointers, .step = step_pointer, .read = read_pointer, .id_column = COLUMN_BIT(FROM_ID)};
