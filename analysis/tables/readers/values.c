/* Primitive fields, arrays and strings. For the first two, a row's item is its position among the values. */
#include "analysis/tables/readers/reader.h"

enum { DUMP, ID };
enum { FIELD = 2, TYPE, INTEGER_VALUE, REAL_VALUE };
enum { LENGTH = 2, TEXT };

static bool open_values(table_part *part, table_id table) {
    return open_dump_nodes(part, table) && snapshot_values(&part->columns, part->set->error);
}

static bool step_value(const value_table *table, row_place *row, bool to_array) {
    row->item = row->item ? table->values[row->item].next : table->firsts[row->node];
    while (row->item != 0 && table->values[row->item].is_array != to_array)
        row->item = table->values[row->item].next;
    return row->item != 0;
}

static bool step_field(table_part *part, row_place *row) {
    return step_value(&part->columns.values, row, false);
}

static bool step_array(table_part *part, row_place *row) {
    return step_value(&part->columns.values, row, true);
}

static cell read_owner(table_part *part, table_id table, row_place row, unsigned position) {
    return position == DUMP ? dump_cell(part->set, part->dump)
                            : number_cell(view_id(&part->views[table], row.node));
}

static cell read_field(table_part *part, table_id table, row_place row, unsigned position) {
    const kept_value *value = &part->columns.values.values[row.item];
    hl_primitive type = value->type;
    bool is_real = type == HL_FLOAT || type == HL_DOUBLE;
    switch (position) {
    case FIELD: return field_name_cell(&part->columns.heap, row.node, value->index, value->is_static);
    case TYPE: return text_cell(hl_primitive_name(type));
    case INTEGER_VALUE: return is_real ? NULL_CELL : number_cell(value->bits);
    case REAL_VALUE:
        return is_real ? real_cell(hl_value_real(&(hl_value){.type = type, .bits = (int64_t)value->bits}))
                       : NULL_CELL;
    default: return read_owner(part, table, row, position);
    }
}

static cell read_array(table_part *part, table_id table, row_place row, unsigned position) {
    return position == LENGTH ? number_cell(part->columns.values.values[row.item].index)
                              : read_owner(part, table, row, position);
}

static bool open_strings(table_part *part, table_id table) {
    table_set *set = part->set;
    if (!source_has_values(set->recording)) return true;
    if (!set->is_string)
        set->is_string = source_match_classes(set->recording, "java.lang.String", set->error);
    return set->is_string && open_values(part, table);
}

static bool step_string(table_part *part, row_place *row) {
    bool has_row = row->item == 0 && part->set->is_string[part->columns.heap.types[row->node]] &&
                   value_table_string(&part->columns.values, row->node, &(string_contents){0});
    row->item = row->node;
    return has_row;
}

static cell read_string(table_part *part, table_id table, row_place row, unsigned position) {
    if (position < LENGTH) return read_owner(part, table, row, position);
    string_contents string;
    value_table_string(&part->columns.values, row.node, &string);
    if (position == LENGTH) return number_cell(string.length);
    buffer *text = &part->set->text;
    text->size = 0;
    string_put(text, &string, UINT32_MAX);
    cell whole = text_cell(buffer_string(text));
    if (text->failed) (void)fail_memory(part->set->error);
    return whole;
}

const table_reader field_value_reader = {
    .open = open_values, .step = step_field, .read = read_field, .id_column = COLUMN_BIT(ID)};
const table_reader array_reader = {
    .open = open_values, .step = step_array, .read = read_array, .id_column = COLUMN_BIT(ID)};
const table_reader string_reader = {
    .open = open_strings, .step = step_string, .read = read_string, .id_column = COLUMN_BIT(ID)};
