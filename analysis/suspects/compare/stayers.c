#include "analysis/suspects/compare/stayers.h"

#include "base/os/bulk.h"

/* In one file, about so many of a holder's objects are followed at most. */
enum { SAMPLED_OBJECTS = 1 << 15 };

/* A field stands in for an id if at most one in so many of its values is shared. */
enum { VALUES_FOR_A_SHARED_ONE = 16 };

/* A sighting has a bit for each file that had the value, this one if any had it twice, and above that its
 * key's position. */
#define IS_AMBIGUOUS (UINT64_C(1) << MOST_POINTS)
enum { POSITION_SHIFT = 32 };

#define ALL_VALUES UINT32_MAX

/* A way to tell a class's objects apart: by all their values, or by one field, since another may change as a
 * time of last use does. */
typedef struct object_key {
    uint64_t class_key;
    uint32_t field; /* an index, or ALL_VALUES */
    uint64_t sightings;
    uint64_t shared;
    stayers counted;
} object_key;

typedef struct sample {
    id_map sightings; /* by the hash of a key and its value */
    ARRAY(object_key) keys;
    id_map positions; /* of the keys, + 1 */
    uint64_t stride;  /* 0 for a holder that is not wanted */
} sample;

/* The hash decides what is sampled, so an object is followed in all files or in none. */
static bool sight(sample *own, uint64_t class_key, uint32_t field, uint64_t value, size_t point) {
    uint64_t name = pair_key(class_key, field);
    uint64_t hash = hash_mix(pair_key(name, value)) | 1;
    if (value == 0 || (hash >> 32) % own->stride != 0) return true;
    if (id_map_get(&own->positions, name) == 0 &&
        !(array_push(&own->keys, ((object_key){class_key, .field = field})) &&
          id_map_put(&own->positions, name, own->keys.count)))
        return false;
    uint64_t position = id_map_get(&own->positions, name) - 1;
    uint64_t seen = id_map_get(&own->sightings, hash);
    uint64_t file = UINT64_C(1) << point;
    own->keys.items[position].sightings++;
    own->keys.items[position].shared += (seen & file) != 0;
    return id_map_put(&own->sightings, hash,
                      seen | position << POSITION_SHIFT | (seen & file ? IS_AMBIGUOUS : file));
}

static bool sight_object(sample *own, const value_table *values, uint32_t node, size_t point) {
    if (values->firsts[node] == 0) return true;
    uint64_t class_key = text_key(0, graph_type(values->heap, node)->name);
    uint64_t sum = 0;
    hl_array array;
    if (value_table_array(values, node, &array))
        sum = pair_key(array.length,
                       array.digest ? array.digest : digest_of(array.elements, array_stored_bytes(&array)));
    bool ok = true;
    EACH_VALUE(value, values, node) {
        if (value->is_array) continue;
        sum += hash_mix(pair_key(value->index, value->bits));
        ok = ok && sight(own, class_key, value->index, value->bits, point);
    }
    return ok && sight(own, class_key, ALL_VALUES, sum, point);
}

static bool sight_objects(sample *samples, const division *divided, counted_dump *dump, size_t point,
                          hl_error *error) {
    routed_dump *routed = &dump->taken.last;
    const value_table *values = snapshot_values(&routed->columns, error);
    if (!values) return false;
    for (uint32_t node = 1; node <= routed->heap->node_count; node++) {
        sample *own = &samples[divided->holders[dump->routes[routed->routes[node]].path]];
        if (own->stride != 0 && !sight_object(own, values, node, point)) return fail_memory(error);
    }
    return true;
}

static void count_sighting(stayers *counted, uint64_t seen, size_t file_count, double weight) {
    size_t last = file_count - 1;
    size_t first = (size_t)__builtin_ctzll(seen);
    bool lasts = seen == (UINT64_C(1) << file_count) - (UINT64_C(1) << first);
    counted->births.at[first] += weight;
    counted->last_old_deaths += seen >> (last - 2) == 3 ? weight : 0;
    if (!lasts) counted->deaths.at[__builtin_popcountll(seen)] += weight;
    for (size_t point = first; lasts && point < last; point++) counted->lasting.at[point] += weight;
}

/* For each class, it is the key by which the most objects stay. */
static bool choose_keys(const sample *own, size_t last, id_map *chosen) {
    bool ok = true;
    for (size_t i = 0; ok && i < own->keys.count; i++) {
        const object_key *each = &own->keys.items[i];
        if (each->field != ALL_VALUES && each->shared * VALUES_FOR_A_SHARED_ONE > each->sightings) continue;
        uint64_t rival = id_map_get(chosen, each->class_key);
        double lead = rival ? each->counted.lasting.at[last - 1] -
                                  own->keys.items[rival - 1].counted.lasting.at[last - 1]
                            : 1;
        if (lead > 0 || (lead == 0 && each->field == ALL_VALUES))
            ok = id_map_put(chosen, each->class_key, i + 1);
    }
    return ok;
}

static bool sum_up(stayers *counted, sample *own, size_t file_count) {
    size_t last = file_count - 1;
    for (size_t slot = 0; slot < own->sightings.capacity; slot++) {
        uint64_t seen = own->sightings.slots[slot].value;
        if (own->sightings.slots[slot].key != 0 && !(seen & IS_AMBIGUOUS))
            count_sighting(&own->keys.items[seen >> POSITION_SHIFT].counted, seen & (IS_AMBIGUOUS - 1),
                           file_count, (double)own->stride);
    }
    id_map chosen = {0};
    bool ok = choose_keys(own, last, &chosen);
    for (size_t i = 0; i < own->keys.count; i++) {
        const object_key *each = &own->keys.items[i];
        if (id_map_get(&chosen, each->class_key) != i + 1) continue;
        series_add(&counted->lasting, &each->counted.lasting, 1);
        series_add(&counted->births, &each->counted.births, 1);
        series_add(&counted->deaths, &each->counted.deaths, 1);
        counted->last_old_deaths += each->counted.last_old_deaths;
    }
    id_map_free(&chosen);
    /* As large a share of the newest is taken to last as did of those before them. */
    double born_between = 0;
    for (size_t point = 1; point < last; point++) born_between += counted->births.at[point];
    double lasted = counted->lasting.at[last - 1] - counted->lasting.at[0];
    counted->lasting.at[last] =
        counted->lasting.at[last - 1] + (lasted > 0 ? counted->births.at[last] * lasted / born_between : 0);
    return ok;
}

double stayers_deaths(const stayers *counted, size_t least_age) {
    double deaths = 0;
    for (size_t age = least_age; age < MOST_POINTS; age++) deaths += counted->deaths.at[age];
    return deaths;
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
    if (wanted->count == 0 || files->points.count < LEAST_POINTS) return true;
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
        ok = ok && (sum_up(&wanted->items[i], own, last + 1) || fail_memory(error));
        id_map_free(&own->sightings);
        id_map_free(&own->positions);
        array_free(&own->keys);
    }
    bulk_free(samples);
    return ok;
}
