#include "snapshot/snapshot.h"

#include "base/os/bulk.h"
#include "snapshot/source/hprof_source.h"

enum { HAS_IDS = 1, HAS_GRAPH = 2, HAS_REFERRERS = 4, HAS_DOMINATORS = 8, HAS_PATHS = 16, HAS_VALUES = 32 };

/* About what a graph and two more sets of columns take while they are built. */
enum { PEAK_BYTES_PER_OBJECT = 48, PEAK_BYTES_PER_POINTER = 24 };

/* True the first time. */
static bool must_open(snapshot *self, unsigned part, hl_error *error) {
    if (self->opened & part || !source_goes_on(self->recording, self->dump, error)) return false;
    self->opened |= part;
    return true;
}

const dump_ids *snapshot_ids(snapshot *self, hl_error *error) {
    if (must_open(self, HAS_IDS, error)) ids_open(&self->ids, self->recording, self->dump, error);
    return error->status == HL_OK ? &self->ids : NULL;
}

const graph *snapshot_graph(snapshot *self, hl_error *error) {
    if (snapshot_ids(self, error) && must_open(self, HAS_GRAPH, error))
        graph_open(&self->heap, self->recording, self->dump, &self->ids, error);
    return error->status == HL_OK ? &self->heap : NULL;
}

const referrer_table *snapshot_referrers(snapshot *self, hl_error *error) {
    if (snapshot_graph(self, error) && must_open(self, HAS_REFERRERS, error))
        referrers_open(&self->referrers, &self->heap, error);
    return error->status == HL_OK ? &self->referrers : NULL;
}

const dominator_tree *snapshot_dominators(snapshot *self, hl_error *error) {
    if (snapshot_graph(self, error) && must_open(self, HAS_DOMINATORS, error))
        dominators_open(&self->dominators, &self->heap, error);
    return error->status == HL_OK ? &self->dominators : NULL;
}

const value_table *snapshot_values(snapshot *self, hl_error *error) {
    if (snapshot_graph(self, error) && must_open(self, HAS_VALUES, error))
        value_table_open(&self->values, &self->heap, error);
    return error->status == HL_OK ? &self->values : NULL;
}

const path_tree *snapshot_paths(snapshot *self, path_search search, hl_error *error) {
    if (snapshot_graph(self, error) && must_open(self, HAS_PATHS, error))
        path_tree_open(&self->paths, &self->heap, search, error);
    return error->status == HL_OK ? &self->paths : NULL;
}

void snapshot_close(snapshot *self) {
    graph_close(&self->heap);
    referrers_close(&self->referrers);
    dominators_close(&self->dominators);
    path_tree_close(&self->paths);
    value_table_close(&self->values);
    ids_close(&self->ids);
    *self = (snapshot){0};
}

size_t snapshots_at_once(const source *recording, uint32_t first, uint32_t last) {
    double most = 1;
    for (uint32_t dump = first; dump <= last; dump++) {
        const hl_dump_end *end = &source_dump(recording, dump)->end;
        double bytes = (double)end->counts.objects * PEAK_BYTES_PER_OBJECT +
                       (double)end->pointers * PEAK_BYTES_PER_POINTER;
        if (bytes > most) most = bytes;
    }
    double count = (double)bulk_memory_limit() / most;
    return count > MOST_WORKERS ? MOST_WORKERS : (size_t)count + (count < 1);
}

bool snapshot_count_totals(source *recording, hl_error *error) {
    if (!recording->hprof || recording->hprof->class_totals) return true;
    snapshot dump = snapshot_of(recording, 1);
    const graph *heap = snapshot_graph(&dump, error);
    hl_counts *totals = heap ? calloc((size_t)source_class_count(recording) + 1, sizeof *totals) : NULL;
    hl_dump_end *end = &recording->summary.dumps.items[0].end;
    for (uint32_t node = 1; totals && node <= heap->node_count; node++) {
        totals[heap->types[node]].objects++;
        totals[heap->types[node]].bytes += graph_size(heap, node);
    }
    for (uint32_t number = 1; totals && number <= source_class_count(recording); number++) {
        totals[number].born = totals[number].objects;
        end->counts.bytes += totals[number].bytes;
    }
    if (totals) end->pointers = heap->pointer_count;
    snapshot_close(&dump);
    recording->hprof->class_totals = totals;
    return totals || fail_memory(error);
}
