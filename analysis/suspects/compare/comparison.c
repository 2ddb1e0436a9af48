#include "analysis/suspects/compare/comparison.h"

#include "analysis/leaks/judge/findings.h"
#include "analysis/suspects/settings.h"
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

static bool read_command(comparison *made, compared_file *file, const graph *heap, hl_error *error) {
    buffer text = {0};
    bool ok = settings_put_command(&text, heap, error);
    const char *command = buffer_string(&text);
    if (ok && (ok = string_store_keep(&made->texts, &command))) file->command = command;
    buffer_free(&text);
    return ok || fail_memory(error);
}

static bool count_file(comparison *made, size_t point, hl_error *error) {
    compared_file *file = &made->files[point];
    counted_dump *dump = &made->last;
    *file = (compared_file){file->recording, file->time_ms, .command = ""};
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
    return read_command(made, file, heap, error) && field_use_add(&made->census.fields, heap, point, error);
}

static bool count_files(comparison *made, hl_error *error) {
    bool ok = true;
    for (size_t point = 0; ok && point < made->points.count; point++) ok = count_file(made, point, error);
    return ok;
}

/* It costs a second count of all files, so it is done only if such a field leads to much. */
static bool postpone_intermittent_fields(path_census *census, hl_error *error) {
    uint64_t *below = NULL; /* by path */
    if (!BULK(below, census->paths.count, error)) return false;
    for (size_t file = 0; file < census->dump_count; file++) {
        memset(below, 0, census->paths.count * sizeof *below);
        for (size_t path = census->paths.count - 1; path > 0; path--) {
            const counted_path *each = &census->paths.items[path];
            below[path] += path_weight(census->counts[file][path]);
            below[each->parent] += below[path];
            census->fields.postpones |= !each->is_internal && below[path] >= WEIGHTY_BYTES &&
                                        field_is_intermittent(&census->fields, each->field);
        }
    }
    bulk_free(below);
    return true;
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
    ok = ok && count_files(made, error) && postpone_intermittent_fields(&made->census, error);
    if (ok && made->census.fields.postpones) {
        path_census_clear(&made->census);
        ok = count_files(made, error);
    }
    for (size_t point = 1; ok && made->stranger == 0 && point < made->points.count; point++) {
        if (!are_of_one_program(made->files, &made->files[point])) made->stranger = point;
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
