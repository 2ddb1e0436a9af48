/* The living are the nodes of the last dump, so that a query about them decodes no other. The departed are
 * in part 0. */
#include "analysis/tables/readers/reader.h"
#include "format/events/hub.h"

enum { ID, CLASS_ID, BYTES, BORN, LAST_SEEN, DIED, FRAME_ID };
_Static_assert((int)DIED == OBJECTS_DIED, "a cursor chooses the part by this column");

static bool open_objects(table_part *part, table_id table) {
    table_set *set = part->set;
    if (part->dump != 0) return open_dump_nodes(part, table);
    part->views[table].ids = &set->departed.ids;
    return departed_open(&set->departed, set->recording, set->error);
}

static cell read_description(table_part *part, uint32_t node, unsigned position) {
    table_set *set = part->set;
    if (part->dump != 0) {
        const graph *heap = snapshot_graph(&part->columns, set->error);
        if (!heap) return NULL_CELL;
        return number_cell(position == CLASS_ID ? heap->types[node] : graph_size(heap, node));
    }
    departed *gone = &set->departed;
    if (!gone->types && !departed_describe(gone, set->recording, set->error)) return NULL_CELL;
    return number_cell(position == CLASS_ID ? gone->types[node] : gone->sizes[node]);
}

static cell read_birth(table_set *set, hl_id id) {
    uint32_t last = source_dump_count(set->recording);
    if (source_number(set->recording, last) == 1) return number_cell(1);
    if (set->births.dump_count == 0 && births_open(&set->births, set->recording, 1, last, set->error))
        log_births(&set->birth_numbers, set->recording, last, set->error);
    return set->error->status == HL_OK ? number_cell(birth_number(&set->birth_numbers, set->recording,
                                                                  birth_of(&set->births, id), id))
                                       : NULL_CELL;
}

static hl_flow on_allocation(void *frames, const hl_allocation *event) {
    return flow_of(id_map_put(frames, event->object, event->site->number));
}

static cell read_frame(table_set *set, hl_id id) {
    if (!set->has_frames)
        source_play(set->recording, 1, source_dump_count(set->recording),
                    &(hl_listener){sizeof(hl_listener), &set->frames, .allocation = on_allocation},
                    set->error);
    set->has_frames = true;
    return id_cell(id_map_get(&set->frames, id));
}

static cell read_object(table_part *part, table_id table, row_place row, unsigned position) {
    table_set *set = part->set;
    table_view *view = &part->views[table];
    switch (position) {
    case ID: return number_cell(view_id(view, row.node));
    case BORN: return read_birth(set, view_id(view, row.node));
    case LAST_SEEN: return dump_cell(set, part->dump ? part->dump : set->departed.last_seen[row.node]);
    case DIED: return dump_cell(set, part->dump ? 0 : set->departed.last_seen[row.node] + 1);
    case FRAME_ID:
        return set->recording->known->frames.count ? read_frame(set, view_id(view, row.node)) : NULL_CELL;
    default: return read_description(part, row.node, position);
    }
}

const table_reader object_reader = {.open = open_objects,
                                    .read = read_object,
                                    .id_column = COLUMN_BIT(ID),
                                    .kept_column = COLUMN_BIT(CLASS_ID)};
