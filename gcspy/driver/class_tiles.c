#include "gcspy/driver/class_tiles.h"

#include <stdio.h>
#include <string.h>

bool class_tiles_define(class_tiles *row, const hl_class *type) {
    if (type->number <= row->classes.count) return true;
    size_t length = strlen(type->name);
    size_t room = sizeof row->tiles[0].name - 2;
    tiled_class kept = {strdup(type->name + (length > room ? length - room : 0)), hl_class_kind(type)};
    if (kept.name && census_add_class(&row->census) && array_push(&row->classes, kept)) return true;
    free(kept.name);
    return false;
}

static int by_size(const void *left, const void *right, void *context) {
    const class_tiles *row = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    uint64_t a_bytes = row->census.rows.items[a - 1].counts.bytes;
    uint64_t b_bytes = row->census.rows.items[b - 1].counts.bytes;
    if (a_bytes != b_bytes) return a_bytes > b_bytes ? -1 : 1;
    return (a > b) - (a < b);
}

static int by_name(const void *left, const void *right, void *context) {
    const class_tiles *row = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = strcmp(row->classes.items[a - 1].name, row->classes.items[b - 1].name);
    return order != 0 ? order : (a > b) - (a < b);
}

static tile tile_of(const class_tiles *row, uint32_t number) {
    const hl_counts *counts = &row->census.rows.items[number - 1].counts;
    const tiled_class *type = &row->classes.items[number - 1];
    tile result = {.born = counts->born, .survived = counts->objects - counts->born, .died = counts->died};
    result.objects[type->kind] = counts->objects;
    result.bytes[fill_of(type->kind)] = counts->bytes;
    snprintf(result.name, sizeof result.name, " %s", type->name);
    return result;
}

static bool share_package(const char *a, const char *b) {
    const char *dot = strrchr(a, '.');
    size_t length = dot ? (size_t)(dot - a) + 1 : 0;
    return strncmp(a, b, length) == 0 && !strchr(b + length, '.');
}

void class_tiles_end(class_tiles *row) {
    census_close(&row->census);
    uint32_t *numbers = row->census.active.items;
    size_t total = row->census.active.count;
    row->count = total <= MAX_CLASS_TILES ? total : MAX_CLASS_TILES - 1;
    if (total > row->count) qsort_r(numbers, total, sizeof *numbers, by_size, row);
    if (total > 0) qsort_r(numbers, row->count, sizeof *numbers, by_name, row);
    for (size_t i = 0; i < row->count; i++) {
        row->tiles[i] = tile_of(row, numbers[i]);
        if (i > 0 && !share_package(row->tiles[i - 1].name, row->tiles[i].name))
            row->tiles[i].controls = HL_GCSPY_SEPARATOR;
    }
    if (total > row->count) {
        tile rest = {.controls = HL_GCSPY_SEPARATOR};
        snprintf(rest.name, sizeof rest.name, " %zu smaller classes", total - row->count);
        for (size_t i = row->count; i < total; i++) {
            tile part = tile_of(row, numbers[i]);
            tile_add(&rest, &part);
        }
        row->tiles[row->count++] = rest;
    }
}

void class_tiles_free(class_tiles *row) {
    for (size_t i = 0; i < row->classes.count; i++) free(row->classes.items[i].name);
    array_free(&row->classes);
    census_free(&row->census);
}
