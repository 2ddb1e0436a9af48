/* Reads the sections that a source has indexed. */
#include "format/sorted/chain_reader.h"
#include "snapshot/source/hprof_source.h"

#include <unistd.h>

/* Zeroed to begin with. */
typedef struct section_reader {
    WORKER_STATE ZSTD_DCtx *zstd;
    buffer stored;
    buffer raw;
    chain_reader *entries; /* null until it is needed */
} section_reader;

static void reader_free(section_reader *reader) {
    ZSTD_freeDCtx(reader->zstd);
    buffer_free(&reader->stored);
    buffer_free(&reader->raw);
    if (reader->entries) chain_reader_free(reader->entries);
    free(reader->entries);
}

static catalog catalog_at(const source *recording, uint32_t dump) {
    catalog known = *recording->known;
    if (dump <= recording->dumps.count) known.classes.count = source_classes_by(recording, dump);
    return known;
}

static bool pass_on_fault(hl_error *fault, const section_place *place, hl_error *error) {
    error_place(fault, place->offset);
    if (fault->status != HL_STOPPED && error->status == HL_OK) *error = *fault;
    return fail_memory(error);
}

/* Set the chain's file and zero the rest. */
typedef struct followed_chain {
    chain layers;
    size_t next_section;
} followed_chain;

/* Takes it on to this end of a dump's graph. */
static bool reach(followed_chain *self, const source *recording, const section_place *end, hl_error *fault) {
    size_t first =
        recording->dumps.items[recording->dumps.items[end->header.dump - 1].whole_dump - 1].first_section;
    if (self->next_section < first) {
        chain_clear(&self->layers);
        self->next_section = first;
    }
    while (recording->sections.items + self->next_section <= end) {
        const section_place *each = &recording->sections.items[self->next_section++];
        if (!chain_note(&self->layers, &each->header, each->offset, NULL, fault)) return false;
    }
    return true;
}

static bool play_sorted(followed_chain *self, const source *recording, const section_place *end,
                        const hub *listeners, hl_error *error) {
    catalog known = catalog_at(recording, end->header.dump);
    hl_error fault = {0};
    return source_goes_on(recording, end->header.dump, error) &&
           ((reach(self, recording, end, &fault) && chain_play(&self->layers, &known, listeners, &fault)) ||
            pass_on_fault(&fault, end, error));
}

/* Null on failure. */
static const uint8_t *stored_bytes(section_reader *reader, const source *recording,
                                   const section_place *place, hl_error *error) {
    uint64_t start = place->offset + SECTION_HEADER_SIZE;
    size_t size = place->header.stored_size;
    if (recording->hprof) return hprof_source_outline(recording->hprof) + start;
    bool ok =
        (buffer_reserve(&reader->stored, size + 1) || fail_memory(error)) &&
        (pread(recording->file->fd, reader->stored.bytes, size, (off_t)start) == (ssize_t)size ||
         fail(error, HL_IO_ERROR, "the file was cut or became unreadable while it was read; ask again"));
    return ok ? reader->stored.bytes : NULL;
}

/* With no listeners it only checks the section. */
static bool read_section(section_reader *reader, const source *recording, const section_place *place,
                         const hub *listeners, hl_error *error) {
    const section_header *header = &place->header;
    const uint8_t *stored =
        source_goes_on(recording, header->dump, error) ? stored_bytes(reader, recording, place, error) : NULL;
    if (!stored) return false;
    if (!reader->zstd && !(reader->zstd = ZSTD_createDCtx())) return fail_memory(error);
    catalog known = catalog_at(recording, header->dump);
    hl_error fault = {0};
    if (listeners ? section_decode(header, stored, reader->zstd, &reader->raw, &known, listeners, &fault)
                  : section_check(header, stored, &fault))
        return true;
    return pass_on_fault(&fault, place, error);
}

static hub hub_of(hl_listener *listener) {
    return (hub){{listener, 1, 1}};
}

static bool is_wanted(const section_header *header, const hub *listeners) {
    const hl_listener *only = listeners->listeners.items;
    if (header->kind != SECTION_DUMP_RECORDS) return section_is_wanted(header, listeners);
    return only->root || only->thread || only->stack || only->unreached || only->class_total ||
           only->heap_slice || only->allocation || only->addresses || only->native_buffer;
}

bool source_play(const source *recording, uint32_t first, uint32_t last, const hl_listener *listener,
                 hl_error *error) {
    uint32_t count = source_dump_count(recording);
    /* A file that ends early may have only some of the calls that came after its last dump. */
    size_t end = last == TO_THE_END && recording->ending.status == HL_OK ? recording->sections.count : 0;
    if (last == TO_THE_END) last = count;
    if (end == 0 && last > 0) end = recording->dumps.items[last - 1].end_section;
    hl_listener copy = *listener;
    hub listeners = hub_of(&copy);
    section_reader reader = {0};
    followed_chain sorted = {.layers.fd = recording->file->fd};
    bool ok = error->status == HL_OK;
    for (size_t at = first > 1 ? recording->dumps.items[first - 2].end_section : 0; ok && at < end; at++) {
        const section_place *place = &recording->sections.items[at];
        ok = (!is_wanted(&place->header, &listeners) ||
              (place->header.kind == SECTION_GRAPH_END
                   ? play_sorted(&sorted, recording, place, &listeners, error)
                   : read_section(&reader, recording, place, &listeners, error))) &&
             (!recording->hprof || place->header.kind != SECTION_DUMP_BEGIN ||
              hprof_source_play(recording, &listeners, error));
    }
    reader_free(&reader);
    chain_clear(&sorted.layers);
    return ok;
}

