/* One dump as columns. Each is mapped from the cache when it is first asked for, or else built and then kept
 * there. */
#ifndef SNAPSHOT_SNAPSHOT_H
#define SNAPSHOT_SNAPSHOT_H

#include "snapshot/columns/dominators.h"
#include "snapshot/columns/path_tree.h"
#include "snapshot/columns/referrers.h"
#include "snapshot/columns/value_table.h"

/* One thread at a time may ask it. It must not move once it has been asked. */
typedef struct snapshot {
    const source *recording;
    uint32_t dump;

    unsigned opened;
    dump_ids ids;
    graph heap;
    referrer_table referrers;
    dominator_tree dominators;
    path_tree paths;
    value_table values;
} snapshot;

static inline snapshot snapshot_of(const source *recording, uint32_t dump) {
    return (snapshot){.recording = recording, .dump = dump};
}

/* Accepts a zeroed one, and leaves it so. */
void snapshot_close(snapshot *self);

/* Each is null on failure, or if the error is already set; the snapshot can then only be closed. What they
 * give lasts until it is closed. */
const dump_ids *snapshot_ids(snapshot *self, hl_error *error);
const graph *snapshot_graph(snapshot *self, hl_error *error);
const referrer_table *snapshot_referrers(snapshot *self, hl_error *error);
const dominator_tree *snapshot_dominators(snapshot *self, hl_error *error);
const value_table *snapshot_values(snapshot *self, hl_error *error);

/* It has one tree: that of the first search that it is asked for. */
const path_tree *snapshot_paths(snapshot *self, path_search search, hl_error *error);

/* How many of these dumps can be worked on at once without running out of memory. At least 1. */
size_t snapshots_at_once(const source *recording, uint32_t first, uint32_t last);

/* A recording has each dump's totals. An HPROF file's come from its columns: until this is called, its
 * summary has only the count of objects, and it plays no class_total. */
bool snapshot_count_totals(source *recording, hl_error *error);

#endif
