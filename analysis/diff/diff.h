/* What was born, died and survived between two dumps. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "snapshot/source/source.h"

typedef enum fate { FATE_BORN, FATE_DIED, FATE_SURVIVED, FATE_STILL_ALIVE, FATE_COUNT } fate;

typedef struct diff_query {
    uint32_t from;
    uint32_t to;
    uint32_t alive_at; /* a later dump in which to look for the born; or 0 */
    bool by_holder;
    const char *class_pattern; /* or null */
} diff_query;

/* Born is in `to` and not in `from`, died the reverse, and survived in both. */
typedef struct diff_row {
    const char *name; /* of the class, or of the field that holds them */
    uint64_t objects[FATE_COUNT];
    uint64_t bytes[FATE_COUNT];
} diff_row;

typedef struct diff_report {
    ARRAY(diff_row) rows; /* by the bytes still alive if that was asked, and then by growth */
    diff_row total;
    string_store names;
} diff_report;

/* Free the report either way. */
bool diff_dumps(diff_report *report, const source *recording, const diff_query *query, hl_error *error);
void diff_free(diff_report *report);

/* Sorts the rows, and adds them up. */
void diff_conclude(diff_report *report);

#endif
