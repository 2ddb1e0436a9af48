#include "analysis/suspects/compare/keys.h"

#include "analysis/values/collections.h"
#include "analysis/values/portraits.h"
#include "base/os/bulk.h"

/* Of the last file. */
typedef struct keyed_entry {
    collection_item item;
    uint8_t suspect; /* a position */
    bool is_kept;    /* the first file had it too */
    double grown_bytes;
} keyed_entry;

typedef struct matcher {
    const teller *told;
    uint8_t *suspects; /* by path of a map: a position + 1, or 0 */
    ARRAY(keyed_entry) entries;
    id_map positions; /* a suspect and a key -> a position + 1 */
    uint64_t removed[MOST_TOLD_HOLDERS];
    bool is_ambiguous[MOST_TOLD_HOLDERS]; /* its keys' values do not tell them apart */
} matcher;

typedef struct map_reader {
    matcher *of;
    portraits texts;
    const uint64_t *bytes;
    uint8_t suspect;
    bool is_last;
    bool is_short_of_memory;
} map_reader;

/* The outermost whose entries are its own on its example's path, or else the nearest above. 0 if there is
 * none. */
static uint32_t path_of_map(const teller *told, size_t position) {
    const routed_dump *last = &told->dump->taken.last;
    uint32_t found = 0;
    bool is_in_map = false;
    for (uint32_t node = told->suspects->items[position].example; node != 0 && node != AT_START;
         node = last->tree->parents[node]) {
        uint32_t number = last->routes[node];
        if (is_in_map && collection_kind_of(graph_type(last->heap, node)) == OF_ENTRIES) {
            found = told->dump->routes[number].path;
            is_in_map = false;
        }
        if (found != 0 && !is_in_map && told->routes[number].suspect != position + 1) break;
        is_in_map |= survey_traits(&told->dump->taken, number) & TRAIT_ENTRY &&
                     graph_field_target(last->heap, node, "key");
    }
    return found;
}

/* By node, with all that lies below it on other routes. Null on failure. */
static uint64_t *weigh_objects(const routed_dump *dump, hl_error *error) {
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
        if (self->is_ambiguous[each->suspect]) continue;
        suspect *told = &self->told->suspects->items[each->suspect];
        if (told->keys.kept + told->keys.added == 0) told->example_count = 0;
        told->keys.kept += each->is_kept;
        told->keys.added += !each->is_kept;
        told->keys.removed = self->removed[each->suspect];
        uint32_t value = each->item.value;
        if (value == 0 || !graph_type(heap, value)->superclass) value = each->item.key;
        if (each->grown_bytes > 0 && value != 0)
            offer_example(told, (leak_example){graph_id(heap, value), value, each->item.key,
                                               .grown_bytes = each->grown_bytes});
    }
}

static bool match_entry(void *context, collection_item item) {
    map_reader *reader = context;
    matcher *self = reader->of;
    const char *text = item.key ? portrait_of(&reader->texts, item.key, FULL_PORTRAIT) : "null";
    uint64_t key = text_key(reader->suspect, text);
    uint64_t position = id_map_get(&self->positions, key);
    double bytes = (double)(reader->bytes[item.key] + reader->bytes[item.value]);
    if (!*text || (position != 0 && (reader->is_last || self->entries.items[position - 1].is_kept))) {
        self->is_ambiguous[reader->suspect] = true;
    } else if (reader->is_last) {
        reader->is_short_of_memory =
            !array_push(&self->entries, ((keyed_entry){item, reader->suspect, false, bytes})) ||
            !id_map_put(&self->positions, key, self->entries.count);
    } else if (position != 0) {
        keyed_entry *known = &self->entries.items[position - 1];
        known->is_kept = true;
        known->grown_bytes -= bytes;
    } else {
        self->removed[reader->suspect]++;
    }
    return !self->is_ambiguous[reader->suspect] && !reader->is_short_of_memory;
}

static bool read_maps(matcher *self, counted_dump *dump, hl_error *error) {
    routed_dump *routed = &dump->taken.last;
    const value_table *values = snapshot_values(&routed->columns, error);
    uint64_t *bytes = values ? weigh_objects(routed, error) : NULL;
    if (!bytes) return false;
    map_reader reader = {self, portraits_of(values), bytes, .is_last = dump == self->told->dump};
    for (uint32_t node = 1; !reader.is_short_of_memory && node <= routed->heap->node_count; node++) {
        uint8_t position = self->suspects[dump->routes[routed->routes[node]].path];
        if (position == 0 || collection_kind_of(graph_type(routed->heap, node)) != OF_ENTRIES) continue;
        reader.suspect = position - 1;
        if (!collection_walk(routed->heap, values, node, match_entry, &reader))
            self->is_ambiguous[reader.suspect] = true;
    }
    portraits_free(&reader.texts);
    bulk_free(bytes);
    return !reader.is_short_of_memory || fail_memory(error);
}

bool keys_match(comparison *files, const teller *told, hl_error *error) {
    matcher self = {.told = told};
    bool has_map = false;
    if (!BULK(self.suspects, files->census.paths.count, error)) return false;
    for (size_t i = told->suspects->count; i > 0; i--) {
        uint32_t path = path_of_map(told, i - 1);
        if (path != 0) self.suspects[path] = (uint8_t)i;
        has_map |= path != 0;
    }
    bool ok = !has_map || read_maps(&self, told->dump, error);
    if (ok && self.entries.count > 0) {
        counted_dump first;
        ok = counted_dump_open(&first, &files->census, files->files[0].recording, 1, error) &&
             read_maps(&self, &first, error);
        counted_dump_free(&first);
    }
    if (ok && has_map) offer_entries(&self);
    bulk_free(self.suspects);
    array_free(&self.entries);
    id_map_free(&self.positions);
    return ok;
}
