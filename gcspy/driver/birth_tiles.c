#include "gcspy/driver/birth_tiles.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_IDS_PER_TILE = 16, TILES_FOR_A_WHOLE_HEAP = MAX_BIRTH_TILES / 2 };

static hl_id older_end(const birth_tiles *row) {
    return row->older_count ? row->tiles[row->older_count - 1].last_id : 0;
}

void birth_tiles_begin(birth_tiles *row) {
    uint64_t objects = 0;
    row->count = row->older_count;
    for (size_t i = 0; i < row->count; i++) {
        row->tiles[i].counts = (tile){.died = row->previous_objects[i]};
        objects += row->previous_objects[i];
    }
    row->ids_per_tile = LEAST_IDS_PER_TILE + objects / TILES_FOR_A_WHOLE_HEAP;
    row->highest_id = older_end(row);
    row->recent = 0;
}

static void halve_new_band(birth_tiles *row) {
    birth_tile *band = row->tiles + row->older_count;
    size_t count = row->count - row->older_count;
    for (size_t i = 0; i < count; i++) {
        if (i % 2 == 0) band[i / 2] = band[i];
        if (i % 2 == 1) tile_add(&band[i / 2].counts, &band[i].counts);
    }
    row->count = row->older_count + (count + 1) / 2;
    row->ids_per_tile *= 2;
}

static tile *find_new(birth_tiles *row, hl_id id) {
    uint64_t offset = id - older_end(row) - 1;
    while (offset / row->ids_per_tile >= MAX_BIRTH_TILES) halve_new_band(row);
    size_t position = row->older_count + offset / row->ids_per_tile;
    while (row->count <= position) row->tiles[row->count++] = (birth_tile){0};
    if (id > row->highest_id) row->highest_id = id;
    return &row->tiles[position].counts;
}

tile *birth_tiles_find(birth_tiles *row, hl_id id) {
    if (id > older_end(row)) return find_new(row, id);
    size_t at = row->recent;
    if (id > row->tiles[at].last_id || (at > 0 && id <= row->tiles[at - 1].last_id)) {
        at = 0;
        for (size_t end = row->older_count - 1; at < end;) {
            size_t middle = (at + end) / 2;
            if (id > row->tiles[middle].last_id) {
                at = middle + 1;
            } else {
                end = middle;
            }
        }
        row->recent = at;
    }
    return &row->tiles[at].counts;
}

static bool begins_band(const birth_tiles *row, size_t at) {
    return at > 0 && row->tiles[at].first_dump != row->tiles[at - 1].first_dump;
}

/* The later of the two neighbours, across a band's edge or within a band, that hold the least. */
static size_t emptiest_pair(const birth_tiles *row, bool across_bands) {
    size_t best = 0;
    uint64_t least = UINT64_MAX;
    for (size_t at = 1; at < row->count; at++) {
        if (begins_band(row, at) != across_bands) continue;
        const tile *pair[] = {&row->tiles[at - 1].counts, &row->tiles[at].counts};
        uint64_t weight = pair[0]->born + pair[0]->survived + pair[1]->born + pair[1]->survived;
        if (weight < least) {
            least = weight;
            best = at;
        }
    }
    return best;
}

static void join_bands(birth_tiles *row, size_t edge) {
    uint32_t first = row->tiles[edge - 1].first_dump;
    uint32_t last = row->tiles[edge].last_dump;
    for (size_t i = 0; i < row->count; i++) {
        birth_tile *each = &row->tiles[i];
        if (each->first_dump < first || each->last_dump > last) continue;
        each->first_dump = first;
        each->last_dump = last;
    }
}

static void join_tiles(birth_tiles *row, size_t later) {
    tile_add(&row->tiles[later - 1].counts, &row->tiles[later].counts);
    row->tiles[later - 1].last_id = row->tiles[later].last_id;
    memmove(row->tiles + later, row->tiles + later + 1, (--row->count - later) * sizeof *row->tiles);
}

static void keep_within_bounds(birth_tiles *row) {
    size_t edges = 0;
    for (size_t at = 1; at < row->count; at++) edges += begins_band(row, at);
    if (edges >= MAX_BANDS) join_bands(row, emptiest_pair(row, true));
    while (row->count > MAX_BIRTH_TILES) join_tiles(row, emptiest_pair(row, false));
}

static void name_tile(birth_tiles *row, size_t at) {
    birth_tile *each = &row->tiles[at];
    char dumps[32];
    snprintf(dumps, sizeof dumps, each->first_dump == each->last_dump ? "dump %u" : "dumps %u-%u",
             each->first_dump, each->last_dump);
    snprintf(each->counts.name, sizeof each->counts.name, " born in %s, ids %" PRIu64 "-%" PRIu64, dumps,
             at ? row->tiles[at - 1].last_id + 1 : 1, each->last_id);
    each->counts.controls = begins_band(row, at) ? HL_GCSPY_SEPARATOR : 0;
}

void birth_tiles_end(birth_tiles *row, uint32_t dump) {
    hl_id end = older_end(row);
    for (size_t at = row->older_count; at < row->count; at++) {
        end += row->ids_per_tile;
        row->tiles[at].last_id = end < row->highest_id ? end : row->highest_id;
        row->tiles[at].first_dump = row->tiles[at].last_dump = dump;
    }
    keep_within_bounds(row);
    row->older_count = row->count;
    for (size_t at = 0; at < row->count; at++) {
        tile *counts = &row->tiles[at].counts;
        row->previous_objects[at] = counts->born + counts->survived;
        counts->died =
            counts->died > row->previous_objects[at] ? counts->died - row->previous_objects[at] : 0;
        name_tile(row, at);
    }
}
