/* The verdict on a range of dumps: how much memory grew, who holds each part of that, and which parts are
 * leaks. Data flows through the folders in this order: measure, attribute, judge, explain.
 * docs/reference/verdict.md has the reasons. */
#ifndef ANALYSIS_LEAKS_LEAKS_H
#define ANALYSIS_LEAKS_LEAKS_H

#include "analysis/leaks/explain/accepting.h"
#include "analysis/leaks/explain/cleaned_classes.h"

enum { MOST_SUSPECTS = 100, MOST_HOLDERS = 200 };

typedef enum verdict { VERDICT_STEADY, VERDICT_GROWING, VERDICT_LEAK } verdict;

typedef struct leak_query {
    uint32_t first_dump;
    uint32_t last_dump; /* at least LEAST_POINTS - 1 later */
    acceptance accepted;
} leak_query;

/* One term of the sum. */
typedef struct holder_growth {
    uint32_t position; /* of its finding, or 0 for what only weak references reach */
    hop holder;
    const hl_class *type;
    judgement judged;
    double grown_bytes;
    double native_grown_bytes;
    const char *threads; /* the patterns of their names, if it is threads that pile up; or null */
    const char *name;    /* in place of the hop, for a holder that is known from several files; or null */
} holder_growth;

/* It must not move. */
typedef struct leak_report {
    survey taken;
    outlook outlook;
    verdict verdict;
    bool is_accepted;                            /* it would be steady without the accepted leaks */
    ARRAY(holder_growth) holders;                /* the largest changes, largest growth first */
    suspect_list suspects;                       /* fastest growing first */
    size_t found;                                /* the suspects, with those past the limit */
    cleaned_class cleaned[MOST_CLEANED_CLASSES]; /* the commonest, up to one with no type */
    string_store texts;
} leak_report;

/* Free the report either way. */
bool leaks_find(leak_report *report, const source *recording, const leak_query *query, hl_error *error);
void leaks_free(leak_report *report);

void leaks_sort_suspects(leak_report *report);

/* Keeps the largest changes, and puts them in their order. */
void leaks_sort_holders(leak_report *report);

#endif
