/* The tables of one file. Their rows are read a part at a time: a part is a dump, or for part 0 whatever is
 * of no one dump. Nothing is built or read until a cursor asks for it. */
#ifndef ANALYSIS_TABLES_TABLE_SET_H
#define ANALYSIS_TABLES_TABLE_SET_H

#include "analysis/tables/departed.h"
#include "analysis/tables/schema.h"
#include "analysis/values/collections.h"
#include "snapshot/columns/births.h"
#include "snapshot/snapshot.h"

/* One table's rows in a part. They belong to nodes 1, 2, 3..., each of which has any number. */
typedef struct table_view {
    bool is_open;
    uint32_t node_count;
    const id_index *ids; /* of the nodes, where they are objects */
    cell *cells;         /* of a table that is stored, a row to a node */
    size_t width;        /* of such a row */
    ARRAY(struct row_index *) indexes;
    uint32_t recent_node;
    hl_id recent_id;
} table_view;

typedef struct walked_entry {
    uint32_t owner;
    collection_item item;
} walked_entry;

/* The contents of the collections that have been read so far. Its arrays are bulk arrays. */
typedef struct walked_entries {
    collection_kind *kinds; /* by class number */
    uint32_t *firsts;       /* by node: a position in `items`, or 0 */
    walked_entry *items;
    uint32_t count;
} walked_entries;

typedef struct table_part {
    struct table_set *set;
    uint32_t dump;
    unsigned users;
    snapshot columns;
    string_store strings;
    table_view views[TABLE_COUNT];
    walked_entries entries;
} table_part;

typedef struct part_slot {
    table_part *part; /* null while it is closed */
    unsigned openings;
} part_slot;

/* One thread at a time may use it. It must not move. */
typedef struct table_set {
    source *recording;
    uint32_t first_dump; /* of the tables that are OF_CHOSEN_DUMPS */
    uint32_t last_dump;
    hl_error *error; /* for every failure of its parts and cursors */

    bool withholds_values; /* so a table that has them is not to be read */

    part_slot *slots;            /* by number; calls may have a part after the last dump */
    ARRAY(table_part *) passing; /* the open parts that are to be closed again */
    uint32_t latest_dump;        /* that was entered */
    const table_part *last_left;

    /* The readers' own, each made when it is first needed. */
    births births;
    birth_log birth_numbers;
    departed departed;
    id_map frames; /* id -> the frame that made it */
    bool has_frames;
    bool *is_string; /* by class number */
    buffer text;     /* one for each column that makes its texts, and one for steps */
    buffer key_text;
    buffer value_text;
    buffer plain_text;
    buffer trial_text;
} table_set;

/* Close it either way, after its cursors. */
bool table_set_open(table_set *set, source *recording, uint32_t first_dump, uint32_t last_dump,
                    hl_error *error);
void table_set_close(table_set *set);

/* Null on failure. A part that nobody has entered may be closed, so that memory does not grow with the dumps.
 */
table_part *part_enter(table_set *set, uint32_t dump);
void part_leave(table_part *part); /* accepts null */

static inline cell dump_cell(const table_set *set, uint32_t dump) {
    return id_cell(source_number(set->recording, dump));
}

/* False, with the error set, once the question is cancelled or has failed. */
static inline bool table_set_goes_on(const table_set *set) {
    return source_goes_on(set->recording, set->latest_dump, set->error);
}

#endif
