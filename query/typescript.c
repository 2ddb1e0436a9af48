#include "query/typescript.h"

#include "base/containers/array.h"
#include "query/question.h"

#include <string.h>

#define PUT(out, ...) put_all(out, (const char *const[]){__VA_ARGS__, NULL})

static void put_all(buffer *out, const char *const *texts) {
    for (; *texts; texts++) buffer_put_string(out, *texts);
}

static void put_words(buffer *out, const char *words) {
    buffer_put_byte(out, '"');
    for (; *words; words++) *words == '|' ? PUT(out, "\" | \"") : buffer_put_byte(out, (uint8_t)*words);
    buffer_put_byte(out, '"');
}

static void put_member(buffer *out, const member *each) {
    static const char *const types[] = {[MEMBER_NUMBER] = "number",
                                        [MEMBER_TEXT] = "string",
                                        [MEMBER_FLAG] = "boolean",
                                        [MEMBER_CELL] = "Cell"};
    PUT(out, each->key, each->is_optional ? "?: " : ": ", each->is_map ? "Partial<Record<string, " : "");
    each->words ? put_words(out, each->words)
                : PUT(out, each->record ? each->record->name : types[each->type]);
    PUT(out, each->is_nullable ? " | null" : "", each->is_map ? ">>" : "", each->is_list ? "[]" : "");
}

static void put_shape(buffer *out, const shape *type) {
    PUT(out, type->is_tuple ? "\nexport type " : "\nexport interface ", type->name,
        type->is_tuple ? " = [\n" : " {\n");
    for (const member *each = type->members; each->key; each++) {
        PUT(out, "  ");
        put_member(out, each);
        PUT(out, type->is_tuple ? ",\n" : ";\n");
    }
    PUT(out, type->is_tuple ? "];\n" : "}\n");
}

static void put_shapes(buffer *out) {
    ARRAY(const shape *) met = {0};
    size_t done = 0;
    for (const question *const *asked = all_questions; *asked; asked++) {
        out->failed |= !array_push(&met, (*asked)->answer_shape);
        for (; done < met.count; done++) {
            put_shape(out, met.items[done]);
            for (const member *each = met.items[done]->members; each->key; each++) {
                size_t at = 0;
                while (at < met.count && met.items[at] != each->record) at++;
                if (each->record && at == met.count) out->failed |= !array_push(&met, each->record);
            }
        }
    }
    array_free(&met);
}

static void put_parameters(buffer *out, const question *asked) {
    PUT(out, "  ", asked->name, ": ", asked->parameters->name ? "{\n" : "Record<string, never>;\n");
    for (const parameter *each = asked->parameters; each->name; each++) {
        const char *quote = strchr(each->name, '-') ? "\"" : "";
        bool is_required = !each->help && !each->may_be_absent;
        PUT(out, "    ", quote, each->name, quote, is_required ? ": string;\n" : "?: string | undefined;\n");
    }
    PUT(out, asked->parameters->name ? "  };\n" : "");
}

void typescript_put(buffer *out) {
    PUT(out,
        "// Made from the table of questions in query/. A test holds it to that table, and says how to make "
        "it again.\n\n",
        "export type Cell = number | string | null;\n\nexport type ErrorCode =");
#define PUT_STATUS(name, value, text) PUT(out, (value) ? "\n  | \"" text "\"" : "");
    HL_STATUSES(PUT_STATUS)
    PUT(out, ";\n\nexport interface Arguments {\n");
    for (const question *const *asked = all_questions; *asked; asked++) put_parameters(out, *asked);
    PUT(out, "}\n\nexport interface Answers {\n");
    for (const question *const *asked = all_questions; *asked; asked++)
        PUT(out, "  ", (*asked)->name, ": ", (*asked)->answer_shape->name, ";\n");
    PUT(out, "}\n");
    put_shapes(out);
}
