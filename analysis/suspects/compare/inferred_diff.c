#include "analysis/suspects/compare/inferred_diff.h"

typedef struct differ {
    diff_report *report;
    id_map positions; /* by name */
} differ;

/* Until all is counted, the first file's objects stand as dead and the last's as born. */
static bool count(differ *self, const char *name, fate side, path_count amount) {
    if (amount.objects == 0) return true;
    uint64_t key = text_key(0, name);
    if (id_map_get(&self->positions, key) == 0 &&
        !(array_push(&self->report->rows, (diff_row){.name = name}) &&
          id_map_put(&self->positions, key, self->report->rows.count)))
        return false;
    diff_row *row = &self->report->rows.items[id_map_get(&self->positions, key) - 1];
    row->objects[side] += amount.objects;
    row->bytes[side] += amount.bytes;
    return true;
}

static bool count_dump(differ *self, const comparison *files, const counted_dump *dump,
                       const diff_query *query, hl_error *error) {
    const routed_dump *routed = &dump->taken.last;
    const graph *heap = routed->heap;
    size_t groups =
        (query->by_holder ? division_holder_count(&files->divided) : source_class_count(heap->recording)) + 1;
    bool *is_matched = source_match_classes(heap->recording, query->class_pattern, error);
    path_count *sums = calloc(groups, sizeof *sums);
    bool ok = is_matched && sums;
    for (uint32_t node = 1; ok && node <= heap->node_count; node++) {
        uint32_t group = query->by_holder ? files->divided.holders[dump->routes[routed->routes[node]].path]
                                          : heap->types[node];
        if (is_matched[heap->types[node]])
            path_count_add(&sums[group], (path_count){1, .bytes = graph_size(heap, node)});
    }
    for (uint32_t group = 0; ok && group < groups; group++) {
        const char *name = group == 0         ? "(no strong path)"
                           : query->by_holder ? division_name(&files->divided, group)
                                              : source_class(heap->recording, group)->name;
        ok = count(self, name, dump == &files->last ? FATE_BORN : FATE_DIED, sums[group]);
    }
    free(is_matched);
    free(sums);
    return ok || fail_memory(error);
}

static void keep_net_change(uint64_t *amounts) {
    amounts[FATE_SURVIVED] =
        amounts[FATE_BORN] < amounts[FATE_DIED] ? amounts[FATE_BORN] : amounts[FATE_DIED];
    amounts[FATE_BORN] -= amounts[FATE_SURVIVED];
    amounts[FATE_DIED] -= amounts[FATE_SURVIVED];
}

static int larger_change_first(const void *left, const void *right) {
    const diff_row *a = left;
    const diff_row *b = right;
    uint64_t a_bytes = a->bytes[FATE_BORN] + a->bytes[FATE_DIED];
    uint64_t b_bytes = b->bytes[FATE_BORN] + b->bytes[FATE_DIED];
    return a_bytes != b_bytes ? COMPARE(b_bytes, a_bytes) : strcmp(a->name, b->name);
}

bool diff_infer(diff_report *report, comparison *files, const diff_query *query, hl_error *error) {
    counted_dump first;
    *report = (diff_report){0};
    differ self = {.report = report};
    bool ok = counted_dump_open(&first, &files->census, files->files->recording, 1, error) &&
              count_dump(&self, files, &first, query, error) &&
              count_dump(&self, files, &files->last, query, error);
    for (size_t i = 0; ok && i < report->rows.count; i++) {
        keep_net_change(report->rows.items[i].objects);
        keep_net_change(report->rows.items[i].bytes);
    }
    diff_conclude(report);
    array_sort(&report->rows, larger_change_first);
    counted_dump_free(&first);
    id_map_free(&self.positions);
    return ok;
}
