/* Suspects: what grows, who holds it and where it was made. docs/leaks.md explains the rule. */
#ifndef ANALYSIS_LEAKS_H
#define ANALYSIS_LEAKS_H

#include "analysis/leaks/survey.h"

/* Each costs a search of the last dump. */
enum { MOST_SUSPECTS = 100 };
enum { MOST_EXAMPLES = 5 };

typedef struct leak_query {
    uint32_t first_dump;
    uint32_t last_dump;   /* at least LEAST_POINTS - 1 later */
    uint64_t least_bytes; /* of growth over the range */
    uint64_t least_objects;
    const char *class_pattern; /* for any class on the path; or null */
    uint64_t top;
} leak_query;

typedef struct leak_example {
    hl_id id;
    uint32_t node;
    uint32_t key_node; /* 0 unless it is in a map or a set */
    const char *value;
    const char *key;
} leak_example;

typedef struct suspect {
    hop_list path;
    size_t leader; /* its first pile */
    hop holder;
    ARRAY(hop) other_holders;
    series entries; /* at each of the report's points */
    series objects;
    series bytes;
    bool is_one_buffer;
    bool is_repeating; /* its entries are further pointers to objects that it has already */
    uint64_t retained_bytes;
    uint32_t generations; /* the dumps in which its surviving entries were born */
    hl_id example;
    const hl_frame *site; /* the commonest among its young sampled objects, or null */
    uint64_t site_samples;
    uint64_t samples;
    leak_example examples[MOST_EXAMPLES]; /* none without values */
    size_t example_count;
} suspect;

typedef struct leak_report {
    survey seen;
    ARRAY(suspect) suspects; /* fastest growing first */
    size_t found;            /* before `top` */
    string_store texts;
} leak_report;

/* Free the report either way. */
bool leaks_find(leak_report *report, const source *recording, const leak_query *query, hl_error *error);
void leaks_free(leak_report *report);

#endif
