#include "format/sorted/chain_reader.h"

void chain_reader_start(chain_reader *reader, entry_list list, const chain_piece *pieces, size_t count) {
    for (size_t i = 0; list != reader->list && i < CHAIN_MAX_LAYERS; i++)
        reader->layers[i].next = reader->layers[i].end = 0;
    reader->list = list;
    reader->next_piece = pieces;
    reader->end_piece = count ? pieces + count : pieces;
    reader->rest = (chain_piece){0};
    reader->layer = NULL;
    reader->left = 0;
}

void chain_reader_free(chain_reader *reader) {
    for (size_t i = 0; i < CHAIN_MAX_LAYERS; i++) entry_decoder_free(&reader->layers[i].decoder);
    section_loader_free(&reader->loader);
}

/* Every section of a list but the last is full, so no index is needed. */
static bool load_section(chain_reader *reader, size_t layer_number, uint64_t section, hl_error *error) {
    const chain *all = reader->of;
    layer_reader *layer = &reader->layers[layer_number];
    int kind = (int)reader->list;
    layer->end = layer->next = section * SECTION_ENTRIES;
    if (!chain_load(all, &all->sections[kind].items[chain_first_section(all, layer_number, kind) + section],
                    &reader->loader, &layer->decoder.raw, error) ||
        !entry_decoder_start(&layer->decoder, reader->list, reader->known, error))
        return false;
    layer->end += layer->decoder.count;
    return true;
}

static bool seek(chain_reader *reader, size_t layer_number, uint64_t position, hl_error *error) {
    layer_reader *layer = &reader->layers[layer_number];
    if ((position < layer->next || position >= layer->end) &&
        !load_section(reader, layer_number, position / SECTION_ENTRIES, error))
        return false;
    bool ok = position < layer->end;
    for (; ok && layer->next < position; layer->next++)
        ok = reader->list == LIST_OBJECTS ? entry_decode_object(&layer->decoder)
                                          : entry_decode_pointer(&layer->decoder);
    return ok || fail_sorted_dump(error);
}

bool chain_reader_next_run(chain_reader *reader, hl_error *error) {
    layer_reader *layer = reader->layer;
    if (layer && !entry_decoder_is_sound(&layer->decoder, layer->next == layer->end))
        return fail_sorted_dump(error);
    if (reader->rest.count == 0) {
        if (reader->next_piece == reader->end_piece) return false;
        reader->rest = *reader->next_piece++;
    }
    chain_piece rest = reader->rest;
    if (!seek(reader, rest.layer, rest.first, error)) return false;
    layer = reader->layer = &reader->layers[rest.layer];
    reader->left = (uint32_t)(layer->end - layer->next < rest.count ? layer->end - layer->next : rest.count);
    layer->next += reader->left;
    reader->rest = piece_of(rest.layer, layer->next, (uint64_t)rest.count - reader->left);
    return true;
}

static bool fail_stopped(hl_error *error) {
    return fail(error, HL_STOPPED, "a listener stopped");
}

/* What an earlier layer says of an object's state held for that dump only. */
static bool play_objects(entry_decoder *decoder, uint32_t count, bool is_top, const hub *listeners,
                         hl_error *error) {
    for (; count > 0; count--) {
        decoded_entry *entry = entry_decode_object(decoder);
        if (!entry) return fail_sorted_dump(error);
        unsigned state = is_top ? entry->shape.kind : OBJECT_SURVIVED;
        entry->object.returned = state == OBJECT_RETURNED;
        if (state == OBJECT_BORN_EARLIER && !hub_birth(listeners, &(hl_birth){decoder->id, decoder->number}))
            return fail_stopped(error);
        bool is_new = state == OBJECT_NEW || state == OBJECT_BORN_EARLIER;
        if (!(is_new ? hub_new_obj(listeners, &entry->object) : hub_surv_obj(listeners, &entry->object)))
            return fail_stopped(error);
    }
    return true;
}

static bool play_pointers(entry_decoder *decoder, uint32_t count, const hub *listeners, hl_error *error) {
    for (; count > 0; count--) {
        const decoded_entry *entry = entry_decode_pointer(decoder);
        if (!entry) return fail_sorted_dump(error);
        if (!hub_ptr(listeners, &entry->pointer)) return fail_stopped(error);
    }
    return true;
}

bool chain_reader_play(chain_reader *reader, entry_list list, const chain_piece *pieces, size_t count,
                       const hub *listeners, hl_error *error) {
    const layer_reader *top = &reader->layers[reader->of->layers.count - 1];
    chain_reader_start(reader, list, pieces, count);
    while (chain_reader_next_run(reader, error)) {
        entry_decoder *decoder = &reader->layer->decoder;
        if (!(list == LIST_OBJECTS
                  ? play_objects(decoder, reader->left, reader->layer == top, listeners, error)
                  : play_pointers(decoder, reader->left, listeners, error)))
            return false;
    }
    return error->status == HL_OK;
}

/* New objects are all in the top layer, so they cost only what has changed. */
static bool play_top_objects(chain_reader *reader, const hub *listeners, hl_error *error) {
    size_t top = reader->of->layers.count - 1;
    entry_decoder *decoder = &reader->layers[top].decoder;
    bool ok = true;
    for (size_t i = 0; ok && i < chain_section_count(reader->of, top, LIST_OBJECTS); i++)
        ok = load_section(reader, top, i, error) &&
             play_objects(decoder, decoder->count, true, listeners, error) &&
             (entry_decoder_is_sound(decoder, true) || fail_sorted_dump(error));
    return ok;
}

bool chain_play(chain *self, const catalog *known, const hub *listeners, hl_error *error) {
    chain_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fail_memory(error);
    reader->of = self;
    reader->known = known;
    const piece_table *lists = self->pieces;
    bool ok =
        hub_wants_survivors(listeners)
            ? chain_resolve(self, error) && chain_reader_play(reader, LIST_OBJECTS, lists[LIST_OBJECTS].items,
                                                              lists[LIST_OBJECTS].count, listeners, error)
            : play_top_objects(reader, listeners, error);
    if (ok && hub_wants_pointers(listeners))
        ok =
            chain_resolve(self, error) && chain_reader_play(reader, LIST_POINTERS, lists[LIST_POINTERS].items,
                                                            lists[LIST_POINTERS].count, listeners, error);
    chain_reader_free(reader);
    free(reader);
    return ok;
}
