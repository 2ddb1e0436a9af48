#include "analysis/tables/readers/reader.h"

const table_reader *const table_readers[TABLE_COUNT] = {
    [TABLE_RECORDINGS] = &stored_reader, [TABLE_DUMPS] = &stored_reader,
    [TABLE_CLASSES] = &stored_reader,    [TABLE_CLASS_TOTALS] = &stored_reader,
    [TABLE_OBJECTS] = &object_reader,    [TABLE_FRAMES] = &stored_reader,
    [TABLE_POINTERS] = &pointer_reader,  [TABLE_ROOTS] = &stored_reader,
    [TABLE_THREADS] = &stored_reader,    [TABLE_FIELD_VALUES] = &field_value_reader,
    [TABLE_ARRAYS] = &array_reader,      [TABLE_STRINGS] = &string_reader,
    [TABLE_CALLS] = &stored_reader,      [TABLE_RETAINED] = &retained_reader,
    [TABLE_ENTRIES] = &entry_reader,     [TABLE_PLAIN_VALUES] = &plain_value_reader};

table_view *view_open(table_part *part, table_id table) {
    table_view *view = &part->views[table];
    if (view->is_open) return view;
    view->is_open = table_set_goes_on(part->set) && table_readers[table]->open(part, table);
    if (view->is_open && view->ids) view->node_count = (uint32_t)view->ids->count;
    return view->is_open ? view : NULL;
}

bool open_dump_nodes(table_part *part, table_id table) {
    part->views[table].ids = &part->columns.ids.all;
    return snapshot_ids(&part->columns, part->set->error);
}

cell field_name_cell(const graph *heap, uint32_t node, uint32_t index, bool is_static) {
    const hl_field *field =
        hl_class_field(is_static ? graph_mirrored(heap, node) : graph_type(heap, node), index);
    return text_cell(field ? field->name : NULL);
}
