#include "analysis/tables/readers/reader.h"

enum { DUMP, ID, DOMINATOR_ID, RETAINED_BYTES };

static cell read_retained(table_part *part, table_id table, row_place row, unsigned position) {
    if (position == DUMP) return dump_cell(part->set, part->dump);
    if (position == ID) return number_cell(view_id(&part->views[table], row.node));
    const dominator_tree *tree = snapshot_dominators(&part->columns, part->set->error);
    if (!tree) return NULL_CELL;
    if (position == RETAINED_BYTES) return number_cell(tree->retained[row.node]);
    uint32_t dominator = tree->dominators[row.node];
    return id_cell(dominator ? view_id(&part->views[table], dominator) : 0);
}

const table_reader retained_reader = {.open = open_dump_nodes,
                                      .read = read_retained,
                                      .id_column = COLUMN_BIT(ID),
                                      .kept_column = COLUMN_BIT(DOMINATOR_ID)};
