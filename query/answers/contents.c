#include "query/answers/contents.h"

#include "analysis/values/collections.h"
#include "analysis/values/value_text.h"
#include "base/os/bulk.h"
#include "query/query.h"

/* A primitive has only its value. */
const shape item_part_shape =
    SHAPE(ItemPart, NUMBER(id, OPTIONAL), TEXT(class, OPTIONAL), TEXT(stands_for, OPTIONAL),
          NUMBER(retained_bytes, OPTIONAL), TEXT(value, OPTIONAL, HEAP_VALUE));
static const shape item_shape =
    SHAPE(Item, NUMBER(position), RECORD(key, item_part_shape, OPTIONAL, NULLABLE),
          RECORD(value, item_part_shape, NULLABLE));
const shape contents_shape =
    SHAPE(Contents, NUMBER(dump), TEXT(kind, .words = "elements|entries|primitives"), NUMBER(size),
          NUMBER(recorded), NUMBER(offset), RECORD(items, item_shape, LIST));

typedef struct pager {
    const graph *heap;
    const dominator_tree *tree;
    portraits *values;
    page wanted;
    bool is_map;
    json_t *items;
    uint64_t count;
} pager;

void put_item_part(json_t *object, const char *key, const dominator_tree *tree, portraits *values,
                   uint32_t node) {
    json_t *part = put_value(object, key, node ? json_object() : json_null());
    if (node == 0) return;
    put_named(part, tree->heap->recording, graph_id(tree->heap, node), graph_type(tree->heap, node));
    put_number(part, "retained_bytes", tree->retained[node]);
    const char *value = values ? portrait_of(values, node, BRIEF_PORTRAIT) : "";
    if (*value) put_text(part, "value", value);
}

/* Null unless the next one is on the page. */
static json_t *next_item(pager *self) {
    uint64_t position = self->count++;
    json_t *item = page_holds(self->wanted, position) ? append_object(self->items) : NULL;
    if (item) put_number(item, "position", position);
    return item;
}

static bool put_item(void *context, collection_item each) {
    pager *self = context;
    json_t *item = next_item(self);
    if (item && self->is_map) put_item_part(item, "key", self->tree, self->values, each.key);
    if (item) put_item_part(item, "value", self->tree, self->values, each.value);
    return true;
}

/* An HPROF file has more of an array than its table of values does. */
static bool put_primitives(pager *self, uint32_t node, uint64_t *size, hl_error *error) {
    uint64_t *chosen = NULL;
    value_table own = {0};
    hl_array array = {0};
    value_table_array(self->values->values, node, &array);
    if (array.count < array.length && self->heap->recording->hprof &&
        BULK(chosen, self->heap->node_count / 64 + 1, error)) {
        set_bit(chosen, node);
        if (value_table_open_chosen(&own, self->heap, chosen, error)) value_table_array(&own, node, &array);
    }
    for (uint32_t i = 0; i < array.count; i++) {
        json_t *item = next_item(self);
        buffer text = {0};
        if (!item) continue;
        value_put(&text, array.type,
                  primitive_read(array.type, (const char *)array.elements + i * primitive_bytes(array.type)));
        put_buffer(put_object(item, "value"), "value", &text);
    }
    *size = array.length;
    value_table_close(&own);
    bulk_free(chosen);
    return error->status == HL_OK;
}

bool put_contents(json_t *answer, const dominator_tree *tree, portraits *values, uint32_t node, page wanted,
                  hl_error *error) {
    const graph *heap = tree->heap;
    collection_kind kind = collection_kind_of(graph_type(heap, node));
    bool has_primitives = values && primitive_elements_of(graph_type(heap, node));
    pager self = {heap, tree, values, wanted, kind == OF_ENTRIES, json_array(), 0};
    uint64_t size = 0;
    bool is_known = has_primitives
                        ? put_primitives(&self, node, &size, error)
                        : kind != NO_COLLECTION &&
                              collection_walk(heap, values ? values->values : NULL, node, put_item, &self);
    if (is_known) {
        json_t *contents = put_object(answer, "contents");
        put_dump_number(contents, "dump", heap->recording, heap->dump);
        put_text(contents, "kind", has_primitives ? "primitives" : self.is_map ? "entries" : "elements");
        put_number(contents, "size", has_primitives ? size : self.count);
        put_number(contents, "recorded", self.count);
        put_number(contents, "offset", wanted.offset);
        put_value(contents, "items", json_incref(self.items));
    }
    json_decref(self.items);
    return error->status == HL_OK;
}
