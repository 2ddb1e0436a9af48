#include "analysis/leaks/measure/survey.h"

#include "analysis/leaks/measure/reading.h"
#include "analysis/leaks/measure/waiting.h"
#include "base/os/bulk.h"
#include "snapshot/classes/field_iterator.h"

/* Workers read several points at once, and count them in order. Piece 0 gives the last dump its routes. */
typedef struct taker {
    reading readings[MOST_WORKERS];
    survey *taken;
    uint64_t *seen;   /* those of `held_ids` that have their birth */
    hl_id highest_id; /* before the point that is being counted */
    id_set was_active;
    id_set queued;
} taker;

static void count_departed(tally *tallies, const taker *self, const departed *gone) {
    for (const departed_object *each = gone->objects; each < gone->objects + gone->object_count; each++) {
        uint64_t *of = tallies[each->route].of;
        of[OBJECTS]++;
        of[BYTES] += each->size;
        of[WAITING_BYTES] += each->is_waiting ? each->size : 0;
        of[REFERENCES] += !each->is_waiting && self->taken->facts[each->type].traits & TRAIT_REFERENCE;
        of[STAYED] += each->id <= self->highest_id;
        of[STAYED_BYTES] += each->id <= self->highest_id ? each->size : 0;
    }
}

static uint32_t route_at(const survey *taken, const departed *gone, hl_id id) {
    uint32_t number = taken->last.routes[id_index_find(&taken->last.heap->index, id)];
    const departed_object *object = number == 0 ? departed_find(gone, id) : NULL;
    return object ? object->route : number;
}

static void count_contents(tally *tallies, const survey *taken, const reading *read) {
    for (size_t i = 0; i < read->arrays.count; i++) {
        const array_fill *fill = &read->arrays.items[i];
        tally *own = &tallies[route_at(taken, &read->gone, fill->id)];
        own->of[POINTERS] += fill->pointers;
        own->of[ELEMENTS] += fill->elements;
    }
    for (size_t i = 0; i < read->buffers.count; i++)
        tallies[route_at(taken, &read->gone, read->buffers.items[i].object)].of[NATIVE_BYTES] +=
            read->buffers.items[i].bytes;
}

static void note_births(taker *self, const uint64_t *present, size_t point) {
    const id_index *index = &self->taken->last.heap->index;
    for (size_t word = 0; word < index->page_count * INDEX_PAGE_WORDS; word++) {
        const index_page *page = &index->pages[word / INDEX_PAGE_WORDS];
        for (uint64_t bits = point > 0 ? present[word] & ~self->seen[word] : 0; bits != 0; bits &= bits - 1) {
            uint32_t node = page->before[word % INDEX_PAGE_WORDS] +
                            count_bits(page->words[word % INDEX_PAGE_WORDS] & (bits ^ (bits - 1)));
            self->taken->births[node] = (uint8_t)point;
        }
        self->seen[word] |= present[word];
    }
}

static void keep_active(id_set *with_referent, id_set *queued) {
    for (size_t i = 0; i < queued->positions.capacity; i++) {
        id_map_slot slot = queued->positions.slots[i];
        id_set_page *page = slot.key ? id_set_find_page(with_referent, slot.key, false) : NULL;
        for (size_t word = 0; page && word < COUNT_OF(page->words); word++)
            page->words[word] &= ~queued->pages.items[slot.value - 1].words[word];
    }
}

static void take_over(id_set *to, id_set *from) {
    id_set_free(to);
    *to = *from;
    *from = (id_set){0};
}

static bool read_piece(void *context, size_t piece, size_t worker, hl_error *error) {
    taker *self = context;
    reading_free(&self->readings[worker]);
    return piece == 0 ? routed_dump_route(&self->taken->last, &self->taken->map, error)
                      : reading_take(&self->readings[worker], self->taken, piece - 1, error);
}

static bool count_piece(void *context, size_t piece, size_t worker, hl_error *error) {
    if (piece == 0) return true;
    taker *self = context;
    survey *taken = self->taken;
    reading *read = &self->readings[worker];
    size_t point = piece - 1;
    bool is_last = piece == taken->points.count;
    if (!departed_route(&read->gone, taken, error) ||
        !BULK(taken->tallies[point], taken->map.routes.count, error))
        return false;
    count_departed(taken->tallies[point], self, &read->gone);
    count_contents(taken->tallies[point], taken, read);
    note_births(self, is_last ? taken->held_ids : read->survivors, point);
    if (read->highest_id > self->highest_id) self->highest_id = read->highest_id;
    for (size_t i = 0; i < read->set_fields.capacity; i++) {
        uint64_t key = read->set_fields.slots[i].key;
        if (key != 0 && !id_map_put(&taken->field_points, key, id_map_get(&taken->field_points, key) + 1))
            return fail_memory(error);
    }
    keep_active(&read->with_referent, &read->gone.queued);
    is_last ? take_over(&self->queued, &read->gone.queued)
            : take_over(&self->was_active, &read->with_referent);
    return true;
}

/* A survivor counts at its birth here, and add_survivors carries it on. */
static bool count_births(tally **born, taker *self, hl_error *error) {
    const survey *taken = self->taken;
    const graph *heap = taken->last.heap;
    bool *is_waiting = find_waiting(taken, &self->queued, &self->was_active, error);
    for (uint32_t node = 1; is_waiting && node <= heap->node_count; node++) {
        if (taken->last.routes[node] == 0) continue;
        uint64_t *of = born[taken->births[node]][taken->last.routes[node]].of;
        of[OBJECTS]++;
        of[BYTES] += graph_size(heap, node);
        if (is_waiting[node]) of[WAITING_BYTES] += graph_size(heap, node);
        of[REFERENCES] += !is_waiting[node] && taken->facts[heap->types[node]].traits & TRAIT_REFERENCE;
    }
    bulk_free(is_waiting);
    return error->status == HL_OK;
}

