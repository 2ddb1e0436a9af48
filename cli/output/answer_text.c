#include "cli/output/answer_text.h"

void table_members(table *out, const json_t *row, const char *keys) {
    while (*keys) {
        char form = *keys;
        char key[40];
        keys += strchr("$#<", form) != NULL;
        keys += snprintf(key, sizeof key, "%.*s", (int)strcspn(keys, "|"), keys);
        keys += *keys == '|';
        switch (form) {
        case '$': table_size(out, number_at(row, key)); break;
        case '#': table_cell(out, "%" PRIu64, number_at(row, key)); break;
        case '<': table_cell(out, "%s", text_at(row, key)); break;
        default: table_count(out, number_at(row, key));
        }
    }
}

void print_rows_left(uint64_t count, size_t shown) {
    if (count > shown) print_line("... and %s more; --top N shows N", grouped_text(count - shown).text);
}

void print_stack(const char *indent, const json_t *object, size_t most_frames) {
    EACH_ROW(frame, object, "allocation_stack") {
        if (frame_position < most_frames) print_line("%sat %s", indent, json_string_value(frame));
    }
}

static const json_t *side_part(const json_t *call, const char *prefix, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "%s%s", prefix, name);
    return json_object_get(call, key);
}

const char *side_text(const json_t *call, const char *prefix) {
    static buffer text;
    const char *type = json_string_value(side_part(call, prefix, "class"));
    const char *owner = json_string_value(side_part(call, prefix, "method_class"));
    const char *method = json_string_value(side_part(call, prefix, "method"));
    const json_t *instance = side_part(call, prefix, "id");
    bool has_id = json_is_null(instance) || json_integer_value(instance) != 0;
    char id[24] = "#?";
    if (json_is_integer(instance))
        snprintf(id, sizeof id, "#%" JSON_INTEGER_FORMAT, json_integer_value(instance));
    bool is_inherited = type && owner && strcmp(type, owner) != 0;
    const char *pieces[] = {type ? type : owner,
                            has_id ? id : NULL,
                            method && (type || owner || has_id) ? "." : NULL,
                            method,
                            is_inherited ? " (from " : NULL,
                            is_inherited ? owner : NULL,
                            is_inherited ? ")" : NULL};
    text.size = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) buffer_put_string(&text, pieces[i] ? pieces[i] : "");
    return text.size ? buffer_string(&text) : NULL;
}

void print_creator(const char *lead, const json_t *object) {
    const json_t *creator = json_object_get(object, "creator");
    const char *text = side_text(creator, "");
    if (creator)
        print_line("%s%s%s", lead, text ? text : "untraced code",
                   flag_at(creator, "is_exact") ? "" : ", as most of its class were");
}
