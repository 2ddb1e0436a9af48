#include "query/answers/suspect_parts.h"

#include <math.h>

const shape example_shape =
    SHAPE(Example, NUMBER(id), NUMBER(key_id, OPTIONAL), TEXT(key, NULLABLE, HEAP_VALUE),
          TEXT(value, HEAP_VALUE), NUMBER(grown_bytes, OPTIONAL));

void put_whole(json_t *object, const char *key, double value) {
    put_value(object, key, json_integer(llround(value)));
}

void put_threads(json_t *object, const char *key, const char *patterns) {
    put_value(object, key,
              *patterns ? json_sprintf("threads named %s", patterns) : json_string("virtual threads"));
}

static void put_examples(json_t *rows, const survey *taken, const suspect *told) {
    for (const leak_example *each = told->examples; each < told->examples + told->example_count; each++) {
        json_t *row = append_object(rows);
        put_number(row, "id", each->id);
        if (each->key_node) put_number(row, "key_id", graph_id(taken->last.heap, each->key_node));
        put_text(row, "key", each->key_node ? each->key : NULL);
        put_text(row, "value", each->value);
        if (each->grown_bytes > 0) put_whole(row, "grown_bytes", each->grown_bytes);
    }
}

void put_suspect_members(json_t *entry, const survey *taken, const suspect *told) {
    put_text(entry, "kind", (const char *[]){LEAK_KINDS(WORD_OF)}[told->kind]);
    put_text(entry, "text", told->text);
    put_text(entry, "class", told->path.items[told->path.count - 1].target->name);
    put_hop(entry, "holder", &told->holder, HOP_FULL);
    put_path(entry, &told->path, taken->facts);
    if (suspect_threads(told)) put_threads(entry, "holder", suspect_threads(told));
    if (suspect_threads(told)) put_threads(entry, "folded_path", suspect_threads(told));
    json_t *others = put_array(entry, "other_holders");
    for (size_t i = 0; i < told->other_holders.count; i++)
        put_hop(others, NULL, &told->other_holders.items[i], HOP_FULL);
    put_number(entry, "retained_bytes", told->retained_bytes);
    put_whole(entry, "native_bytes", told->native_bytes);
    put_number(entry, "example_id", told->example_id);
    put_examples(put_array(entry, "examples"), taken, told);
}
