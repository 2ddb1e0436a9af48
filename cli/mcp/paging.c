#include "cli/mcp/paging.h"

#include "base/text/quantity.h"
#include "cli/output/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_CUT_TEXT_BYTES = 200 };

typedef struct pager {
    paging wanted;
    bool has_next;
    json_t *cut_keys; /* a set */

    /* The list or text that is to be cut next. */
    json_t *largest;
    const char *largest_key;
    size_t largest_weight;
} pager;

const char *offset_parameter_of(const question *asked) {
    for (const parameter *each = asked->parameters; each->name; each++) {
        if (strcmp(each->name, "offset") == 0 || strcmp(each->name, "skip") == 0) return each->name;
    }
    return NULL;
}

static bool is_paged(const pager *self, const char *key, const json_t *value) {
    return self->wanted.keys && json_is_array(value) && parse_choice(self->wanted.keys, key, &(uint64_t){0});
}

/* With the escapes that it gains as a tool's text. */
static size_t size_of(const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_STYLE);
    require_memory(text);
    size_t size = 0;
    for (const char *at = text; *at; at++) size += *at == '"' || *at == '\\' ? 2 : 1;
    free(text);
    return size;
}

static void keep_part(json_t *list, uint64_t first, uint64_t count) {
    json_t *kept = json_array();
    for (uint64_t i = first; i < json_array_size(list) && i - first < count; i++)
        append_value(kept, json_incref(json_array_get(list, i)));
    json_array_clear(list);
    require_memory(json_array_extend(list, kept) == 0);
    json_decref(kept);
}

// NOLINTBEGIN(misc-no-recursion): an answer is shallow

static void cut_pages(pager *self, const char *key, json_t *value, uint64_t first) {
    if (is_paged(self, key, value)) {
        self->has_next |= json_array_size(value) > first + self->wanted.top;
        keep_part(value, first, self->wanted.top);
        return;
    }
    const char *inner_key;
    json_t *inner;
    json_object_foreach(value, inner_key, inner) cut_pages(self, inner_key, inner, first);
    for (size_t i = 0; i < json_array_size(value); i++) cut_pages(self, "", json_array_get(value, i), first);
}

/* The page's own rows are what was asked for, so they weigh less. A list of one row leaves the choice to that
 * row's parts. */
static void find_largest(pager *self, const char *key, json_t *value) {
    bool can_be_cut = json_array_size(value) > 1 || json_string_length(value) > LEAST_CUT_TEXT_BYTES;
    size_t weight = can_be_cut ? size_of(value) / (is_paged(self, key, value) ? 4 : 1) : 0;
    if (weight > self->largest_weight) {
        self->largest = value;
        self->largest_key = key;
        self->largest_weight = weight;
    }
    const char *inner_key;
    json_t *inner;
    json_object_foreach(value, inner_key, inner) find_largest(self, inner_key, inner);
    for (size_t i = 0; i < json_array_size(value); i++) find_largest(self, key, json_array_get(value, i));
}

// NOLINTEND(misc-no-recursion)

static void halve_text(json_t *text) {
    const char *bytes = json_string_value(text);
    size_t length = json_string_length(text) / 2;
    while (length > 0 && (bytes[length] & 0xc0) == 0x80) length--;
    json_t *start = json_sprintf("%.*s...", (int)length, bytes);
    require_memory(start && json_string_set(text, json_string_value(start)) == 0);
    json_decref(start);
}

/* False if there is nothing left to cut. */
static bool cut_largest(pager *self, json_t *answer) {
    self->largest_weight = 0;
    find_largest(self, "", answer);
    if (self->largest_weight == 0) return false;
    size_t rows = json_array_size(self->largest);
    if (is_paged(self, self->largest_key, self->largest)) {
        self->wanted.top = rows * 2 / 3;
        cut_pages(self, "", answer, 0);
        return true;
    }
    put_flag(self->cut_keys, self->largest_key, true);
    rows > 0 ? keep_part(self->largest, 0, rows / 2) : halve_text(self->largest);
    return true;
}

void paging_apply(paging wanted, json_t *answer, json_t *notes) {
    pager self = {wanted, .cut_keys = json_object()};
    cut_pages(&self, "", answer, wanted.unskipped);
    while (size_of(answer) > wanted.most_bytes && cut_largest(&self, answer)) continue;
    if (has_member(answer, "has_more")) put_flag(answer, "has_more", self.has_next);
    if (self.has_next)
        put_value(answer, "next",
                  json_pack("{sI ss}", "offset", (json_int_t)wanted.offset + (json_int_t)self.wanted.top,
                            "hint", "There are more rows. Call again with this offset for the next page."));
    const char *key;
    json_t *ignored;
    json_object_foreach(self.cut_keys, key, ignored)
        append_value(notes, json_sprintf("only the start of `%s` is given; raise max_bytes for more", key));
    json_decref(self.cut_keys);
}
