/* Sums call frames, chosen and grouped by any of their eight parts. */
#ifndef ANALYSIS_CALL_QUERY_H
#define ANALYSIS_CALL_QUERY_H

#include "snapshot/source/source.h"

typedef enum call_part {
    CALLER_CLASS,
    CALLER_ID,
    CALLER_METHOD_CLASS,
    CALLER_METHOD,
    CALLEE_CLASS,
    CALLEE_ID,
    CALLEE_METHOD_CLASS,
    CALLEE_METHOD,
    CALL_PARTS
} call_part;

enum {
    ALL_PARTS = (1 << CALL_PARTS) - 1,
    ID_PARTS = 1 << CALLER_ID | 1 << CALLEE_ID,
    NAME_PARTS = ALL_PARTS - ID_PARTS
};

/* A null pattern and an id of 0 match all. */
typedef struct call_query {
    uint32_t first_dump;
    uint32_t last_dump; /* or TO_THE_END */
    const char *patterns[CALL_PARTS];
    hl_id ids[CALL_PARTS];
    const char *involved_class; /* on either side */
    hl_id involved_id;
    bool only_constructions;
    bool only_inherited;
    bool parts_overloads;
    unsigned grouped; /* a bit for each part */
} call_query;

/* An id, or the number of a class or of some method with the name; 0 for none and for a part not grouped by.
 */
typedef struct call_row {
    uint64_t parts[CALL_PARTS];
    uint64_t count;
} call_row;

typedef struct call_answer {
    ARRAY(call_row) rows; /* the largest first */
    uint64_t total;
    uint64_t folded; /* calls in the range, chosen or not, whose instances are not known */
} call_answer;

/* Free it either way. */
bool calls_ask(call_answer *answer, const source *recording, const call_query *query, hl_error *error);

/* Null for 0. */
const char *call_part_name(const source *recording, call_part part, uint64_t number);

/* Who constructed the object; or if that is not known, and a class is given, who most often constructed such
 * objects. The count is 0 if nobody did. */
bool calls_find_creator(call_row *creator, const source *recording, hl_id id, const char *class_name,
                        hl_error *error);

#endif
