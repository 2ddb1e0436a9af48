#include "analysis/suspects/compare/comparison.h"

#include "analysis/values/collections.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"

#include <math.h>

static uint64_t time_of(const source *recording) {
    return source_dump(recording, 1)->begin.time_ms;
}

static int earlier_first(const void *left, const void *right, void *recordings) {
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    const source *const *all = recordings;
    return time_of(all[a]) != time_of(all[b]) ? COMPARE(time_of(all[a]), time_of(all[b])) : COMPARE(a, b);
}

static bool choose_files(comparison *made, const source *const *recordings, size_t count) {
    size_t *order = calloc(count, sizeof *order);
    for (size_t i = 0; order && i < count; i++) order[i] = i;
    if (!order) return false;
    qsort_r(order, count, sizeof *order, earlier_first, (void *)recordings);
    points *at = &made->points;
    *at = (points){.count = count < MOST_POINTS ? count : MOST_POINTS, .follows_rounds = true};
    for (size_t point = 0; point < at->count; point++) {
        size_t place = count > MOST_POINTS ? point * (count - 1) / (MOST_POINTS - 1) : point;
        const source *recording = recordings[order[place]];
        made->files[point] = (compared_file){recording, time_of(recording), .command = ""};
        at->dumps[point] = (uint32_t)point + 1;
        at->rounds.at[point] = (double)place;
        if (point > 0)
            at->ms.at[point] =
                fmax((double)(time_of(recording) - made->files->time_ms), at->ms.at[point - 1] + 1);
    }
    free(order);
    return true;
}

typedef struct property_reader {
    const graph *heap;
    uint64_t *chosen;
    portraits *texts;
    uint32_t found;
} property_reader;

static bool choose_property(void *context, collection_item item) {
    const property_reader *self = context;
    portrait_choose(self->chosen, self->heap, item.key);
    portrait_choose(self->chosen, self->heap, item.value);
    return true;
}

static bool match_property(void *context, collection_item item) {
    property_reader *self = context;
    const char *key = plain_value_of(self->texts, item.key);
    if (key && strcmp(key, "sun.java.command") == 0) self->found = item.value;
    return self->found == 0;
}

static uint32_t system_properties(const graph *heap) {
    for (uint32_t number = 1; number <= source_class_count(heap->recording); number++) {
        const hl_class *type = source_class(heap->recording, number);
        if (strcmp(type->name, "java.lang.System") == 0)
            return graph_static_target(heap, id_index_find(&heap->index, type->object), "props");
    }
    return 0;
}

static bool read_command(comparison *made, compared_file *file, const graph *heap, hl_error *error) {
    uint32_t properties = system_properties(heap);
    property_reader self = {.heap = heap};
    if (properties == 0 || !BULK(self.chosen, heap->node_count / 64 + 1, error))
        return error->status == HL_OK;
    collection_walk(heap, NULL, properties, choose_property, &self);
    value_table values;
    bool ok = value_table_open_chosen(&values, heap, self.chosen, error);
    portraits texts = portraits_of(&values);
    self.texts = &texts;
    if (ok) collection_walk(heap, NULL, properties, match_property, &self);
    const char *command = ok ? plain_value_of(&texts, self.found) : NULL;
    if (command && (ok = string_store_keep(&made->texts, &command))) file->command = command;
    portraits_free(&texts);
    value_table_close(&values);
    bulk_free(self.chosen);
    return ok || fail_memory(error);
}

static bool count_file(comparison *made, size_t point, hl_error *error) {
    compared_file *file = &made->files[point];
    counted_dump *dump = &made->last;
    counted_dump_free(dump);
    if (!counted_dump_open(dump, &made->census, file->recording, 1, error) ||
        !path_census_add(&made->census, dump, error))
        return false;
    const graph *heap = dump->taken.last.heap;
    for (size_t number = 0; number < dump->taken.map.routes.count; number++)
        path_count_add(&file->whole, dump->routes[number].own);
    for (size_t i = 0; i < heap->roots.count; i++)
        file->threads += heap->roots.items[i].kind == HL_ROOT_THREAD;
    for (uint32_t number = 1; number <= source_class_count(file->recording); number++)
        file->classes += !(source_class(file->recording, number)->flags & HL_CLASS_ARRAY);
    return read_command(made, file, heap, error);
}

/* Without their commands, most of the program's own classes in one must be in the other too. */
static bool are_of_one_program(const compared_file *one, const compared_file *other) {
    if (*one->command && *other->command) return strcmp(one->command, other->command) == 0;
    id_map names = {0};
    size_t counts[2] = {0};
    size_t shared = 0;
    for (size_t side = 0; side < COUNT_OF(counts); side++) {
        const source *recording = (side ? other : one)->recording;
        for (uint32_t number = 1; number <= source_class_count(recording); number++) {
            const hl_class *type = source_class(recording, number);
            if (type->loader == 0 || is_jdk_name(type->name)) continue;
            counts[side]++;
            if (side == 0) (void)id_map_put(&names, text_key(0, type->name), true);
            shared += side == 1 && id_map_get(&names, text_key(0, type->name));
        }
    }
    id_map_free(&names);
    return 2 * shared > (counts[0] < counts[1] ? counts[0] : counts[1]) || counts[0] + counts[1] == 0;
}

bool comparison_make(comparison *made, const source *const *recordings, size_t count, hl_error *error) {
    *made = (comparison){0};
    bool ok = choose_files(made, recordings, count) || fail_memory(error);
    for (size_t point = 0; ok && point < made->points.count; point++) {
        ok = count_file(made, point, error);
        if (ok && point > 0 && made->stranger == 0 && !are_of_one_program(made->files, &made->files[point]))
            made->stranger = point;
    }
    return ok && division_make(&made->divided, &made->census, 0, error);
}

bool comparison_has_values(const comparison *files) {
    bool has_values = true;
    for (size_t point = 0; point < files->points.count; point++)
        has_values &= source_has_values(files->files[point].recording);
    return has_values;
}

void comparison_free(comparison *made) {
    division_free(&made->divided);
    path_census_free(&made->census);

    counted_dump_free(&made->last);
    string_store_free(&made->texts);
}
