/* What the text of several answers has in common. All text is made from the answer's JSON. */
#ifndef CLI_OUTPUT_ANSWER_TEXT_H
#define CLI_OUTPUT_ANSWER_TEXT_H

#include "cli/arguments/command.h"
#include "cli/output/output.h"
#include "cli/output/table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static inline short_text count_at(const json_t *object, const char *key) {
    return grouped_text(number_at(object, key));
}

static inline short_text size_at(const json_t *object, const char *key) {
    return size_text(number_at(object, key));
}

/* A cell for each of the keys, which are joined by |. One that starts with $ is a size, # an id and < a text;
 * the rest are counts. */
void table_members(table *out, const json_t *row, const char *keys);

void print_rows_left(uint64_t count, size_t shown);

/* +1.5 MiB, or -20 B. */
short_text change_text(double bytes);

/* Breaks the text between words, and indents each line. */
void print_paragraph(const char *indent, const char *text);

/* Those of an answer that compares files, and that it is inferred. It does nothing for another answer. */
void print_files(const json_t *answer);

/* For "%s%s": an object's class, or "class" and the one that it stands for. */
#define NAME_OF(object)                               \
    has_member(object, "stands_for") ? "class " : "", \
        text_at(object, has_member(object, "stands_for") ? "stands_for" : "class")

/* From `allocation_stack`. */
void print_stack(const char *indent, const json_t *object, size_t most_frames);

/* Such as shop.Cart#17.add, with (from shop.Basket) if that is inherited; null if it has nothing. The prefix
 * is "caller_" or "". It lasts until the next call. */
const char *side_text(const json_t *call, const char *prefix);

/* It does nothing if the object has no `creator`. */
void print_creator(const char *lead, const json_t *object);

#endif
