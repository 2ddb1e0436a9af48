/* The table of questions. The commands and their options, the viewer's routes and its types all derive from
 * it. */
#ifndef QUERY_QUESTION_H
#define QUERY_QUESTION_H

#include "query/answers/shape.h"

typedef enum parameter_type {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_COUNT,  /* from 1 */
    TAKES_NUMBER, /* from 0 */
    TAKES_SIZE,
    TAKES_TIME,
    TAKES_CHOICE, /* among the words of its form */
    TAKES_DUMP,   /* a number, a label or "last" */
    TAKES_ID
} parameter_type;

typedef struct parameter {
    const char *name;
    parameter_type type;
    const char *form; /* of its value, in help */
    const char *help; /* null if a command takes it only as an operand; it is then required, unless it
                         `may_be_absent` */
    unsigned operand; /* its place among a command's operands after the file, from 1; or 0 */
    bool may_be_absent;
    bool applies_afterwards; /* so a remembered answer serves whatever its value */
    uint64_t most;           /* of a count; 0 for no limit */
} parameter;

enum { MOST_PARAMETERS = 24 };

// clang-format off
#define PARAMETERS(...) (const parameter[]){__VA_ARGS__, {0}}
#define PARAMETER(key, kind, value_form, ...) {.name = (key), .type = (kind), .form = (value_form), .help = __VA_ARGS__}
#define SWITCH(key, ...) PARAMETER(key, TAKES_NOTHING, NULL, __VA_ARGS__)
#define CLASS_PARAMETER(...) PARAMETER("class", TAKES_TEXT, "PATTERN", __VA_ARGS__)
#define TOP_PARAMETER(...) PARAMETER("top", TAKES_COUNT, "N", __VA_ARGS__, .applies_afterwards = true)
#define OFFSET_PARAMETER(...) PARAMETER("offset", TAKES_NUMBER, "N", __VA_ARGS__)
#define DUMP_PARAMETER PARAMETER("dump", TAKES_DUMP, "DUMP", "Which dump, by number or label (default: the last)")
#define FROM_PARAMETER(...) \
    PARAMETER("from", TAKES_DUMP, "DUMP", "Start at this dump, by number or label (default: the first)", __VA_ARGS__)
#define TO_PARAMETER(...) PARAMETER("to", TAKES_DUMP, "DUMP", "End at this dump (default: the last)", __VA_ARGS__)
// clang-format on

struct query;
struct comparison;

typedef struct question {
    const char *name;
    const char *summary;
    const char *advice;   /* for an assistant: when to ask it, and what to ask next */
    const char *operands; /* for help */
    const char *paged; /* the keys, joined by |, of the lists that `top` cuts or that may be long; or null */
    const parameter *parameters;
    const shape *answer_shape;

    bool reads_gc_log;   /* otherwise a recording or HPROF */
    bool needs_identity; /* so not HPROF */
    bool needs_totals;
    bool answers_damage; /* it tells what came before the damage, beside the error */

    /* Whether it decodes no object, so that it need not wait its turn. Null for never. */
    bool (*is_light)(const struct query *asked);

    /* Adds to an answer that has `truncated`, unless it is of a GC log. */
    bool (*answer)(struct query *asked, json_t *answer);

    /* The same of several files that have one dump each. Null if it takes only one. */
    bool (*compare)(struct query *asked, struct comparison *files, json_t *answer);
} question;

// clang-format off
#define QUESTIONS(X) \
    X(leaks) X(suspects) X(timeline) X(diff) X(lifetimes) X(dominators) X(branches) X(threads) X(loaders) \
    X(objects) X(sql) X(path) X(object) X(waste) X(calls) X(gclog) X(info) X(histogram)
// clang-format on
#define DECLARE_QUESTION(name) extern const question name##_question;
QUESTIONS(DECLARE_QUESTION)
extern const question *const all_questions[]; /* ends with a null */

/* Null if there is none. */
const question *question_named(const char *name);

bool is_always_light(const struct query *asked);

#endif
