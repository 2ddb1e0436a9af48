/* What a suspect of `leaks` and one of `suspects` have in common. */
#ifndef QUERY_ANSWERS_SUSPECT_PARTS_H
#define QUERY_ANSWERS_SUSPECT_PARTS_H

#include "analysis/leaks/explain/suspect.h"
#include "query/answers/parts.h"

#define WORD_OF(name, word) word,
#define CHOICE_OF(name, word) "|" word
#define WORDS(table) .words = (&table(CHOICE_OF)[1])

extern const shape example_shape;

#define SUSPECT_MEMBERS                                                                              \
    TEXT(kind, WORDS(LEAK_KINDS)), TEXT(text), TEXT(class), TEXT(holder), PATH_MEMBERS,              \
        TEXT(other_holders, LIST), NUMBER(retained_bytes), NUMBER(native_bytes), NUMBER(example_id), \
        RECORD(examples, example_shape, LIST)

void put_suspect_members(json_t *entry, const survey *taken, const suspect *told);

void put_whole(json_t *object, const char *key, double value);

/* From the patterns of their names. */
void put_threads(json_t *object, const char *key, const char *patterns);

#endif
