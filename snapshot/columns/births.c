#include "snapshot/columns/births.h"

#include "base/os/bulk.h"

enum { BIRTHS_BOUNDARIES, BIRTHS_LATECOMERS };

typedef struct registrar {
    const source *recording;
    uint32_t first;
    hl_id *highest_ids;
    id_map_slot *latecomers;
    size_t latecomer_count;
    dump_ids workers[MOST_WORKERS];
} registrar;

static bool read_ids(void *context, size_t piece, size_t worker, hl_error *error) {
    registrar *self = context;
    ids_close(&self->workers[worker]);
    return ids_open(&self->workers[worker], self->recording, self->first + (uint32_t)piece, error);
}

static bool register_dump(void *context, size_t piece, size_t worker, hl_error *error) {
    registrar *self = context;
    const dump_ids *ids = &self->workers[worker];
    hl_id before = piece > 0 ? self->highest_ids[piece - 1] : 0;
    hl_id highest = ids->all.count > 0 ? id_index_id(&ids->all, (uint32_t)ids->all.count) : 0;
    self->highest_ids[piece] = highest > before ? highest : before;
    for (id_iterator iterator = {.index = &ids->newborn}; next_id(&iterator) && iterator.id <= before;) {
        if (!BULK_RESERVE(self->latecomers, self->latecomer_count + 1, error)) return false;
        self->latecomers[self->latecomer_count++] = (id_map_slot){iterator.id, self->first + piece};
    }
    return true;
}

static bool build(births *record, const source *recording, hl_error *error) {
    registrar self = {.recording = recording, .first = record->first_dump};
    BULK(self.highest_ids, record->dump_count, error);
    bool ok = parallel_run((parallel_job){&self, record->dump_count, 0, read_ids, register_dump}, error);
    for (size_t i = 0; i < MOST_WORKERS; i++) ids_close(&self.workers[i]);
    record->set.columns[BIRTHS_BOUNDARIES] = COLUMN(self.highest_ids, record->dump_count);
    record->set.columns[BIRTHS_LATECOMERS] = COLUMN(self.latecomers, self.latecomer_count);
    if (ok) column_set_store(&record->set);
    return ok;
}

bool births_open(births *record, const source *recording, uint32_t first, uint32_t last, hl_error *error) {
    *record = (births){.first_dump = first, .dump_count = last - first + 1};
    hash128 key;
    cache *store = source_file_key(recording, &key);
    if (!column_set_load(&record->set, store, key, "births", (hash128){first, last}) &&
        !build(record, recording, error))
        return false;
    record->highest_ids = record->set.columns[BIRTHS_BOUNDARIES].items;
    const id_map_slot *late = record->set.columns[BIRTHS_LATECOMERS].items;
    for (size_t i = 0; i < record->set.columns[BIRTHS_LATECOMERS].bytes / sizeof *late; i++) {
        if (!id_map_put(&record->latecomers, late[i].key, late[i].value)) return fail_memory(error);
    }
    return true;
}

void births_close(births *record) {
    id_map_free(&record->latecomers);
    column_set_free(&record->set);
}

typedef struct birth_reader {
    birth_log log; /* first, so that this is the context of the log's listener too */
    const source *recording;
} birth_reader;

static hl_flow note_number(void *context, const hl_dump *event) {
    birth_reader *self = context;
    self->log.dump = source_number(self->recording, event->number);
    return HL_CONTINUE;
}

bool log_births(birth_log *log, const source *recording, uint32_t last, hl_error *error) {
    birth_reader self = {.recording = recording};
    hl_listener listener = birth_log_listener(&self.log);
    listener.dump_begin = note_number;
    bool ok = source_number(recording, last) == last || source_play(recording, 1, last, &listener, error);
    *log = self.log;
    return ok;
}

uint32_t birth_number(const birth_log *log, const source *recording, uint32_t dump, hl_id id) {
    uint32_t logged = birth_log_find(log, id);
    return logged != 0 && logged < source_number(recording, dump) ? logged : source_number(recording, dump);
}

uint32_t birth_of(const births *record, hl_id id) {
    uint64_t late = id_map_get(&record->latecomers, id);
    if (late != 0) return (uint32_t)late;
    uint32_t low = 0;
    for (uint32_t high = record->dump_count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (id > record->highest_ids[middle]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return record->first_dump + low;
}
