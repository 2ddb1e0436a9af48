#include "analysis/export/folded_stacks.h"

#include "analysis/dominators/merged_tree.h"
#include "base/text/text.h"
#include "snapshot/snapshot.h"

/* A branch with less than this share of the heap counts as its parent's own bytes. */
enum { LEAST_SHARE = 100000, BLOCK_BYTES = 1 << 16 };

// NOLINTNEXTLINE(misc-no-recursion): a merged tree is shallow
static void put_stack(buffer *out, const merged_tree *merged, uint32_t number, buffer *name) {
    uint32_t parent = merged->branches.items[number].parent;
    if (parent != 0) put_stack(out, merged, parent, name);
    if (parent != 0) buffer_put_byte(out, ';');
    name->size = 0;
    branch_put_name(name, merged, number);
    size_t start = out->size;
    text_put_printable(out, buffer_string(name), TEXT_KEEP_SPACES);
    for (size_t at = start; at < out->size; at++)
        out->bytes[at] = out->bytes[at] == ';' ? ',' : out->bytes[at];
}

static bool write_branches(merged_tree *merged, hl_sink sink, void *context, hl_error *error) {
    branch *all = merged->branches.items;
    for (size_t number = merged->branches.count - 1; number > 0; number--) {
        if (all[number].parent == 0 || all[number].retained >= all->retained / LEAST_SHARE) continue;
        all[all[number].parent].bytes += all[number].bytes;
        all[number].bytes = 0;
    }
    buffer lines = {0};
    buffer name = {0};
    int problem = 0;
    for (uint32_t number = 1; problem == 0 && number < merged->branches.count; number++) {
        if (all[number].bytes > 0) {
            put_stack(&lines, merged, number, &name);
            buffer_put_byte(&lines, ' ');
            text_put_number(&lines, all[number].bytes);
            buffer_put_byte(&lines, '\n');
        }
        if (lines.size < BLOCK_BYTES && number + 1 < merged->branches.count) continue;
        if (lines.size > 0) problem = sink(context, lines.bytes, lines.size);
        lines.size = 0;
    }
    if (lines.failed || name.failed) (void)fail_memory(error);
    buffer_free(&lines);
    buffer_free(&name);
    return problem ? fail(error, HL_IO_ERROR, "cannot write the export: %s", strerror(problem))
                   : error->status == HL_OK;
}

bool folded_stacks_export(const source *recording, uint32_t dump, hl_sink sink, void *context,
                          hl_error *error) {
    snapshot columns = snapshot_of(recording, dump);
    merged_tree merged = {0};
    const dominator_tree *tree = snapshot_dominators(&columns, error);
    bool ok =
        tree && merged_tree_build(&merged, tree, error) && write_branches(&merged, sink, context, error);
    merged_tree_free(&merged);
    snapshot_close(&columns);
    return ok;
}
