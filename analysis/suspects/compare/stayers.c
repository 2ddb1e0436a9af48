#include "analysis/suspects/compare/stayers.h"

#include "base/os/bulk.h"

/* In one file, about so many of a holder's objects are followed at most. */
enum { SAMPLED_OBJECTS = 1 << 15 };

/* A sighting has a bit for each file that had the values, and this one if any had them twice. */
#define IS_AMBIGUOUS (UINT64_C(1) << MOST_POINTS)

typedef struct sample {
    id_map sightings; /* by the hash of the values */
    uint64_t stride;  /* 0 for a holder that is not wanted */
} sample;

/* 0 if it has none. */
static uint64_t hash_of_values(const value_table *values, uint32_t node) {
    uint64_t sum = 0;
    hl_array array;
    if (value_table_array(values, node, &array))
        sum = pair_key(array.length,
                       array.digest ? array.digest : digest_of(array.elements, array_stored_bytes(&array)));
    EACH_VALUE(value, values, node)
    sum += value->is_array ? 0 : hash_mix(pair_key(value->index, value->bits));
    return sum ? text_key(sum, graph_type(values->heap, node)->name) : 0;
}

/* The hash decides what is sampled, so an object is followed in all files or in none. */
static bool sight_objects(sample *samples, const division *divided, counted_dump *dump, size_t point,
                          hl_error *error) {
    routed_dump *routed = &dump->taken.last;
    const value_table *values = snapshot_values(&routed->columns, error);
    if (!values) return false;
    uint64_t file = UINT64_C(1) << point;
    for (uint32_t node = 1; node <= routed->heap->node_count; node++) {
        sample *own = &samples[divided->holders[dump->routes[routed->routes[node]].path]];
        uint64_t hash = own->stride ? hash_of_values(values, node) : 0;
        if (hash == 0 || (hash >> 32) % own->stride != 0) continue;
        uint64_t seen = id_map_get(&own->sightings, hash);
        if (!id_map_put(&own->sightings, hash, seen | (seen & file ? IS_AMBIGUOUS : file)))
            return fail_memory(error);
    }
    return true;
}

static void sum_up(stayers *counted, const sample *own, size_t file_count) {
    size_t last = file_count - 1;
    double weight = (double)own->stride;
    double born_between = 0;
    for (size_t slot = 0; slot < own->sightings.capacity; slot++) {
        uint64_t seen = own->sightings.slots[slot].value;
        if (own->sightings.slots[slot].key == 0 || seen & IS_AMBIGUOUS) continue;
        size_t first = (size_t)__builtin_ctzll(seen);
        bool lasts = seen == (UINT64_C(1) << file_count) - (UINT64_C(1) << first);
        counted->first_count += first == 0 ? weight : 0;
        born_between += first > 0 && first < last ? weight : 0;
        counted->last_births += first == last ? weight : 0;
        counted->old_deaths += !lasts && seen != UINT64_C(1) << first ? weight : 0;
        counted->last_old_deaths += seen >> (last - 2) == 3 ? weight : 0;
        for (size_t point = first; lasts && point < last; point++) counted->lasting.at[point] += weight;
    }
    /* As large a share of the newest is taken to last as did of those before them. */
    double lasted = counted->lasting.at[last - 1] - counted->lasting.at[0];
    counted->lasting.at[last] =
        counted->lasting.at[last - 1] + (lasted > 0 ? counted->last_births * lasted / born_between : 0);
}

static uint64_t stride_for(const comparison *files, uint32_t holder) {
    uint64_t most = 0;
    for (size_t point = 0; point < files->points.count; point++) {
        uint64_t objects = division_count(&files->divided, holder, point)->held.objects;
        if (objects > most) most = objects;
    }
    return most / SAMPLED_OBJECTS + 1;
}

bool stayers_count(stayers_list *wanted, comparison *files, hl_error *error) {
    if (wanted->count == 0) return true;
    size_t last = files->points.count - 1;
    sample *samples = NULL; /* by holder */
    if (!BULK(samples, division_holder_count(&files->divided) + 1, error)) return false;
    for (size_t i = 0; i < wanted->count; i++)
        samples[wanted->items[i].holder].stride = stride_for(files, wanted->items[i].holder);
    bool ok = sight_objects(samples, &files->divided, &files->last, last, error);
    for (size_t point = 0; ok && point < last; point++) {
        counted_dump earlier;
        ok = counted_dump_open(&earlier, &files->census, files->files[point].recording, 1, error) &&
             sight_objects(samples, &files->divided, &earlier, point, error);
        counted_dump_free(&earlier);
    }
    for (size_t i = 0; i < wanted->count; i++) {
        sample *own = &samples[wanted->items[i].holder];
        sum_up(&wanted->items[i], own, last + 1);
        id_map_free(&own->sightings);
    }
    bulk_free(samples);
    return ok;
}
