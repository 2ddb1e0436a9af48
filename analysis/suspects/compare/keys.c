#include "analysis/suspects/compare/keys.h"

#include "analysis/values/portraits.h"
#include "base/os/bulk.h"

/* Of the last file. */
typedef struct keyed_entry {
    uint32_t node;
    uint8_t suspect; /* a position */
    bool is_kept;    /* the first file had it too */
    double grown_bytes;
} keyed_entry;

typedef struct matcher {
    const teller *told;
    uint8_t *suspects; /* by path of a map's entries: a position + 1, or 0 */
    ARRAY(keyed_entry) entries;
    id_map positions; /* a suspect and a key -> a position + 1 */
} matcher;

static uint32_t key_in(const graph *heap, uint32_t entry) {
    return graph_field_target(heap, entry, "key");
}

/* The outermost of its own on its example's path, or else the nearest above. 0 if there is none. */
static uint32_t path_of_entries(const teller *told, size_t position) {
    const routed_dump *last = &told->dump->taken.last;
    uint32_t found = 0;
    for (uint32_t node = told->suspects->items[position].example; node != 0 && node != AT_START;
         node = last->tree->parents[node]) {
        uint32_t number = last->routes[node];
        if (found != 0 && told->routes[number].suspect != position + 1) break;
        if (survey_traits(&told->dump->taken, number) & TRAIT_ENTRY && key_in(last->heap, node))
            found = told->dump->routes[number].path;
    }
    return found;
}

/* By node, with all that lies below it on other routes. Null on failure. */
static uint64_t *weigh_entries(const routed_dump *dump, hl_error *error) {
    uint64_t *bytes = NULL;
    for (uint32_t at = BULK(bytes, (size_t)dump->heap->node_count + 1, error) ? dump->tree->count : 0; at > 0;
         at--) {
        uint32_t node = dump->tree->order[at - 1];
        uint32_t parent = dump->tree->parents[node];
        bytes[node] += graph_size(dump->heap, node);
        if (parent != AT_START && dump->routes[parent] != dump->routes[node]) bytes[parent] += bytes[node];
    }
    return bytes;
}

/* The one that grew the most comes first. */
static void offer_example(suspect *told, leak_example offered) {
    size_t place = told->example_count;
    for (; place > 0 && told->examples[place - 1].grown_bytes < offered.grown_bytes; place--) {
        if (place < MOST_EXAMPLES) told->examples[place] = told->examples[place - 1];
    }
    if (place < MOST_EXAMPLES) told->examples[place] = offered;
    told->example_count += told->example_count < MOST_EXAMPLES;
}

static void offer_entries(const matcher *self) {
    const graph *heap = self->told->dump->taken.last.heap;
    for (const keyed_entry *each = self->entries.items;
         each && each < self->entries.items + self->entries.count; each++) {
        suspect *told = &self->told->suspects->items[each->suspect];
        if (told->keys.kept + told->keys.added == 0) told->example_count = 0;
        told->keys.kept += each->is_kept;
        told->keys.added += !each->is_kept;
        uint32_t value = graph_field_target(heap, each->node, "value");
        if (value == 0) value = graph_field_target(heap, each->node, "val");
        if (value == 0 || !graph_type(heap, value)->superclass) value = key_in(heap, each->node);
        if (each->grown_bytes > 0)
            offer_example(told, (leak_example){graph_id(heap, value), value, key_in(heap, each->node),
                                               .grown_bytes = each->grown_bytes});
    }
}

static bool match_entry(matcher *self, bool is_last, keyed_entry found, uint64_t key) {
    uint64_t position = id_map_get(&self->positions, key);
    keyed_entry *known = position ? &self->entries.items[position - 1] : NULL;
    if (is_last)
        return known ||
               (array_push(&self->entries, found) && id_map_put(&self->positions, key, self->entries.count));
    self->told->suspects->items[found.suspect].keys.removed += !known;
    if (!known || known->is_kept) return true;
    known->is_kept = true;
    known->grown_bytes -= found.grown_bytes;
    return true;
}

/* A key that is told apart only by its identity cannot be matched. */
static bool read_entries(matcher *self, counted_dump *dump, hl_error *error) {
    routed_dump *routed = &dump->taken.last;
    const value_table *values = snapshot_values(&routed->columns, error);
    uint64_t *bytes = weigh_entries(routed, error);
    if (!values || !bytes) return false;
    portraits texts = portraits_of(values);
    bool ok = true;
    for (uint32_t node = 1; ok && node <= routed->heap->node_count; node++) {
        uint8_t position = self->suspects[dump->routes[routed->routes[node]].path];
        const char *text = position ? portrait_of(&texts, key_in(routed->heap, node), FULL_PORTRAIT) : "";
        if (*text)
            ok = match_entry(self, dump == self->told->dump,
                             (keyed_entry){node, position - 1, false, (double)bytes[node]},
                             text_key(position, text));
    }
    portraits_free(&texts);
    bulk_free(bytes);
    return ok || fail_memory(error);
}

bool keys_match(comparison *files, const teller *told, hl_error *error) {
    matcher self = {.told = told};
    bool has_map = false;
    if (!BULK(self.suspects, files->census.paths.count, error)) return false;
    for (size_t i = told->suspects->count; i > 0; i--) {
        uint32_t path = path_of_entries(told, i - 1);
        if (path != 0) self.suspects[path] = (uint8_t)i;
        has_map |= path != 0;
    }
    bool ok = !has_map || read_entries(&self, told->dump, error);
    if (ok && self.entries.count > 0) {
        counted_dump first;
        ok = counted_dump_open(&first, &files->census, files->files[0].recording, 1, error) &&
             read_entries(&self, &first, error);
        counted_dump_free(&first);
    }
    if (ok && has_map) offer_entries(&self);
    bulk_free(self.suspects);
    array_free(&self.entries);
    id_map_free(&self.positions);
    return ok;
}
