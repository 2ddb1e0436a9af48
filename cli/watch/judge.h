/* Reads a recording whenever it has changed, and judges it when it has a new dump. */
#ifndef CLI_WATCH_JUDGE_H
#define CLI_WATCH_JUDGE_H

#include "cli/arguments/command.h"
#include "query/query.h"

/* Zeroed to begin with. */
typedef struct judge {
    /* Of the recording that was last read. */
    uint64_t start_ms;
    uint64_t pid;
    char program[256];
    dump_summary last; /* without its texts */
    uint64_t last_abandoned_ms;
    uint64_t file_bytes;
    bool is_judged;
    bool is_at_limit;    /* the agent waits only for an OutOfMemoryError */
    uint64_t expires_ms; /* when the verdict will be out of date for want of a dump, or 0 */
    json_t *answer;      /* of leaks; null while the verdict is unknown for want of any dump */

    /* Since the watch began. */
    uint64_t recordings;
    uint64_t dumps;
    uint64_t out_of_memory_ms; /* when memory last ran out, or 0 */
    uint64_t abandoned;
    uint64_t pause_ns;
    uint64_t failures;
} judge;

/* It says what the agent has given up on. After a failure the verdict is unknown until the file can be judged
 * again. The error may already say that the file did not open. */
bool judge_file(judge *self, const invocation *call, const input *file, hl_error *error);

/* on-growth takes no dump of growth that has stopped. True if that has just made the verdict unknown. */
bool judge_expire(judge *self);

const char *judge_verdict(const judge *self);

#endif
