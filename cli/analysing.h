/* What the analysis commands share: opening the recording, choosing dumps, progress, and paths as output. */
#ifndef CLI_ANALYSING_H
#define CLI_ANALYSING_H

#include "analysis/routes/hop.h"
#include "cli/arguments/command.h"
#include "cli/output/output.h"

#define FLAG_DUMP \
    { "dump", "DUMP", "Which dump, by number or label (default: the last)" }
#define FLAG_FROM \
    { "from", "DUMP", "Start at this dump, by number or label (default: the first)" }
#define FLAG_TO \
    { "to", "DUMP", "End at this dump (default: the last)" }
#define FLAG_MEMORY \
    { "memory", "SIZE", "Keep what is beyond this in $TMPDIR (default: half of the free memory)" }

typedef struct analysis {
    const invocation *call;
    source recording;
    hl_error error;
    uint64_t top; /* UINT64_MAX unless --top was given */
    bool as_json;
    const char *class_pattern;
} analysis;

/* Opens the first operand and calls `body`, which returns an exit status. If that has set the error, it is
 * said. */
int run_analysis(const invocation *call, int (*body)(analysis *session));

/* False, with the error set, for a file that came from HPROF. */
bool require_identity(analysis *session);

/* A number, a label or "last"; null gives `otherwise`. 0, with the error set, if there is no such dump. */
uint32_t choose_dump(analysis *session, const char *text, uint32_t otherwise);

/* From --from and --to. */
bool choose_range(analysis *session, uint32_t *first, uint32_t *last);

/* 0, having said so, if it is no id. */
hl_id parse_id(const analysis *session, const char *text);

/* 0, with the error set, if the dump does not have it. */
uint32_t find_node(analysis *session, const graph *heap, hl_id id);

/* How many of so many rows to show: --top, or else all in JSON and `in_text` in text. */
size_t rows_to_show(const analysis *session, size_t count, size_t in_text);
void print_rows_left(size_t count, size_t shown);

/* With this variable set, progress is lines on standard error: the word, the dump, and the count of dumps. */
#define PROGRESS_VARIABLE "HEAPLAPSE_PROGRESS"
#define PROGRESS_WORD "progress "

/* On a terminal. */
void show_progress(uint32_t dump, uint32_t dump_count);

/* With `truncated`. */
json_t *analysis_document(const analysis *session);

/* These last until the next call of the same function. */
const char *hop_text(const hop *step, hop_style style);
const char *target_text(const hop *step);
const char *folded_text(const hop_list *steps, const class_fact *facts);
const char *frame_text(const hl_frame *frame);

void put_path(json_t *object, const hop_list *steps, const class_fact *facts);
void put_stack(json_t *object, const hl_frame *site); /* null for none */
void print_stack(const char *indent, const hl_frame *site, size_t most_frames);

#endif