/* Some pieces of a sorted dump. */
typedef struct piece_span {
    entry_list list;
    const chain_piece *first;
    size_t count;
} piece_span;

typedef struct part_player {
    section_reader readers[MOST_WORKERS];
    const source *recording;
    const part_reader *parts; /* null if it only checks */
    ARRAY(const section_place *) sections;

    /* In place of the sections, for a sorted dump. */
    const section_place *graph_end;
    followed_chain sorted;
    catalog known;
    ARRAY(piece_span) spans;
} part_player;

static bool list_spans(part_player *self, const section_place *end, hl_error *error) {
    chain *layers = &self->sorted.layers;
    hl_error fault = {0};
    self->graph_end = end;
    self->known = catalog_at(self->recording, end->header.dump);
    layers->fd = self->recording->file->fd;
    if (!reach(&self->sorted, self->recording, end, &fault) || !chain_resolve(layers, &fault))
        return pass_on_fault(&fault, end, error);
    for (entry_list list = LIST_OBJECTS; list < (self->parts->listener.ptr ? LIST_COUNT : LIST_POINTERS);
         list++) {
        uint64_t entries = PIECE_MAX_ENTRIES;
        for (size_t i = 0; i < layers->pieces[list].count; i++) {
            const chain_piece *each = &layers->pieces[list].items[i];
            if (entries >= PIECE_MAX_ENTRIES && !array_push(&self->spans, (piece_span){list, each, 0}))
                return fail_memory(error);
            entries = entries % PIECE_MAX_ENTRIES + each->count;
            self->spans.items[self->spans.count - 1].count++;
        }
    }
    return true;
}

static bool play_span(part_player *self, const piece_span *span, section_reader *reader, const hub *listeners,
                      hl_error *error) {
    if (!source_goes_on(self->recording, self->graph_end->header.dump, error)) return false;
    if (!reader->entries && !(reader->entries = calloc(1, sizeof *reader->entries)))
        return fail_memory(error);
    reader->entries->of = &self->sorted.layers;
    reader->entries->known = &self->known;
    hl_error fault = {0};
    return chain_reader_play(reader->entries, span->list, span->first, span->count, listeners, &fault) ||
           pass_on_fault(&fault, self->graph_end, error);
}

static void *worker_of(const part_reader *parts, size_t worker) {
    return (char *)parts->workers + worker * parts->worker_bytes;
}

static bool play_part(void *context, size_t part, size_t worker, hl_error *error) {
    part_player *self = context;
    hl_listener listener = self->parts->listener;
    listener.context = worker_of(self->parts, worker);
    hub listeners = hub_of(&listener);
    hprof_reading wanted = self->parts->wanted;
    if (wanted.max_array == 0) wanted.max_array = HPROF_ARRAY_ELEMENTS;
    if (self->recording->hprof)
        return hprof_deliver_part(&self->recording->hprof->heap, part, wanted, &listeners, error);
    if (self->graph_end)
        return play_span(self, &self->spans.items[part], &self->readers[worker], &listeners, error);
    return read_section(&self->readers[worker], self->recording, self->sections.items[part], &listeners,
                        error);
}

static bool commit_part(void *context, size_t part, size_t worker, hl_error *error) {
    (void)part;
    const part_reader *parts = ((part_player *)context)->parts;
    return parts->commit(worker_of(parts, worker), error);
}

static void player_free(part_player *player) {
    for (size_t i = 0; i < MOST_WORKERS; i++) reader_free(&player->readers[i]);
    array_free(&player->sections);
    array_free(&player->spans);
    chain_clear(&player->sorted.layers);
}

bool source_play_parts(const source *recording, uint32_t dump, const part_reader *reader, hl_error *error) {
    part_player player = {.recording = recording, .parts = reader};
    const dump_place *place = &recording->dumps.items[dump - 1];
    section_kind kind = reader->listener.value ? SECTION_VALUES : SECTION_GRAPH;
    for (size_t at = place->first_section; at < place->end_section; at++) {
        const section_place *each = &recording->sections.items[at];
        if (each->header.kind == kind && !array_push(&player.sections, each)) (void)fail_memory(error);
        if (each->header.kind == SECTION_GRAPH_END && kind == SECTION_GRAPH && !player.graph_end)
            list_spans(&player, each, error);
    }
    size_t count = player.graph_end ? player.spans.count : player.sections.count;
    if (recording->hprof) count = hprof_source_begin_parts(recording, error);
    bool ok = parallel_run((parallel_job){&player, count, 0, play_part, reader->commit ? commit_part : NULL},
                           error);
    if (recording->hprof) hprof_source_end_parts(recording);
    player_free(&player);
    return ok;
}

static bool check_section(void *context, size_t part, size_t worker, hl_error *error) {
    part_player *self = context;
    return read_section(&self->readers[worker], self->recording, self->sections.items[part], NULL, error);
}

bool source_check(const source *recording, uint32_t first, uint32_t last, hl_error *error) {
    part_player player = {.recording = recording};
    for (size_t at = 0; at < recording->sections.count; at++) {
        const section_place *each = &recording->sections.items[at];
        if (each->header.dump >= first && each->header.dump <= last && !array_push(&player.sections, each))
            (void)fail_memory(error);
    }
    bool ok = parallel_run((parallel_job){&player, player.sections.count, .prepare = check_section}, error);
    player_free(&player);
    return ok;
}