static void add_survivors(survey *taken, tally *const *born) {
    for (uint32_t number = 1; number < taken->map.routes.count; number++) {
        tally sum = {0};
        for (size_t point = 0; point < taken->points.count; point++) {
            sum.of[STAYED] = sum.of[OBJECTS];
            sum.of[STAYED_BYTES] = sum.of[BYTES];
            for (measure what = 0; what < MEASURES; what++) sum.of[what] += born[point][number].of[what];
            sum.of[KEPT] = sum.of[OBJECTS];
            for (measure what = 0; what < MEASURES; what++)
                taken->tallies[point][number].of[what] += sum.of[what];
        }
    }
}

static bool count_survivors(taker *self, hl_error *error) {
    survey *taken = self->taken;
    tally *born[MOST_POINTS] = {0};
    for (size_t point = 0; point < taken->points.count; point++) {
        if (BULK(born[point], taken->map.routes.count, error))
            (void)BULK_RESERVE(taken->tallies[point], taken->map.routes.count, error);
    }
    bool ok = error->status == HL_OK && count_births(born, self, error);
    if (ok) add_survivors(taken, born);
    for (size_t point = 0; point < taken->points.count; point++) bulk_free(born[point]);
    return ok;
}

static const hl_field *find_next_reference(const source *recording) {
    const hl_class *type = source_class_named(recording, "java.lang.ref.Reference");
    if (!type) return NULL;
    for (field_iterator iterator = fields_of(type); next_field(&iterator);) {
        if (strcmp(iterator.field->name, "next") == 0) return iterator.field;
    }
    return NULL;
}

static bool find_oldest_paths(survey *taken, hl_error *error) {
    const graph *heap = taken->last.heap;
    uint64_t *is_new = NULL;
    uint64_t *edges = NULL;
    BULK(is_new, heap->node_count / 64 + 1, error);
    bool ok = BULK(edges, heap->edge_count / 64 + 1, error);
    for (id_iterator each = {.index = &taken->last.columns.ids.newborn}; ok && next_id(&each);)
        set_bit(is_new, id_index_find(&heap->index, each.id));
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        if (has_bit(is_new, node)) continue;
        EACH_EDGE(edge, heap, node) {
            if (has_bit(is_new, graph_target(heap, edge))) set_bit(edges, edge);
        }
    }
    ok = ok && routed_dump_find_paths(&taken->last, taken->facts, edges, error);
    bulk_free(is_new);
    bulk_free(edges);
    return ok;
}

static bool open_last(taker *self, uint32_t dump, path_choice paths, hl_error *error) {
    survey *taken = self->taken;
    if (!routed_dump_open_graph(&taken->last, taken->recording, dump, error) ||
        !(paths == OLDEST_PATHS ? find_oldest_paths(taken, error)
                                : routed_dump_find_paths(&taken->last, taken->facts, NULL, error)))
        return false;
    const id_index *index = &taken->last.heap->index;
    BULK(taken->births, index->count + 1, error);
    BULK(taken->held_ids, index->page_count * INDEX_PAGE_WORDS, error);
    if (!BULK(self->seen, index->page_count * INDEX_PAGE_WORDS, error)) return false;
    for (id_iterator iterator = {.index = index}; next_id(&iterator);)
        taken->held_ids[iterator.next_word - 1] |= (uint64_t)survey_holds(taken, iterator.number)
                                                   << iterator.id % 64;
    return true;
}

bool survey_take(survey *taken, const source *recording, uint32_t first, uint32_t last, path_choice paths,
                 hl_error *error) {
    *taken = (survey){.recording = recording, .next_reference = find_next_reference(recording)};
    taken->map.facts = taken->facts = class_facts_learn(recording, first, error);
    taker self = {.taken = taken};
    bool ok = taken->facts && points_choose(&taken->points, recording, first, last, error) &&
              open_last(&self, last, paths, error) &&
              parallel_run((parallel_job){&self, taken->points.count + 1,
                                          snapshots_at_once(recording, first, last), read_piece, count_piece},
                           error);
    for (size_t i = 0; i < MOST_WORKERS; i++) reading_free(&self.readings[i]);
    ok = ok && count_survivors(&self, error);
    bulk_free(self.seen);
    id_set_free(&self.was_active);
    id_set_free(&self.queued);
    return ok;
}

void survey_free(survey *taken) {
    routed_dump_free(&taken->last);
    routes_free(&taken->map);
    for (size_t point = 0; point < MOST_POINTS; point++) bulk_free(taken->tallies[point]);
    bulk_free(taken->births);
    bulk_free(taken->held_ids);
    id_map_free(&taken->field_points);
    free(taken->facts);
}

series survey_series(const survey *taken, uint32_t number, measure what) {
    series values = {0};
    for (size_t point = 0; point < taken->points.count; point++)
        values.at[point] = (double)taken->tallies[point][number].of[what];
    return values;
}

bool survey_was_unset(const survey *taken, const hop *step) {
    uint64_t key =
        step->start == FROM_OBJECT ? survey_field_key(taken, step->owner, step->kind, step->index) : 0;
    return key != 0 && id_map_get(&taken->field_points, key) + 1 < taken->points.count;
}
