#include "snapshot/columns/ids.h"

#include "base/os/bulk.h"

enum { IDS_ALL, IDS_NEWBORN };

typedef struct collector {
    WORKER_STATE id_set survivors;
    id_set newborn;
    uint64_t objects;
} collector;

static hl_flow on_new_obj(void *context, const hl_object *event) {
    collector *self = context;
    id_set_add(&self->newborn, event->id);
    self->objects++;
    return HL_CONTINUE;
}

static hl_flow on_surv_obj(void *context, const hl_object *event) {
    collector *self = context;
    id_set_add(&self->survivors, event->id);
    self->objects++;
    return HL_CONTINUE;
}

static void collect(collector *all, const source *recording, uint32_t dump, hl_error *error) {
    collector workers[MOST_WORKERS] = {0};
    part_reader reader = {{sizeof(hl_listener), .new_obj = on_new_obj, .surv_obj = on_surv_obj},
                          workers,
                          sizeof *workers,
                          .commit = NULL};
    source_play_parts(recording, dump, &reader, error);
    for (collector *each = workers; each < workers + MOST_WORKERS; each++) {
        id_set_add_all(&all->survivors, &each->survivors);
        id_set_add_all(&all->newborn, &each->newborn);
        all->objects += each->objects;
        id_set_free(&each->survivors);
        id_set_free(&each->newborn);
    }
}

/* The ids of an HPROF file are 1, 2, 3... */
static void count_off(collector *all, uint64_t objects) {
    all->objects = objects;
    for (hl_id id = 0; id <= objects; id += 64) {
        uint64_t *word = id_set_word(&all->newborn, id, true);
        if (word)
            *word = UINT64_MAX >> (objects - id < 64 ? 63 - (objects - id) : 0) &
                    (id == 0 ? ~UINT64_C(1) : UINT64_MAX);
    }
}

static bool make_column(column *pages, const id_set *ids, hl_error *error) {
    if (ids->failed) return fail_memory(error);
    *pages = (column){bulk_create(ids->pages.count, sizeof(index_page), error),
                      ids->pages.count * sizeof(index_page)};
    if (pages->items) id_index_make_pages(pages->items, ids);
    return pages->items;
}

static bool open_indexes(dump_ids *ids, hl_error *error) {
    const column *columns = ids->set.columns;
    return (id_index_open(&ids->all, columns[IDS_ALL].items, columns[IDS_ALL].bytes / sizeof(index_page)) &&
            id_index_open(&ids->newborn, columns[IDS_NEWBORN].items,
                          columns[IDS_NEWBORN].bytes / sizeof(index_page))) ||
           fail_memory(error);
}

bool ids_open(dump_ids *ids, const source *recording, uint32_t dump, hl_error *error) {
    *ids = (dump_ids){0};
    hash128 key;
    if (!source_goes_on(recording, dump, error)) return false;
    cache *store = source_dump_key(recording, dump, &key);
    if (column_set_load(&ids->set, store, key, "ids", NO_HASH)) return open_indexes(ids, error);
    collector all = {0};
    if (recording->hprof) count_off(&all, source_dump(recording, dump)->end.counts.objects);
    if (!recording->hprof) collect(&all, recording, dump, error);
    id_set_add_all(&all.survivors, &all.newborn);
    bool ok =
        (all.objects <= GRAPH_MAX_NODES ||
         fail(error, HL_OVER_LIMIT, "a dump to analyse may have at most %d objects", GRAPH_MAX_NODES)) &&
        make_column(&ids->set.columns[IDS_ALL], &all.survivors, error) &&
        make_column(&ids->set.columns[IDS_NEWBORN], &all.newborn, error) && open_indexes(ids, error) &&
        (ids->all.count == all.objects || fail_inconsistent(dump, error));
    id_set_free(&all.survivors);
    id_set_free(&all.newborn);
    if (ok) column_set_store(&ids->set);
    return ok;
}

void ids_close(dump_ids *ids) {
    id_index_free(&ids->all);
    id_index_free(&ids->newborn);
    column_set_free(&ids->set);
}

bool fail_inconsistent(uint32_t dump, hl_error *error) {
    return fail(error, HL_DAMAGED,
                "dump %u has an object twice, or mentions an object that it does not have; heaplapse verify "
                "says which",
                dump);
}
