/* A question with its arguments, asked of a file. It prints nothing, and any number may run at once. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/question.h"
#include "snapshot/input/log_files.h"
#include "snapshot/snapshot.h"

typedef struct query_argument {
    const char *text; /* null if it was not given; borrowed */
    uint64_t number;  /* a count, bytes, nanoseconds, the position of a choice, or an id */
} query_argument;

/* Set `question`, perhaps the rest of the first group, and zero the rest. */
typedef struct query {
    const question *question;
    watcher watch;                                   /* its context is that of the next two as well */
    void (*remark)(void *context, const char *text); /* a warning or a hint */
    bool skips_cache;
    bool withholds_values;       /* it cannot be combined with `take_row` */
    const name_mapping *mapping; /* or null */

    /* With this, the rows of a list that may be very long go here as they are found, and the list stays
     * empty. It borrows both, and returns false to cancel. */
    bool (*take_row)(void *context, const json_t *answer, const char *key, const json_t *row);

    query_argument arguments[MOST_PARAMETERS];
    hl_error error;
    source *recording; /* one of these two, while it is being answered */
    log_files *logs;
    hash128 other_files; /* of those that the recording is compared with */
} query;

/* A switch takes any text. False, with HL_WRONG_USAGE, if the value is not of the parameter's type. */
bool query_give(query *asked, const char *name, const char *text);

/* Each gives the answer, or null. The caller must look at the error either way. An error about dumps does not
 * name the file. */
json_t *query_dumps(query *asked, const input *file);
json_t *query_gc_log(query *asked, log_files *logs);

/* For a question that compares files. An error names the file that it is about. */
json_t *query_files(query *asked, const input *files, size_t count);

/* Opens the files, and asks whichever of those three fits. The paths end with a null. If an error is about a
 * file that it does not name, `file_name` is set. */
json_t *query_paths(query *asked, char *const *paths, const char **file_name);

/* Opens the file with the cache, as for a question, and calls `use`. It is for commands that write files. */
bool query_open(query *asked, const input *file, bool (*use)(query *asked, void *context), void *context);

/* The rest is for those who answer. Null, and `otherwise`, are for an argument that was not given. */
const char *query_text(const query *asked, const char *name);
uint64_t query_number(const query *asked, const char *name, uint64_t otherwise);

/* A position. It is 0, with the error set, if there is no such dump or none at all. For `from` and `to`, a
 * dump that was dropped stands for the nearest one inside the range. */
uint32_t query_dump(query *asked, const char *name, uint32_t otherwise);

/* Likewise a number, which may be that of a dump that was dropped. */
uint32_t query_dump_number(query *asked, const char *name, uint32_t otherwise);

/* Puts the number of the dump at this position. */
void put_dump_number(json_t *object, const char *key, const source *recording, uint32_t dump);

/* From `dump`, and from `from` and `to`. */
uint32_t query_chosen_dump(query *asked);
bool query_range(query *asked, uint32_t *first, uint32_t *last);

/* 0, with the error set, if the dump does not have it. */
uint32_t query_node(query *asked, snapshot *dump, hl_id id);

/* A file with its cache. It must not move. */
typedef struct opened_file {
    input file;
    cache *store;
    source recording;
} opened_file;

/* It remarks on what the file lacks. Close it either way. */
bool query_open_file(query *asked, opened_file *opened, const input *file);
void query_close_file(opened_file *opened);

/* Has `work` fill the answer, and holds that to its shape. */
bool query_fill(query *asked, json_t *answer, bool (*work)(query *asked, json_t *answer));

/* False, with the error set, for a file that came from HPROF. */
bool query_has_identity(query *asked);

/* 0, with the error set, if it is no id. */
hl_id parse_id(const char *text, hl_error *error);

#define NO_DUMP_ZERO "dumps are numbered from 1"

/* Sets the error for a dump that a file with this last number, or 0, does not have. */
bool fail_no_dump(uint64_t number, uint32_t last, hl_error *error);

PRINTF_LIKE(2) void query_remark(const query *asked, const char *format, ...);

/* Adds a row to a list that the answer has, or gives it to `take_row`. It takes over the row. */
bool query_put_row(query *asked, json_t *answer, const char *key, json_t *row);

/* Cuts a list to `top`, and gives the answer the `row_count` from before. */
void query_keep_top(const query *asked, json_t *answer, const char *key);

/* Adds what `work` adds, from the cache if that has been asked before with these arguments and this `top`. It
 * may depend on one dump and the catalog, or if `dump` is 0 on the whole file. */
bool query_remember(query *asked, json_t *answer, uint32_t dump, uint64_t top,
                    bool (*work)(query *asked, json_t *answer, uint64_t top));

/* The same for the chosen dump, with the `top` that was asked for or with all rows. */
bool query_remember_dump(query *asked, json_t *answer,
                         bool (*work)(query *asked, json_t *answer, uint64_t top));

#endif
