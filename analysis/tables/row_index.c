#include "analysis/tables/row_index.h"

#include "base/os/bulk.h"

enum { INDEX_ENTRIES, INDEX_BUCKETS };
enum { NODES_BETWEEN_CHECKS = 1 << 16 };

#define HASH_OF_NULL UINT64_C(0x6a09e667f3bcc909)

row_index *row_index_of(table_part *part, table_id table, column_mask columns) {
    table_view *view = &part->views[table];
    for (size_t i = 0; i < view->indexes.count; i++) {
        if (view->indexes.items[i]->columns == columns) return view->indexes.items[i];
    }
    row_index *index =
        array_reserve(&view->indexes, view->indexes.count + 1) ? calloc(1, sizeof *index) : NULL;
    if (!index) {
        (void)fail_memory(part->set->error);
        return NULL;
    }
    index->columns = columns;
    return view->indexes.items[view->indexes.count++] = index;
}

void row_index_free(row_index *index) {
    column_set_free(&index->set);
    free(index);
}

/* A lone integer is its own hash, so that rising ids visit the buckets in order. */
static uint64_t hash_cell(uint64_t hash, cell value) {
    hash = hash_mix(hash);
    if (is_null_cell(value)) return hash + HASH_OF_NULL;
    if (value.type == CELL_TEXT) return hash_bytes((hash128){hash, 0}, value.text, strlen(value.text)).low;
    if (value.type == CELL_REAL) return hash + (value.real == 0 ? 0 : hash_mix((uint64_t)value.integer));
    return hash + (uint64_t)value.integer;
}

static uint32_t fold(uint64_t hash) {
    return (uint32_t)(hash + hash_mix(hash >> 32));
}

uint32_t row_index_find(const row_index *index, const cell *values) {
    uint64_t hash = 0;
    for (column_mask left = index->columns; left != 0; left &= left - 1)
        hash = hash_cell(hash, values[FIRST_COLUMN(left)]);
    return index->buckets[fold(hash) % index->bucket_count];
}

/* Each entry has its hash for `next`. */
static bool list_rows(row_index *index, table_part *part, table_id table) {
    const table_reader *reader = table_readers[table];
    hl_error *error = part->set->error;
    index_entry *entries = NULL;
    size_t count = 1;
    bool ok = BULK(entries, count, error);
    for (uint32_t node = 1; ok && node <= part->views[table].node_count; node++) {
        ok = node % NODES_BETWEEN_CHECKS != 0 || table_set_goes_on(part->set);
        for (row_place row = {node, 0}; ok && reader_step(reader, part, &row);) {
            uint64_t hash = 0;
            for (column_mask left = index->columns; left != 0; left &= left - 1)
                hash = hash_cell(hash, reader->read(part, table, row, FIRST_COLUMN(left)));
            ok = BULK_RESERVE(entries, count + 1, error);
            if (ok) entries[count++] = (index_entry){row, fold(hash)};
        }
    }
    index->set.columns[INDEX_ENTRIES] = COLUMN(entries, count);
    return ok;
}

static bool link_rows(column_set *set, hl_error *error) {
    index_entry *entries = set->columns[INDEX_ENTRIES].items;
    uint32_t count = (uint32_t)(set->columns[INDEX_ENTRIES].bytes / sizeof *entries);
    uint32_t bucket_count = count | 1;
    uint32_t *buckets = bulk_create(bucket_count, sizeof *buckets, error);
    set->columns[INDEX_BUCKETS] = COLUMN(buckets, bucket_count);
    for (uint32_t at = count - 1; buckets && at > 0; at--) {
        uint32_t *first = &buckets[entries[at].next % bucket_count];
        entries[at].next = *first;
        *first = at;
    }
    return buckets;
}

/* Only a dump's index of the table's kept column has a place in the cache. */
static bool load(row_index *index, table_part *part, table_id table) {
    if (index->columns != table_readers[table]->kept_column || part->dump == 0) return false;
    const graph *heap = snapshot_graph(&part->columns, part->set->error);
    return heap && graph_load_derived(heap, &index->set, "index", (hash128){table, index->columns});
}

bool row_index_build(row_index *index, table_part *part, table_id table) {
    if (!load(index, part, table)) {
        if (!list_rows(index, part, table) || !link_rows(&index->set, part->set->error)) return false;
        column_set_store(&index->set);
    }
    const column *columns = index->set.columns;
    index->entries = columns[INDEX_ENTRIES].items;
    index->buckets = columns[INDEX_BUCKETS].items;
    index->bucket_count = (uint32_t)(columns[INDEX_BUCKETS].bytes / sizeof *index->buckets);
    return true;
}
