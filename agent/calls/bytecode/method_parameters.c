#include "agent/calls/bytecode/method_parameters.h"

static void put_parameters(buffer *out, new_constants *pool, uint32_t attribute_name,
                           const parameter_list *list) {
    size_t begun = attribute_begin(out, attribute_name);
    put_big(out, (uint32_t)list->count, 1);
    for (const parameter *each = list->items; each < list->items + list->count; each++) {
        put_big(out, each->name ? add_text(pool, each->name) : 0, 2);
        put_big(out, each->flags, 2);
    }
    attribute_end(out, begun);
}

bool class_add_parameters(buffer *out, const class_file *file, parameter_finder *find, void *context) {
    new_constants pool = {.next = (uint32_t)file->constants.count};
    uint32_t attribute_name = add_text(&pool, "MethodParameters");
    buffer methods = {0};
    bool has_changed = false;
    cursor in = file->methods;
    uint32_t count = take_big(&in, 2);
    put_big(&methods, count, 2);
    for (; count > 0 && !in.failed; count--) {
        cursor head = take_bytes(&in, 6);
        put_bytes(&methods, head);
        cursor name = constant_text(file, take_big(&head, 4) & 0xffff);
        const parameter_list *list = find(context, name, constant_text(file, take_big(&head, 2)));
        uint32_t attribute_count = take_big(&in, 2);
        const uint8_t *attributes = in.at;
        for (uint32_t i = 0; i < attribute_count && !in.failed; i++) {
            if (bytes_are(constant_text(file, take_big(&in, 2)), "MethodParameters")) list = NULL;
            take_bytes(&in, take_big(&in, 4));
        }
        put_big(&methods, attribute_count + (list != NULL), 2);
        put_bytes(&methods, (cursor){attributes, in.at, false});
        if (list) put_parameters(&methods, &pool, attribute_name, list);
        has_changed |= list != NULL;
    }
    bool ok = has_changed && class_file_put(out, file, &pool, &methods, in);
    buffer_free(&pool.bytes);
    buffer_free(&methods);
    return ok;
}
