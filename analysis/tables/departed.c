#include "analysis/tables/departed.h"

#include "base/os/bulk.h"

enum { LIVES_PAGES, LIVES_LAST_SEEN };
enum { DESCRIPTIONS_TYPES, DESCRIPTIONS_SIZES };

/* Up to 64 neighbouring ids that no later dump has. */
typedef struct farewell {
    hl_id first_id;
    uint64_t bits;
    uint32_t dump;
} farewell;

/* It goes from the last dump to the first. */
typedef struct search {
    const source *recording;
    id_set seen;
    id_set gone;
    uint64_t gone_count;
    farewell *farewells;
    size_t farewell_count;
    dump_ids workers[MOST_WORKERS];
} search;

static uint32_t dump_of_piece(const search *self, size_t piece) {
    return source_dump_count(self->recording) - (uint32_t)piece;
}

static bool read_ids(void *context, size_t piece, size_t worker, hl_error *error) {
    search *self = context;
    ids_close(&self->workers[worker]);
    return ids_open(&self->workers[worker], self->recording, dump_of_piece(self, piece), error);
}

static bool note_farewell(search *self, farewell ids, hl_error *error) {
    uint64_t *gone = id_set_word(&self->gone, ids.first_id, true);
    if (!gone || !BULK_RESERVE(self->farewells, self->farewell_count + 1, error)) return fail_memory(error);
    *gone |= ids.bits;
    self->farewells[self->farewell_count++] = ids;
    return (self->gone_count += count_bits(ids.bits)) < UINT32_MAX ||
           fail(error, HL_OVER_LIMIT,
                "a table may have at most 2^32 objects that have died; record fewer dumps in one file");
}

static bool note_dump(void *context, size_t piece, size_t worker, hl_error *error) {
    search *self = context;
    const id_index *ids = &self->workers[worker].all;
    for (size_t word = 0; word < ids->page_count * INDEX_PAGE_WORDS; word++) {
        const index_page *page = &ids->pages[word / INDEX_PAGE_WORDS];
        hl_id first_id = page->first_id + word % INDEX_PAGE_WORDS * 64;
        uint64_t *seen = id_set_word(&self->seen, first_id, true);
        if (!seen) return fail_memory(error);
        farewell unseen = {first_id, page->words[word % INDEX_PAGE_WORDS] & ~*seen,
                           dump_of_piece(self, piece)};
        *seen |= unseen.bits;
        if (piece > 0 && unseen.bits != 0 && !note_farewell(self, unseen, error)) return false;
    }
    return true;
}

static bool open_index(departed *gone, hl_error *error) {
    const column *columns = gone->lives.columns;
    gone->last_seen = columns[LIVES_LAST_SEEN].items;
    return id_index_open(&gone->ids, columns[LIVES_PAGES].items,
                         columns[LIVES_PAGES].bytes / sizeof(index_page)) ||
           fail_memory(error);
}

static bool make_lives(departed *gone, const search *found, hl_error *error) {
    index_page *pages = bulk_create(found->gone.pages.count, sizeof *pages, error);
    uint32_t *last_seen = bulk_create(found->gone_count + 1, sizeof *last_seen, error);
    gone->lives.columns[LIVES_PAGES] = COLUMN(pages, found->gone.pages.count);
    gone->lives.columns[LIVES_LAST_SEEN] = COLUMN(last_seen, found->gone_count + 1);
    if (!last_seen) return false;
    id_index_make_pages(pages, &found->gone);
    if (!open_index(gone, error)) return false;
    for (size_t i = 0; i < found->farewell_count; i++) {
        const farewell *each = &found->farewells[i];
        for (uint64_t bits = each->bits; bits != 0; bits &= bits - 1)
            last_seen[id_index_find(&gone->ids, each->first_id + (hl_id)__builtin_ctzll(bits))] = each->dump;
    }
    column_set_store(&gone->lives);
    return true;
}

bool departed_open(departed *gone, const source *recording, hl_error *error) {
    hash128 key;
    cache *store = source_file_key(recording, &key);
    if (column_set_load(&gone->lives, store, key, "departed", NO_HASH)) return open_index(gone, error);
    search self = {.recording = recording};
    bool ok =
        parallel_run((parallel_job){&self, source_dump_count(recording), 0, read_ids, note_dump}, error);
    for (size_t i = 0; i < MOST_WORKERS; i++) ids_close(&self.workers[i]);
    id_set_free(&self.seen);
    ok = ok && make_lives(gone, &self, error);
    id_set_free(&self.gone);
    bulk_free(self.farewells);
    return ok;
}

/* The workers share one, since no two of them write to the same object. */
typedef struct describer {
    const departed *gone;
    uint32_t dump;
    uint32_t *types;
    uint64_t *sizes;
} describer;

static hl_flow on_object(void *context, const hl_object *event) {
    const describer *self = context;
    uint32_t number = id_index_find(&self->gone->ids, event->id);
    if (self->gone->last_seen[number] != self->dump) return HL_CONTINUE;
    self->types[number] = event->type->number;
    self->sizes[number] = event->size;
    return HL_CONTINUE;
}

static bool make_descriptions(departed *gone, const source *recording, hl_error *error) {
    size_t count = gone->ids.count + 1;
    describer self = {.gone = gone};
    bool *is_last_of_any = NULL;
    gone->descriptions.columns[DESCRIPTIONS_TYPES] =
        (column){BULK(self.types, count, error), count * sizeof *self.types};
    gone->descriptions.columns[DESCRIPTIONS_SIZES] =
        (column){BULK(self.sizes, count, error), count * sizeof *self.sizes};
    bool ok = BULK(is_last_of_any, source_dump_count(recording), error);
    for (size_t number = 1; ok && number < count; number++) is_last_of_any[gone->last_seen[number]] = true;
    part_reader reader = {
        {sizeof(hl_listener), .new_obj = on_object, .surv_obj = on_object}, &self, .commit = NULL};
    for (self.dump = 1; ok && self.dump < source_dump_count(recording); self.dump++)
        ok = !is_last_of_any[self.dump] || source_play_parts(recording, self.dump, &reader, error);
    bulk_free(is_last_of_any);
    if (ok) column_set_store(&gone->descriptions);
    return ok;
}

bool departed_describe(departed *gone, const source *recording, hl_error *error) {
    if (error->status != HL_OK || (!column_set_load(&gone->descriptions, gone->lives.store, gone->lives.key,
                                                    "departed-types", NO_HASH) &&
                                   !make_descriptions(gone, recording, error)))
        return false;
    gone->types = gone->descriptions.columns[DESCRIPTIONS_TYPES].items;
    gone->sizes = gone->descriptions.columns[DESCRIPTIONS_SIZES].items;
    return true;
}

void departed_close(departed *gone) {
    id_index_free(&gone->ids);
    column_set_free(&gone->lives);
    column_set_free(&gone->descriptions);
}
