#include "cli/output/answer_text.h"

#include <math.h>

enum { LINE_WIDTH = 110 };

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

short_text change_text(double bytes) {
    short_text out;
    snprintf(out.text, sizeof out.text, "%s%.30s",
             bytes > 0   ? "+"
             : bytes < 0 ? "-"
                         : "",
             size_text((uint64_t)fabs(bytes)).text);
    return out;
}

void print_paragraph(const char *indent, const char *text) {
    while (*text) {
        size_t length = strcspn(text, " ");
        for (size_t next; text[length] && (next = length + 1 + strcspn(text + length + 1, " ")) <=
                                              LINE_WIDTH - strlen(indent);)
            length = next;
        print_line("%s%.*s", indent, (int)length, text);
        text += length + (text[length] != 0);
    }
}

void print_files(const json_t *answer) {
    if (!flag_at(answer, "is_inferred")) return;
    table out = {0};
    table_columns(&out, "File|<Taken|Objects|Size|<Name");
    EACH_ROW(file, answer, "files") {
        table_count(&out, file_position + 1);
        table_cell(&out, "%s", time_text(number_at(file, "time_ms")).text);
        table_members(&out, file, "objects|$bytes|<name");
    }
    table_print(&out);
    print_line("These files have no ids, so the answer is inferred: holders are matched by path and key.");
    putchar('\n');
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
